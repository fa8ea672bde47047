package git

import (
	"os"
	"path/filepath"
)

// Root is the top of the checkout that dir is in, or dir itself. It starts no process, so any command may ask.
func Root(dir string) string {
	for at := dir; ; at = filepath.Dir(at) {
		if _, err := os.Lstat(filepath.Join(at, ".git")); err == nil {
			return at
		}
		if filepath.Dir(at) == at {
			return dir
		}
	}
}
