package terminal

import (
	"time"

	"belay/backend/screen"
)

const (
	// The emulator runs behind the viewers by at most this much output, and this much time.
	maxUndrawn = 64 << 10
	drawAfter  = 50 * time.Millisecond
)

// picture keeps the emulator off the way to the viewers. It is guarded by host.mu.
type picture struct {
	emulator  *screen.Emulator // reached through host.screen
	undrawn   []byte           // output that only the viewers have had
	drawDue   *time.Timer
	answering bool // no viewer will answer the queries in undrawn
}

func (h *host) drawNow() {
	defer h.stir()
	h.mu.Lock()
	defer h.mu.Unlock()
	h.screen()
}

// screen returns the emulator, with all output drawn. It needs mu, as does all that follows.
func (h *host) screen() *screen.Emulator {
	if len(h.undrawn) == 0 {
		return h.emulator
	}
	answers := h.emulator.Feed(h.undrawn)
	if h.undrawn = h.undrawn[:0]; h.answering {
		h.answerFor(h.lead(), answers)
	} else {
		h.expect(answers)
	}
	return h.emulator
}

// draw queues output for the emulator.
func (h *host) draw(data []byte) {
	if answering := !h.leadAnswers(); answering != h.answering {
		h.screen()
		h.answering = answering
	}
	if len(h.undrawn) == 0 {
		h.drawDue.Reset(drawAfter)
	}
	h.undrawn = append(h.undrawn, data...)
}
