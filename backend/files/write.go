// Package files writes and reads files in the ways that several packages need.
package files

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Replace writes a file so that a reader or a crash finds the old content or the new, never a part. An existing
// file keeps its mode, and a symlink to it stays a symlink; a new one is private.
func Replace(path string, content []byte) error {
	return ReplaceWith(path, func(file *os.File) error {
		_, err := file.Write(content)
		return err
	})
}

// ReplaceUnsynced is Replace for a file that is of no use after a power cut, and so need not wait for the disk.
func ReplaceUnsynced(path string, content []byte) error {
	return replace(path, func(file *os.File) error {
		_, err := file.Write(content)
		return err
	})
}

// ReplaceWith is Replace for content too large to hold.
func ReplaceWith(path string, write func(*os.File) error) error {
	return replace(path, func(file *os.File) error { return errors.Join(write(file), file.Sync()) })
}

func replace(path string, write func(*os.File) error) error {
	mode := fs.FileMode(0o600)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		info, err := os.Stat(target)
		if err != nil {
			return err
		}
		path, mode = target, info.Mode().Perm()
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return about(path, err)
	}
	defer os.Remove(temp.Name())
	if err := cmp.Or(temp.Chmod(mode), write(temp), temp.Close()); err != nil {
		return about(path, err)
	}
	return Rename(temp.Name(), path)
}

// about makes an error name a file, and not its temporary sibling.
func about(path string, err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok && strings.HasPrefix(filepath.Base(failure.Path), "."+filepath.Base(path)+".") {
		failure.Path = path
	}
	return err
}
