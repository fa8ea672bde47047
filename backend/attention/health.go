package attention

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"belay/backend/clock"
	"belay/backend/disk"
	"belay/backend/loop"
	"belay/backend/store"
)

const (
	diskKind, failingKind = "disk", "failing"
	// A step that fails for less than this was only unlucky.
	failingPatience = 7 * time.Second
	// The item of a disk that has room again stays this long, so that one which keeps filling up notifies once.
	diskCalm = 10 * time.Minute
)

// Health puts the daemon's own troubles on the list: a full disk, and a loop whose step keeps failing.
type Health struct {
	folder string
	isFull func(folder string) bool
	loop   loop.Loop

	mu       sync.Mutex
	full     bool
	failures map[loop.Loop]loop.Outcome

	lastFull time.Time
	// stored is nil until the first step has replaced what an earlier daemon left.
	stored []Item
}

// NewHealth watches over a state folder, while Serve runs.
func NewHealth(folder string) *Health {
	return &Health{folder: folder, isFull: disk.Tend, loop: loop.New(), failures: map[loop.Loop]loop.Outcome{}}
}

// Monitor is for loop.WithMonitor.
func (h *Health) Monitor(outcome loop.Outcome) {
	if outcome.Loop == h.loop {
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if outcome.Err == nil {
		delete(h.failures, outcome.Loop)
	} else if outcome.Lasted >= failingPatience && !h.full { // A full disk fails them all, and has its own item.
		h.failures[outcome.Loop] = outcome
	}
	h.loop.Poke()
}

// Serve keeps the items true until ctx ends.
func (h *Health) Serve(ctx context.Context, list List) {
	h.loop.Run(ctx, "health", func(ctx context.Context) (time.Time, error) { return h.step(ctx, list) })
}

func (h *Health) step(ctx context.Context, list List) (next time.Time, err error) {
	full := h.isFull(h.folder)
	items := h.troubles(full)
	next = loop.NextCheck() // Nothing announces that a disk has filled up.
	if full {
		next = clock.Now().Add(time.Second)
	}
	if h.stored != nil && slices.Equal(items, h.stored) {
		return next, nil
	}
	err = list.DB.Write(ctx, func(tx *store.Tx) error {
		var keys []string
		for _, item := range items {
			list.Raise(ctx, tx, item)
			keys = append(keys, item.Key)
		}
		return errors.Join(list.KeepOnly(ctx, tx, diskKind, keys), list.KeepOnly(ctx, tx, failingKind, keys))
	})
	if err == nil {
		h.stored = items
	}
	return next, err
}

func (h *Health) troubles(full bool) []Item {
	h.mu.Lock()
	defer h.mu.Unlock()
	byKey := map[string]Item{}
	if h.full = full; full {
		h.lastFull = clock.Now()
		byKey[diskKind] = Item{
			Key: diskKind, Kind: diskKind, Title: "The disk is full",
			Detail: "Belay has no room in " + h.folder + ". Agents keep running, but mail, hand-offs, cards and landings may wait until you free some.",
		}
	} else if clock.Within(h.lastFull, diskCalm) {
		byKey[diskKind] = Item{
			Key: diskKind, Kind: diskKind, Title: "The disk was full",
			Detail: "There is room in " + h.folder + " again, and what had to wait goes on.",
		}
	}
	for _, failure := range h.failures {
		key := failingKind + ":" + failure.Name
		byKey[key] = Item{
			Key: key, Kind: failingKind, Title: "Belay keeps failing at: " + failure.Name,
			Detail: max(byKey[key].Detail, failure.Err.Error()+". It keeps trying; daemon.log has each failure."), // Loops can share a name.
		}
	}
	items := slices.AppendSeq([]Item{}, maps.Values(byKey))
	slices.SortFunc(items, func(a, b Item) int { return cmp.Compare(a.Key, b.Key) })
	return items
}
