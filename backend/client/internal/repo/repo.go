// Package repo finds the folders under which clients file trust and project settings.
package repo

import (
	"os"
	"path/filepath"

	"belay/backend/git"
)

// Place is a folder as a client sees it, with links resolved.
type Place struct {
	Dir string
	// Root is the top of the checkout, and empty outside one.
	Root string
	// Main is Root, or for a linked worktree the checkout that it belongs to.
	Main string
}

// Top is the folder under which trust is filed: for the whole repository, or for Dir alone.
func (p Place) Top(whole bool) string {
	if whole && p.Main != "" {
		return p.Main
	}
	return p.Dir
}

// Locate looks for .git as the clients do. They do not ask git, whose answer depends on ownership and GIT_DIR.
func Locate(dir string) (Place, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return Place{}, err
	}
	for root := dir; ; root = filepath.Dir(root) {
		if _, err := os.Stat(filepath.Join(root, ".git")); err == nil {
			return Place{Dir: dir, Root: root, Main: mainCheckout(root)}, nil
		}
		if root == filepath.Dir(root) {
			return Place{Dir: dir}, nil
		}
	}
}

func mainCheckout(root string) string {
	private := git.Follow(root, ".git")
	if private == "" {
		return root
	}
	common := git.Follow(private, "commondir")
	if filepath.Base(common) != ".git" {
		return root
	}
	return filepath.Dir(common)
}
