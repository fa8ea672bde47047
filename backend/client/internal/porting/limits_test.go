package porting

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"belay/backend/client/portable"
	"belay/fixtures/sized"
)

func TestAFolderOfPromptsHasLimits(t *testing.T) {
	dir, r := t.TempDir(), Reader{Disk: portable.Files{}}
	for depth := range maxFolderDepth + 1 {
		sized.File(t, filepath.Join(dir, strings.Repeat("a/", depth), "x.md"), "Do", maxFolderText/maxFolderDepth)
	}
	if got := r.Documents(portable.Commands, dir, ".md"); len(got) != maxFolderDepth || r.Notes != nil {
		t.Errorf("%d prompts are read, with %v", len(got), r.Notes)
	}
	sized.File(t, filepath.Join(dir, "y.md"), "D", 1)
	if got := r.Documents(portable.Commands, dir, ".md"); got != nil || !strings.Contains(fmt.Sprint(r.Notes), "or 8 MiB") {
		t.Errorf("%d prompts are read, with %v", len(got), r.Notes)
	}
	_, err := portable.Files{}.Read(sized.File(t, filepath.Join(dir, "z.json"), "", portable.MaxFile+1))
	sized.Refused(t, err, "larger than 64 MiB")
}

func TestImportsAreFollowedOnlySoDeep(t *testing.T) {
	dir, r := t.TempDir(), Reader{Disk: portable.Files{}}
	for i := range maxImportDepth + 2 {
		text := fmt.Sprintf("Rule\n@%d.md\n", i+1)
		sized.File(t, filepath.Join(dir, fmt.Sprint(i, ".md")), text, int64(len(text)))
	}
	got := r.Inline(portable.Rules, filepath.Join(dir, "0.md"))
	if strings.Count(got, "Rule") != 1+maxImportDepth || !strings.Contains(fmt.Sprint(r.Notes), "five deep") {
		t.Errorf("got %q, with %v", got, r.Notes)
	}
}
