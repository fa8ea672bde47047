package e2e

import (
	"io/fs"
	"os"
	"path/filepath"

	"belay/fixtures/rig"
)

func bytesOf(r *rig.Rig, path string) []byte {
	r.T.Helper()
	content, err := os.ReadFile(path)
	r.Must(err)
	return content
}

func contentsOf(r *rig.Rig, dir string) map[string]string {
	contents := map[string]string{}
	r.Must(filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		text, _ := os.ReadFile(path) // A folder has none.
		contents[path] = string(text)
		return err
	}))
	return contents
}

func isThere(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
