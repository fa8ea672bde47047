package terminal

import (
	"sync"

	"belay/backend/clock"
	"belay/backend/terminal/keys"
	"belay/backend/terminal/socket"
)

// maxBacklog is how far a viewer may fall behind before it is given a redraw instead.
const maxBacklog = 2 << 20

// frameCost is about what a frame in a backlog takes beyond its body.
const frameCost = 48

type frame struct {
	tag  byte
	body []byte
}

// viewer is the holder's side of a Viewer.
type viewer struct {
	conn    *socket.Conn
	console *borrowed // nil for most
	wake    chan struct{}

	// These are guarded by host.mu.
	viewOptions
	stale   bool    // it has missed output and needs a redraw
	away    bool    // it is suspended
	aligned bool    // its rows are known to be the screen's, which a notice needs
	covered *string // the notice that it shows
	person  presence

	mu      sync.Mutex
	backlog []frame
	behind  int
}

// send never waits. It needs host.mu, and keeps body.
func (v *viewer) send(tag byte, body []byte) {
	v.mu.Lock()
	defer v.mu.Unlock()
	switch {
	case v.stale && tag != tagSuspend:
	case v.away:
		v.stale = true
	case v.behind > maxBacklog && tag == tagOutput:
		v.backlog, v.behind, v.stale = nil, 0, true
	default:
		v.backlog, v.behind = append(v.backlog, frame{tag, body}), v.behind+len(body)+frameCost
	}
	nudge(v.wake)
}

func (v *viewer) take() (frames []frame) {
	v.mu.Lock()
	defer v.mu.Unlock()
	frames, v.backlog, v.behind = v.backlog, nil, 0
	return frames
}

// deliver ignores failure: what the viewer typed before it left may still be unread, and the reader ends it.
func (v *viewer) deliver(frames ...frame) {
	for _, f := range frames {
		if v.console != nil {
			v.console.deliver(v.conn, f)
		} else {
			_ = v.conn.Send(f.tag, f.body)
		}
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
		v.deliver(v.take()...)
		frames, exit := h.catchUp(v)
		if v.deliver(frames...); exit != nil {
			v.deliver(frame{tagExit, packNumbers(*exit)})
			return
		}
	}
}

// catchUp redraws a stale viewer. Once there is an exit code, no frames follow those returned.
func (h *host) catchUp(v *viewer) (frames []frame, exit *int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if v.stale && !v.away {
		h.redraw(v)
	}
	return v.take(), h.exit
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
