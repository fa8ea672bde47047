package disk

import (
	"os"
	"path/filepath"
	"testing"
)

func TestTheReserveIsSpentOnAFullDiskAndMadeAgainWhenThereIsRoom(t *testing.T) {
	folder := t.TempDir()
	reserve := filepath.Join(folder, reserveName)
	if _, known := freeBytes(folder); !known || Tend(folder) {
		t.Fatal("the test's own disk has no size, or is full")
	}
	for _, step := range []struct {
		free       uint64
		full, kept bool
	}{{leastFree, false, true}, {leastFree - 1, true, false}, {reserveSize, true, false}, {ampleFree, false, true}} {
		full := tend(reserve, step.free)
		if _, err := os.Stat(reserve); full != step.full || (err == nil) != step.kept {
			t.Errorf("at %+v: full is %v, and the reserve: %v", step, full, err)
		}
	}
}
