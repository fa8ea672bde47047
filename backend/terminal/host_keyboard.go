package terminal

import (
	"bytes"

	"belay/backend/clock"
	"belay/backend/fault"
	"belay/backend/terminal/keys"
)

const ctrlC = 0x03

// input takes a piece of what a viewer's terminal sent.
func (h *host) input(from *viewer, piece keys.Piece) {
	defer h.stir()
	h.mu.Lock()
	from.person.note(piece, clock.Now())
	h.mu.Unlock()
	if piece.Kind == keys.Typed || piece.Kind == keys.Detach {
		_ = h.typed(from, piece.Data)
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	switch g := h.lease; {
	case piece.Kind == keys.Passive && g != nil:
		if len(g.held) < maxHeld {
			g.held = append(g.held, piece.Data...)
		}
	case piece.Kind == keys.Passive:
		h.keyboard.offer(piece.Data)
	default:
		h.replied(from, piece.Data)
	}
}

// typed takes keys from a viewer, or from Write if from is nil. All typing passes through here. When too much is
// waiting, Write is refused and a viewer is made to wait.
func (h *host) typed(from *viewer, data []byte) (err error) {
	h.mu.Lock()
	h.lastTyped, h.typist = clock.Now(), from
	h.promote(from)
	h.resume()
	keyboard, g := h.keyboard, h.lease
	crowded := g != nil && len(g.held) >= maxHeld
	code, quits := h.quits(data)
	switch {
	case quits:
	case keyboard == nil:
		err = errNoProgram()
	case from == nil && (crowded || keyboard.waiting() >= keyboardQueue):
		err = fault.New(fault.Refused, "the program is not reading its keyboard")
	case len(data) > 0:
		h.enqueue(data)
	}
	h.mu.Unlock()
	switch {
	case quits:
		h.interrupt(keyboard, code)
	case err != nil || from == nil:
	case crowded:
		<-g.over
	default:
		keyboard.awaitRoom()
	}
	return err
}

// enqueue sends typing on, or keeps it behind the lease. It needs mu.
func (h *host) enqueue(data []byte) {
	if g := h.lease; g != nil {
		g.held, g.typing = append(g.held, data...), g.typing+1
	} else {
		h.sendTyping(data, 1)
		h.offerTurn()
	}
	h.progress.Feed(data)
}

// sendTyping takes input in which there are count pieces of typing. It needs mu.
func (h *host) sendTyping(data []byte, count int64) {
	if count > 0 {
		h.sent, h.lastSent = h.sent+count, clock.Now()
	}
	h.keyboard.push(data)
}

// quits tells whether some typing closes the holder, and with which code. It needs mu.
func (h *host) quits(data []byte) (code int, quits bool) {
	const interrupted = 130
	if notice := h.notice; notice != nil && notice.armed && !h.progress.Pasting() {
		switch keys.First(data) {
		case keys.CtrlC:
			return notice.ExitCode, true
		case keys.OtherKey: // From now on Ctrl+C may be meant to clear a draft.
			notice.armed = h.keyboard == nil
			h.coverAll()
		case keys.NoKey:
		}
	}
	if h.keyboard == nil && (bytes.IndexByte(data, ctrlC) >= 0 || keys.First(data) == keys.CtrlC) {
		return h.closingCode(interrupted), true
	}
	return 0, false
}

// suspended hands the person who pressed Ctrl+Z back to their shell. With no shell to go to, the program carries on.
func (h *host) suspended() {
	h.device.Drain()
	h.mu.Lock()
	defer h.mu.Unlock()
	h.stopped = true
	if v := h.typist; v != nil && v.Console && !v.away {
		v.console.pause()
		h.uncover(v)
		v.send(tagSuspend, nil)
		v.away = true
		return
	}
	h.resume()
}

// resume needs mu.
func (h *host) resume() {
	if h.stopped {
		h.stopped = false
		h.device.Resume()
	}
}
