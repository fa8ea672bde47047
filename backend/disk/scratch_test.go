package disk

import (
	"os"
	"path/filepath"
	"testing"
)

func TestTheNextClaimRemovesWhatAKilledOneLeft(t *testing.T) {
	state, system := t.TempDir(), t.TempDir()
	t.Setenv("TMPDIR", system)
	t.Setenv("TMP", system)
	folder, blocked := filepath.Join(state, "scratch"), filepath.Join(state, "gone", "scratch")
	for _, c := range []struct {
		name, folder string
		roomy        bool
		in           string
	}{
		{"with room", folder, true, folder},
		{"on a small disk", folder, false, system},
		{"with no state folder", blocked, true, system},
	} {
		left, err := tempDir(c.folder, c.roomy)
		if err != nil || filepath.Dir(left) != c.in {
			t.Fatalf("%s: got %s, %v", c.name, left, err)
		}
		ClaimScratch(filepath.Join(state, "another"))()
		if _, err := os.Stat(left); err != nil {
			t.Errorf("%s: another folder's claim removed it", c.name)
		}
		release := ClaimScratch(c.folder)
		if _, err := os.Stat(left); err == nil {
			t.Errorf("%s: it is still there", c.name)
		}
		cutOff, err := TempDir()
		if release(); err != nil {
			t.Fatal(err)
		} else if _, err := os.Stat(cutOff); err == nil {
			t.Errorf("%s: the release left %s", c.name, cutOff)
		}
	}
}
