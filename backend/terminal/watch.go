package terminal

import (
	"context"
	"time"

	"belay/backend/terminal/socket"
)

// recordsEvery keeps a burst of reports to a few notices.
const recordsEvery = 10 * time.Millisecond

// Watch calls changed at once, and then whenever the journal grows, and at most ten times a second when the screen
// changes. When the holder exits, it calls changed a last time and returns ErrGone.
func (h Holder) Watch(ctx context.Context, changed func()) error {
	return h.WatchPaced(ctx, func() time.Duration {
		changed()
		return 0
	})
}

// WatchPaced is Watch for a caller that says each time how long news of the screen alone may wait.
func (h Holder) WatchPaced(ctx context.Context, changed func() (pause time.Duration)) error {
	conn, _, err := begin(ctx, h.Address(), request{Op: opWatch})
	if err != nil {
		return err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	for {
		pause := changed()
		if err != nil {
			return ErrGone
		}
		// The holder sends nothing until it is asked, so no notices pile up behind a slow caller.
		if err = conn.Send(tagChanged, []byte(pause.String())); err == nil {
			_, _, err = conn.Receive()
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
}

// beacon wakes all who wait for the next event of one kind. It is guarded by host.mu.
type beacon struct{ fired chan struct{} }

func (b *beacon) next() <-chan struct{} {
	if b.fired == nil {
		b.fired = make(chan struct{})
	}
	return b.fired
}

func (b *beacon) fire() {
	if b.fired != nil {
		close(b.fired)
		b.fired = nil
	}
}

// changed needs mu.
func (h *host) changed() { h.changes.fire() }

func (h *host) nextNews() (change, record <-chan struct{}) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.changes.next(), h.records.next()
}

func (h *host) watch(conn *socket.Conn) {
	change, record := h.nextNews()
	asked, left := make(chan time.Duration, 1), make(chan struct{})
	go func() {
		defer close(left)
		for _, body, err := conn.Receive(); err == nil; _, body, err = conn.Receive() {
			pause, _ := time.ParseDuration(string(body)) // An older daemon names none.
			select {
			case asked <- pause:
			default:
			}
		}
	}()
	var told time.Time
	for err := send(conn, response{}); err == nil; err = conn.Send(tagChanged, nil) {
		var rested <-chan time.Time
		var screen, journal <-chan struct{} // each is nil until its news is wanted
		for due := false; !due; {
			select {
			case pause := <-asked:
				time.Sleep(time.Until(told.Add(recordsEvery)))
				journal, rested = record, time.After(time.Until(told.Add(max(pause, watchEvery))))
			case <-rested:
				screen = change
			case <-screen:
				due = true
			case <-journal:
				due = true
			case <-left:
				return
			case <-h.closed:
				return
			}
		}
		change, record = h.nextNews()
		told = time.Now()
	}
}
