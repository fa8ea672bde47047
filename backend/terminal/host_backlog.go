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
	// An attached terminal that takes half of a full backlog within keepUpWithin is keeping up, and loses nothing. One that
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
	mu     sync.Mutex
	frames []frame
	cost   int
	halved chan struct{} // closed when at most half is left, if anybody waits for that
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
	b.frames, b.cost = b.frames[1:], b.cost-f.cost()
	b.shrankLocked()
	return f, true
}

func (b *backlog) clear() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.frames, b.cost = nil, 0
	b.shrankLocked()
}

func (b *backlog) shrankLocked() {
	if b.halved != nil && b.cost <= maxBacklog/2 {
		close(b.halved)
		b.halved = nil
	}
}

// whenHalved returns nil unless the backlog is about to overflow.
func (b *backlog) whenHalved() <-chan struct{} {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.cost <= maxBacklog-2*pty.ReadSize {
		return nil
	}
	if b.halved == nil {
		b.halved = make(chan struct{})
	}
	return b.halved
}

// pace holds the output back while attached terminals whose backlogs are full catch up, if they can do so at once.
func (h *host) pace() {
	var late time.Time
	for v, halved := h.laggard(); v != nil; v, halved = h.laggard() {
		if late.IsZero() {
			late = time.Now().Add(keepUpWithin)
		}
		select {
		case <-halved:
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
		if halved := v.backlog.whenHalved(); halved != nil && (v.Console || v.Mute) && !v.away && time.Since(v.missedAt) > forgiveAfter {
			return v, halved
		}
	}
	return nil, nil
}
