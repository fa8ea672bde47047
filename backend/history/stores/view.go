package stores

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"
	"syscall"
	"time"
)

// ErrUnsafe refuses a path that leaves its store, passes through a link, or is no ordinary file.
var ErrUnsafe = errors.New("it is a link, or no ordinary file of the client's store")

// view is a home that cannot be left, and in which no link is followed.
type view struct {
	root *os.Root
	// folders are those that have been read, with when each last changed.
	folders map[string]time.Time
}

func openView(dir string) (view, error) {
	root, err := os.OpenRoot(dir)
	return view{root, map[string]time.Time{".": time.Now()}}, err
}

// Stat implements fs.StatFS.
func (v view) Stat(name string) (fs.FileInfo, error) {
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: ErrUnsafe}
	}
	if parent := path.Dir(name); parent != "." && v.folders[parent].IsZero() {
		if _, err := v.Stat(parent); err != nil {
			return nil, err
		}
	}
	info, err := v.root.Lstat(name)
	if err == nil && !info.IsDir() && !info.Mode().IsRegular() {
		return nil, &fs.PathError{Op: "open", Path: name, Err: ErrUnsafe}
	} else if err == nil && info.IsDir() {
		v.folders[name] = info.ModTime()
	}
	return info, err
}

// Open implements fs.FS.
func (v view) Open(name string) (fs.File, error) {
	file, err := v.open(name)
	if err != nil {
		return nil, err
	}
	return file, nil
}

func (v view) open(name string) (*os.File, error) {
	checked, err := v.Stat(name)
	if err != nil {
		return nil, err
	}
	file, err := v.root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0) // A pipe swapped in would block for ever.
	if err != nil {
		return nil, err
	}
	if opened, err := file.Stat(); err != nil || !os.SameFile(checked, opened) { // It was swapped meanwhile.
		return nil, errors.Join(&fs.PathError{Op: "open", Path: name, Err: ErrUnsafe}, file.Close())
	}
	return file, nil
}

// Open opens a file of the store for reading, if no part of its path is a link.
func (h Home) Open(name string) (*os.File, error) {
	view, err := openView(h.Dir)
	if err != nil {
		return nil, err
	}
	defer view.root.Close()
	return view.open(name)
}

// OnNetwork reports whether a path names a network share. One whose host is away blocks every call for seconds.
func OnNetwork(path string) bool {
	path = strings.ReplaceAll(path, `\`, "/")
	if rest, long := strings.CutPrefix(path, "//?/"); long {
		return strings.HasPrefix(strings.ToUpper(rest), "UNC/")
	}
	return strings.HasPrefix(path, "//")
}
