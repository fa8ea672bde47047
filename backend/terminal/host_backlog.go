package terminal

import (
	"sync"
	"time"

	"belay/backend/terminal/pty"
)

const (
	// maxBacklog is how far a viewer may fall behind before it is given a redraw instead.
	maxBacklog = 2 << 20
	// frameCost is about what a frame in a backlog takes beyond its body.
	frameCost = 48
	// An attached terminal that takes a whole backlog within keepUpWithin is keeping up, and loses nothing. One that
	// does not is not waited for again until it has missed nothing for forgiveAfter.
	keepUpWithin = 500 * time.Millisecond
	forgiveAfter = 5 * time.Second
)

type frame struct {
	tag  byte
	body []byte
}

// cost counts no frame as more than a part of the backlog, or the redraw of a huge screen would never get through.
func (f frame) cost() int { return min(len(f.body), maxBacklog/4) + frameCost }

// backlog holds the frames that wait for one viewer.
type backlog struct {
	mu      sync.Mutex
	frames  []frame
	cost    int
	emptied chan struct{} // closed when the last frame is taken, if anybody waits for that
}

func (b *backlog) add(f frame) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.frames, b.cost = append(b.frames, f), b.cost+f.cost()
}

func (b *backlog) size() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.cost
}

func (b *backlog) take() (f frame, found bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.frames) == 0 {
		return f, false
	}
	f, b.frames[0] = b.frames[0], frame{}
	if b.frames, b.cost = b.frames[1:], b.cost-f.cost(); len(b.frames) == 0 {
		b.clearLocked()
	}
	return f, true
}

func (b *backlog) clear() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.clearLocked()
}

func (b *backlog) clearLocked() {
	if b.frames, b.cost = nil, 0; b.emptied != nil {
		close(b.emptied)
		b.emptied = nil
	}
}

// whenEmpty returns nil unless the backlog is full, or would be after one more read of the program's output.
func (b *backlog) whenEmpty() <-chan struct{} {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.cost <= maxBacklog-2*pty.ReadSize {
		return nil
	}
	if b.emptied == nil {
		b.emptied = make(chan struct{})
	}
	return b.emptied
}

// pace holds the output back while attached terminals whose backlogs are full catch up, if they can do so at once.
func (h *host) pace() {
	var late time.Time
	for v, emptied := h.laggard(); v != nil; v, emptied = h.laggard() {
		if late.IsZero() {
			late = time.Now().Add(keepUpWithin)
		}
		select {
		case <-emptied:
		case <-time.After(time.Until(late)):
			h.mu.Lock()
			if !v.away { // Its last frame sends it to its shell.
				v.skip()
			}
			h.mu.Unlock()
		}
	}
}

// laggard finds a viewer that is worth waiting for. The board's are not: nobody keeps their scrollback.
func (h *host) laggard() (*viewer, <-chan struct{}) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, v := range h.viewers {
		if emptied := v.backlog.whenEmpty(); emptied != nil && (v.Console || v.Mute) && !v.away && time.Since(v.missedAt) > forgiveAfter {
			return v, emptied
		}
	}
	return nil, nil
}
