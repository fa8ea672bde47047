package mirror

import (
	"fmt"
	"path/filepath"
	"testing"

	"belay/fixtures/sized"
)

func TestACommandTableHasALimit(t *testing.T) {
	path, text := filepath.Join(t.TempDir(), "table.json"), fmt.Sprintf("%*s", maxTableSize, `{"add":["board"]}`)
	if _, err := loadTable("", sized.File(t, path, text, maxTableSize)); err != nil {
		t.Error(err)
	}
	_, err := loadTable("", sized.File(t, path, text, maxTableSize+1))
	sized.Refused(t, err, "at most 64 KiB")
}
