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
	private := Follow(root, ".git")
	if private == "" || Follow(private, "gitdir") != filepath.Join(root, ".git") {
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

// PointedAt reads one of the files by which git ties a worktree to its repository. One that cannot be read gives "".
func PointedAt(file string) string {
	content, _ := os.ReadFile(file)
	target := strings.TrimSpace(strings.TrimPrefix(string(content), "gitdir:"))
	if target == "" {
		return ""
	} else if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(file), target)
	}
	return filepath.Clean(target)
}

// Follow is PointedAt with no link in the path, and "" if nothing is there.
func Follow(dir, name string) (path string) {
	if path = PointedAt(filepath.Join(dir, name)); path != "" {
		path, _ = filepath.EvalSymlinks(path)
	}
	return path
}
