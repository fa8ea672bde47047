package terminal

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"belay/backend/clock"
	"belay/backend/fault"
	"belay/backend/screen"
	"belay/backend/terminal/keys"
	"belay/backend/terminal/socket"
)

const (
	// maxHeld is how much input may wait behind a lease before its senders have to wait too.
	maxHeld      = 4 << 20
	keptReceipts = 1000
	// After this much silence a key is taken to be whole, as Esc is, and a paste to have been abandoned.
	keyPatience   = 500 * time.Millisecond
	pastePatience = time.Minute
)

// typing is guarded by host.mu.
type typing struct {
	progress  keys.Progress
	lastTyped time.Time // when a key last came in
	sent      int64     // how many times typing has gone on to a program
	lastSent  time.Time
	lease     *grant        // nil while the keyboard is free
	turn      chan struct{} // closed when a lease may have become possible, if anybody waits for one
	receipts  []*receipt    // the oldest first
}

// grant is the holder's side of a Lease.
type grant struct {
	id     int64
	over   chan struct{}
	held   []byte // input that waits
	typing int64  // how many pieces of it were typed
}

// receipt records a write with an ID.
type receipt struct {
	Written
	id       string
	size     int
	keyboard *keyboard
	stroke   *stroke
}

// lend serves a lease from the wait for it to its end.
func (h *host) lend(conn *socket.Conn, timeout time.Duration) {
	left := make(chan struct{})
	go func() {
		defer close(left)
		for tag, _, err := conn.Receive(); err == nil && tag != tagRelease; {
			tag, _, err = conn.Receive()
		}
	}()
	g, err := h.awaitTurn(left)
	if err != nil {
		_ = send(conn, failure(err))
		return
	}
	_ = send(conn, response{Lease: g.id})
	select {
	case <-left:
	case <-g.over:
	case <-time.After(min(timeout, MaxLease)):
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.lease == g {
		h.endLease()
	}
}

func (h *host) awaitTurn(left <-chan struct{}) (*grant, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for h.keyboard != nil {
		var settled <-chan time.Time
		if h.lease == nil {
			wait := h.unfinishedFor()
			if wait <= 0 {
				h.progress = keys.Progress{}
				// The id is random, so that a lease on an earlier holder in this folder is not taken for it.
				h.lease = &grant{id: rand.Int64() | 1, over: make(chan struct{})}
				return h.lease, nil
			}
			settled = time.After(wait)
		}
		if h.turn == nil {
			h.turn = make(chan struct{})
		}
		turn := h.turn
		h.mu.Unlock()
		select {
		case <-turn:
		case <-settled:
		case <-left:
			h.mu.Lock()
			return nil, ErrLeaseOver
		}
		h.mu.Lock()
	}
	return nil, errNoProgram()
}

// unfinishedFor is how much longer to wait for the rest of a key or a paste.
func (t *typing) unfinishedFor() time.Duration {
	switch {
	case t.progress.Pasting():
		return pastePatience - clock.Since(t.lastTyped).Abs() // The clock may have been set back.
	case t.progress.InKey():
		return keyPatience - clock.Since(t.lastTyped).Abs()
	}
	return 0
}

func (t *typing) offerTurn() {
	if t.turn != nil {
		close(t.turn)
		t.turn = nil
	}
}

// endLease passes on what waited, or drops it if the program has gone. It needs mu.
func (h *host) endLease() {
	if g := h.lease; g != nil {
		h.lease = nil
		if h.keyboard != nil && len(g.held) > 0 {
			h.sendTyping(g.held, g.typing)
		}
		close(g.over)
	}
	h.offerTurn()
}

// holding needs mu.
func (h *host) holding(id int64) bool { return h.lease != nil && h.lease.id == id }

// look waits until the screen differs from seen. An id of 0 needs no lease.
func (h *host) look(id int64, seen []byte) (res response, err error) {
	for {
		change, _ := h.nextNews()
		h.mu.Lock()
		if id != 0 && !h.holding(id) {
			h.mu.Unlock()
			return response{}, ErrLeaseOver
		}
		g, snapshot := h.lease, h.screen().Snapshot()
		res.Sight = h.activity()
		h.mu.Unlock()
		if res.Screen, err = json.Marshal(snapshot); err != nil || id == 0 || !bytes.Equal(res.Screen, seen) {
			return res, err
		}
		select {
		case <-change:
		case <-g.over:
		}
	}
}

// activity needs mu.
func (h *host) activity() activity {
	a := activity{Typed: h.sent, LastTyped: h.lastSent, LastOutput: h.lastOutput, Queued: h.lease != nil && h.lease.typing > 0}
	if h.current != nil {
		a.Leg = h.current.ID
	}
	// In this order, since input moves from the one to the other.
	a.Unread = h.keyboard != nil && (h.keyboard.waiting() > 0 || h.device.Unread())
	return a
}

// writeGuarded waits until the terminal has taken all of a lease's write.
func (h *host) writeGuarded(req request) error {
	var seen screen.Snapshot
	if req.Guard.FromRow <= req.Guard.ToRow && req.Seen != nil {
		if err := json.Unmarshal(req.Seen, &seen); err != nil {
			return err
		}
		h.device.Drain() // What the program has drawn counts, even if it has not been read yet.
	}
	r, err := h.admit(req, seen)
	if err != nil {
		return err
	}
	switch written := r.keyboard.await(r.stroke); written {
	case r.size:
		return nil
	case 0:
		h.mu.Lock()
		defer h.mu.Unlock()
		h.receipts = slices.DeleteFunc(h.receipts, func(other *receipt) bool { return other == r })
		return ErrLeaseOver
	default:
		return fmt.Errorf("the program ended after taking %d of %d bytes", written, r.size)
	}
}

// admit checks a write and queues it in one step. For a repeat it returns the first receipt.
func (h *host) admit(req request, seen screen.Snapshot) (*receipt, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	guard := req.Guard
	if r := h.receipt(guard.ID); r != nil {
		return r, nil
	}
	if !h.holding(req.Number) { // A lease ends with its leg.
		return nil, ErrLeaseOver
	}
	if guard.FromRow <= guard.ToRow && !h.screen().Snapshot().Matches(seen, guard.FromRow, guard.ToRow) {
		return nil, ErrChanged
	}
	r := &receipt{Written{clock.Now(), h.current.ID, h.sent}, guard.ID, len(req.Data), h.keyboard, h.keyboard.push(req.Data)}
	if r.id != "" {
		h.receipts = append(h.receipts[max(len(h.receipts)-keptReceipts+1, 0):], r)
	}
	return r, nil
}

func (t *typing) receipt(id string) *receipt {
	if at := slices.IndexFunc(t.receipts, func(r *receipt) bool { return r.id == id }); at >= 0 {
		return t.receipts[at]
	}
	return nil
}

func (h *host) wrote(id string) Written {
	h.mu.Lock()
	defer h.mu.Unlock()
	if r := h.receipt(id); r != nil {
		return r.Written
	}
	return Written{}
}

func errNoProgram() error {
	return fault.New(fault.Refused, "no program is running in this terminal just now")
}
