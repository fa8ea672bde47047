package git

import (
	"os"
	"path/filepath"
	"strings"
)

// IsRoot reports whether dir is the top of a checkout.
func IsRoot(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
}

// Root is the top of the checkout that dir is in, or dir itself. It starts no process, so any command may ask.
func Root(dir string) string {
	for at := dir; ; at = filepath.Dir(at) {
		if IsRoot(at) {
			return at
		}
		if filepath.Dir(at) == at {
			return dir
		}
	}
}

// Repository is the same for every folder of a repository and its worktrees: the top of the main checkout.
func Repository(dir string) string {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	root := Root(dir)
	private := PointedAt(filepath.Join(root, ".git")) // Only a worktree or a submodule has a file there.
	if main, _, isWorktree := strings.Cut(filepath.ToSlash(private), "/.git/worktrees/"); isWorktree {
		return filepath.FromSlash(main)
	}
	return root
}
