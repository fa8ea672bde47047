package git

import (
	"os"
	"path/filepath"
	"strings"
)

// WorktreesFolder is where, in a main checkout, Belay makes worktrees.
const WorktreesFolder = ".belay/worktrees"

// MainCheckout is Repository for decisions of trust. Any folder can claim to be a worktree, so the repository must
// name it in return.
func MainCheckout(dir string) string {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	root := Root(dir)
	private := follow(root, ".git")
	if private == "" || follow(private, "gitdir") != filepath.Join(root, ".git") {
		return root
	}
	if common := filepath.Dir(filepath.Dir(private)); filepath.Base(common) == ".git" {
		return filepath.Dir(common)
	}
	// A submodule, or a checkout of a bare repository, has its git folder elsewhere.
	if main, ours := strings.CutSuffix(filepath.Dir(root), filepath.FromSlash("/"+WorktreesFolder)); ours {
		return main
	}
	return root
}

// follow reads a file that holds a path, or gives "".
func follow(dir, name string) string {
	content, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		return ""
	}
	path := strings.TrimSpace(strings.TrimPrefix(string(content), "gitdir:"))
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	path, _ = filepath.EvalSymlinks(path)
	return path
}
