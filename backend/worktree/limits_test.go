package worktree

import (
	"path/filepath"
	"testing"

	"belay/backend/git"
	"belay/fixtures/sized"
)

func TestTheListOfIncludedFilesHasALimit(t *testing.T) {
	dir := t.TempDir()
	sized.File(t, filepath.Join(dir, includeFile), ".env\n", maxIncludeSize+1)
	_, err := includedFiles(t.Context(), git.Folder{Dir: dir})
	sized.Refused(t, err, "at most 1 MiB")
}
