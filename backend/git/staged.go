package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// Staged stores what is staged and returns the id of that tree. A path in conflict is as HEAD has it. The index is not
// touched, and the folder may be a worktree's own part of .git.
func (f Folder) Staged(ctx context.Context) (string, error) {
	f, scratch, err := f.withOwnIndex(ctx)
	defer os.RemoveAll(scratch)
	if err != nil {
		return "", err
	}
	unmerged, err := f.Run(ctx, "ls-files", "--unmerged", "-z")
	if err != nil {
		return "", err
	}
	var paths []byte
	for entry := range strings.SplitSeq(unmerged, "\x00") {
		if _, path, ok := strings.Cut(entry, "\t"); ok {
			paths = append(paths, ":(literal)"+path+"\x00"...)
		}
	}
	if list := filepath.Join(scratch, "paths"); paths != nil {
		if err := os.WriteFile(list, paths, 0o600); err != nil {
			return "", err
		} else if _, err := f.Run(ctx, "reset", "--quiet", "--pathspec-file-nul", "--pathspec-from-file="+list); err != nil {
			return "", err
		}
	}
	return f.Run(ctx, "write-tree")
}
