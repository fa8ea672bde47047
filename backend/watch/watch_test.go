package watch

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"
)

func TestAnOverflowTellsEveryListenerAndFollowsAFileThatWasReplaced(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	f, err := Start(t.Context())
	must(err)
	path, told := filepath.Join(t.TempDir(), "transcript"), make(chan struct{}, 100)
	await := func(what string) {
		t.Helper()
		select {
		case <-told:
		case <-time.After(time.Minute):
			t.Fatal("nothing told of " + what)
		}
	}
	must(os.WriteFile(path, nil, 0o600))
	_, err = f.Add(path, func() { told <- struct{}{} })
	must(err)
	must(f.watcher.Remove(path)) // As when word of its replacement is among what was dropped.
	f.watcher.Errors <- fsnotify.ErrEventOverflow
	await("the overflow")
	must(os.WriteFile(path, []byte("more"), 0o600))
	await("the next change")
}
