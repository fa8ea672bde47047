package git

import (
	"context"
	"os"
)

// Carry changes the checkout's files from one tree to another, with no change to its index or refs. It changes
// nothing if a file that it would write is no longer as in the first tree. Ignored files have no such protection.
func (f Folder) Carry(ctx context.Context, from, to string) error {
	f, scratch, err := f.withOwnIndex(ctx)
	defer os.RemoveAll(scratch)
	if err != nil {
		return err
	} else if _, err := f.Run(ctx, "read-tree", "--reset", "--no-recurse-submodules", from); err != nil {
		return err
	}
	_, _ = f.Run(ctx, "update-index", "-q", "--refresh") // A file that differs matters only if it is to be written.
	_, err = f.Run(ctx, "read-tree", "-m", "-u", "--no-recurse-submodules", from, to)
	return err
}
