package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"belay/backend/disk"
)

// Snapshot stores the checkout as it stands, untracked files too, and returns the id of that tree. It changes no
// file, ref or index of the user's, so an agent may work on meanwhile.
func (f Folder) Snapshot(ctx context.Context) (string, error) {
	f, scratch, err := f.withOwnIndex(ctx)
	defer os.RemoveAll(scratch)
	if err != nil {
		return "", err
	} else if _, err := f.Run(ctx, "add", "--all"); err != nil {
		return "", err
	}
	return f.Run(ctx, "write-tree")
}

// withOwnIndex is the folder with a copy of its index, in a scratch folder that the caller removes.
func (f Folder) withOwnIndex(ctx context.Context) (own Folder, scratch string, err error) {
	index, err := f.Run(ctx, "rev-parse", "--path-format=absolute", "--git-path", "index")
	if err == nil {
		scratch, err = disk.TempDir()
	}
	if err != nil {
		return f, "", err
	}
	f.index = filepath.Join(scratch, "index")
	if err = copyIndex(index, f.index); errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return f, scratch, err
}

// copyIndex spares git the reading of every file. Git doubts entries as new as the index, so the time is kept too.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(to, content, 0o600), os.Chtimes(to, time.Time{}, info.ModTime()))
}
