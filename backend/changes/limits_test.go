package changes

import (
	"path/filepath"
	"testing"

	"belay/fixtures/sized"
)

func TestUntrackedFilesHaveALimit(t *testing.T) {
	r := newRepo(t)
	sized.File(t, filepath.Join(r.Dir, "video"), "", mostUntrackedBytes)
	must(t, checkUntracked(t.Context(), r.Folder))
	sized.File(t, filepath.Join(r.Dir, "more"), "", 1)
	sized.Refused(t, checkUntracked(t.Context(), r.Folder), "over 256 MiB")
}
