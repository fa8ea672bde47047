package attention

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"belay/backend/event"
	"belay/backend/loop"
	"belay/backend/store"
)

func TestTheDaemonsOwnTroublesComeAndGo(t *testing.T) {
	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "db"))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	list, h, full := List{DB: db, Events: event.New(db)}, NewHealth("here"), false
	h.isFull = func(string) bool { return full }
	lists := func(want ...string) {
		t.Helper()
		_, failure := h.step(t.Context(), list)
		items, err := list.Open(t.Context())
		var titles []string
		for _, item := range items {
			titles = append(titles, item.Title)
		}
		if err := errors.Join(failure, err); err != nil || !slices.Equal(titles, want) {
			t.Fatalf("the list is %q (%v), want %q", titles, err, want)
		}
	}
	land := loop.Outcome{Loop: loop.New(), Name: "land", Err: errors.New("no git"), Lasted: time.Second}
	h.Monitor(land)
	lists()
	land.Lasted = time.Minute
	h.Monitor(land)
	lists("Belay keeps failing at: land")
	h.Monitor(loop.Outcome{Loop: land.Loop})
	lists()

	full = true
	lists("The disk is full")
	h.Monitor(land)
	lists("The disk is full")
	full = false
	lists("The disk was full")
	h = NewHealth(t.TempDir())
	lists()

	// What could not be stored while the disk was full is told afterwards.
	h.isFull, full = func(string) bool { return full }, true
	refusing, refuse := context.WithCancel(t.Context())
	refuse()
	if _, err := h.step(refusing, list); err == nil {
		t.Fatal("the write succeeded")
	}
	full = false
	lists("The disk was full")
	h.lastFull = h.lastFull.Add(-diskCalm)
	lists()
}
