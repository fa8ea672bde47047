package handoff

import (
	"path/filepath"
	"testing"

	"belay/fixtures/sized"
)

func TestASavedStateHasALimit(t *testing.T) {
	for size, want := range map[int64]string{maxStateSize: "wrong-nonce", maxStateSize + 1: "too-large"} {
		if gate, why, _ := checkState(sized.File(t, filepath.Join(t.TempDir(), "state.md"), "", size), resetPlan{}); gate != want {
			t.Errorf("%d bytes: %s, %s", size, gate, why)
		}
	}
}
