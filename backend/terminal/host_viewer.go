package terminal

import (
	"time"

	"belay/backend/clock"
	"belay/backend/terminal/keys"
	"belay/backend/terminal/socket"
)

// viewer is the holder's side of a Viewer.
type viewer struct {
	conn    *socket.Conn
	console *borrowed // nil for most
	wake    chan struct{}
	backlog backlog

	// These are guarded by host.mu.
	viewOptions
	stale   bool    // it has missed output and needs a redraw
	away    bool    // it is suspended
	aligned bool    // its rows are known to be the screen's, which a notice needs
	covered *string // the notice that it shows
	person  presence
	// silent is set from a query that it left unanswered until it has caught up and typed. Meanwhile the emulator answers
	// in its place, and overdue counts the common answers that may still come from it, too late.
	silent   bool
	overdue  int
	missedAt time.Time // when it last lost output by being slow
}

// send never waits. It needs host.mu, and keeps body.
func (v *viewer) send(tag byte, body []byte) {
	switch {
	case v.away:
		v.stale = true
	case tag == tagSuspend, !v.stale && v.backlog.size() <= maxBacklog:
		v.backlog.add(frame{tag, body})
		nudge(v.wake)
	case !v.stale, tag == tagOutput:
		v.skip()
	}
}

// skip gives up on what waits, in favour of a redraw. It needs host.mu.
func (v *viewer) skip() {
	v.backlog.clear()
	v.stale, v.missedAt = true, time.Now()
	nudge(v.wake)
}

// deliver ignores failure: what the viewer typed before it left may still be unread, and the reader ends it.
func (v *viewer) deliver(f frame) {
	if v.console != nil {
		v.console.deliver(v.conn, f)
	} else {
		_ = v.conn.Send(f.tag, f.body)
	}
}

// view serves a viewer until it leaves or has been told of the exit.
func (h *host) view(conn *socket.Conn, options viewOptions) {
	v := &viewer{conn: conn, console: borrow(options.Device), viewOptions: options, wake: make(chan struct{}, 1), stale: true}
	v.person.stirredAt = clock.Now()
	defer v.console.giveBack()
	h.mu.Lock()
	h.viewers = append(h.viewers, v)
	h.fit()
	h.redraw(v)
	h.mu.Unlock()
	defer h.leave(v)
	if send(conn, response{Borrowed: v.console != nil}) != nil {
		return
	}
	left := make(chan struct{}, 1)
	read := func(until func()) {
		until()
		v.console.giveBack()
		nudge(left)
	}
	go read(func() {
		if h.live() {
			h.launchWaiting()
			h.life.Unlock()
		}
		if v.console != nil {
			go read(func() { v.console.read(func(piece keys.Piece) { h.input(v, piece) }) })
		}
		h.listen(v)
	})
	for {
		select {
		case <-left:
			if v.console != nil {
				v.deliver(frame{tag: tagDetach})
			}
			return
		case <-v.wake:
		}
		if f, found := v.backlog.take(); found {
			v.deliver(f)
			nudge(v.wake)
		} else if exit := h.catchUp(v); exit != nil {
			v.deliver(frame{tagExit, packNumbers(*exit)})
			return
		}
	}
}

// catchUp redraws a stale viewer. It returns the exit code once there is one, and nothing is left to show.
func (h *host) catchUp(v *viewer) (exit *int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if v.stale && !v.away {
		h.redraw(v)
	}
	if v.backlog.size() > 0 {
		return nil
	}
	return h.exit
}

func (h *host) listen(v *viewer) {
	var splitter keys.Splitter
	for {
		tag, body, err := v.conn.Receive()
		if err != nil || tag == tagDetach {
			return
		}
		if tag == tagInput {
			for _, piece := range splitter.Split(body) {
				h.input(v, piece)
			}
			continue
		}
		h.stir()
		first, second := unpackNumbers(body)
		h.mu.Lock()
		switch tag {
		case tagSize:
			v.Cols, v.Rows = first, second
			if !h.fit() && v.Console {
				v.aligned = false
				h.cover(v)
			}
		case tagResume:
			v.away, v.stale = false, v.stale || first != 0 || h.notice != nil
			if h.fit(); v.stale {
				h.redraw(v)
			}
			v.console.resume()
			h.resume()
		}
		h.mu.Unlock()
	}
}
