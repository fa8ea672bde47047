package homes

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// Link makes the entries of one home that match the patterns appear in another. What the other has under the same
// name stays; a folder of its own gets links to the entries that it lacks.
func Link(from, to string, patterns ...string) error {
	if err := os.MkdirAll(to, 0o700); err != nil {
		return err
	}
	err := unlinkGone(from, to)
	for _, pattern := range patterns {
		names, _ := fs.Glob(os.DirFS(from), pattern)
		for _, name := range names {
			err = errors.Join(err, link(filepath.Join(from, name), filepath.Join(to, name)))
		}
	}
	return err
}

func link(from, to string) error {
	source, err := os.Stat(from)
	if err != nil {
		return ignoreMissing(err)
	}
	if own, err := os.Lstat(to); err == nil {
		if !own.IsDir() || !source.IsDir() {
			return nil
		}
		return linkEntries(from, to)
	}
	return newLink(from, to)
}

// linkEntries goes no deeper, since half of one skill and half of another would be neither.
func linkEntries(from, to string) error {
	entries, err := os.ReadDir(from)
	err = errors.Join(err, unlinkGone(from, to))
	for _, entry := range entries {
		if _, missing := os.Lstat(filepath.Join(to, entry.Name())); missing != nil {
			err = errors.Join(err, newLink(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())))
		}
	}
	return err
}

func newLink(from, to string) error {
	switch err := os.Symlink(from, to); {
	case err == nil, errors.Is(err, fs.ErrExist): // Another launch was quicker.
		return nil
	case runtime.GOOS == "windows": // Links there need a privilege.
		return Copy(from, to)
	default:
		return err
	}
}

// unlinkGone removes links to what the first home no longer has, so that the second can make its own.
func unlinkGone(from, to string) error {
	entries, err := os.ReadDir(to)
	for _, entry := range entries {
		path, source := filepath.Join(to, entry.Name()), filepath.Join(from, entry.Name())
		if target, _ := os.Readlink(path); target != source {
			continue
		}
		if _, gone := os.Lstat(source); errors.Is(gone, fs.ErrNotExist) {
			err = errors.Join(err, ignoreMissing(os.Remove(path)))
		}
	}
	return err
}
