package terminal

import (
	"bytes"
	"time"

	"belay/backend/screen"
)

const (
	// The emulator runs behind the viewers by at most this much output, and this much time.
	maxUndrawn = 64 << 10
	drawAfter  = 50 * time.Millisecond
	// answerWithin is how long the lead has to answer a query. Clients give up after two seconds.
	answerWithin = time.Second
	// maxUnanswered bounds the answers that are kept in case it does not.
	maxUnanswered = 4 << 10
)

// picture keeps the emulator off the way to the viewers. It is guarded by host.mu.
type picture struct {
	emulator  *screen.Emulator // reached through host.screen
	undrawn   []byte           // output that only the viewers have had
	drawDue   *time.Timer
	answering bool // no viewer will answer the queries in undrawn
	// unanswered is what the emulator would say to the queries that the lead has had since it last replied.
	unanswered []byte
	answerDue  *time.Timer // nil unless one of them is a query that every terminal answers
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
		h.keyboard.offer(answers)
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

func (h *host) leadAnswers() bool {
	lead := h.lead()
	return lead != nil && !lead.stale && !lead.silent
}

// expect keeps the emulator's answers, so that a lead that has been stopped does not leave the program waiting.
func (h *host) expect(answers []byte) {
	if len(answers) == 0 || len(h.unanswered) > maxUnanswered {
		return
	}
	h.unanswered = append(h.unanswered, answers...)
	if h.answerDue != nil || !answeredByAll(answers) {
		return
	}
	var due *time.Timer
	asked := h.lead()
	due = time.AfterFunc(answerWithin, func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		if h.answerDue != due {
			return
		}
		if h.keyboard.offer(h.takeUnanswered()); asked != nil {
			asked.silent = true
		}
	})
	h.answerDue = due
}

// answeredByAll looks for the device's attributes, its status or the cursor's position. A terminal that is silent on
// anything else may simply not know the query.
func answeredByAll(answers []byte) bool {
	for answer := range bytes.SplitSeq(answers, []byte("\x1b")) {
		if len(answer) > 1 && answer[0] == '[' && bytes.ContainsAny(answer[len(answer)-1:], "cnR") {
			return true
		}
	}
	return false
}

func (h *host) takeUnanswered() (answers []byte) {
	h.screen()
	answers, h.unanswered, h.answerDue = h.unanswered, nil, nil
	return answers
}
