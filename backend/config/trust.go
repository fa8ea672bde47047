package config

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"slices"
	"strings"

	"belay/backend/files"
	"belay/backend/git"
)

// Each trusted repository has a file of its own, so two commands never race over one list. Its worktrees share it.
func (s Source) trustFile(dir string) (path, root string) {
	root = git.MainCheckout(dir)
	sum := sha256.Sum256([]byte(root))
	return s.Home.File("trusted", hex.EncodeToString(sum[:16])), root
}

// Trusts reports whether the commands of the repository around dir may run.
func (s Source) Trusts(dir string) bool {
	path, _ := s.trustFile(dir)
	_, err := os.Stat(path)
	return err == nil
}

// SetTrust gives or withdraws trust, and returns the repository's root.
func (s Source) SetTrust(dir string, trusted bool) (root string, err error) {
	path, root := s.trustFile(dir)
	if !trusted {
		return root, os.RemoveAll(path)
	}
	return root, files.Replace(path, []byte(root+"\n"))
}

// TrustedRepos lists the roots of the trusted repositories.
func (s Source) TrustedRepos() (roots []string) {
	entries, _ := os.ReadDir(s.Home.File("trusted")) // There is no folder until the first.
	for _, entry := range entries {
		if root, err := os.ReadFile(s.Home.File("trusted", entry.Name())); err == nil && entry.Name()[0] != '.' {
			roots = append(roots, strings.TrimSuffix(string(root), "\n"))
		}
	}
	slices.Sort(roots)
	return roots
}
