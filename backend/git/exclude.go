package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"belay/backend/files"
)

// Exclude makes git ignore a pattern in this clone alone, with no change to any tracked file.
func (f Folder) Exclude(ctx context.Context, pattern string) error {
	path, err := f.Run(ctx, "rev-parse", "--path-format=absolute", "--git-path", "info/exclude")
	if err != nil {
		return err
	}
	before, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) || slices.Contains(strings.Fields(string(before)), pattern) {
		return err
	}
	return files.Replace(path, append(before, "\n"+pattern+"\n"...))
}
