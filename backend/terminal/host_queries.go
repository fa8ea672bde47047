package terminal

import (
	"bytes"
	"time"
)

const (
	// answerWithin is how long the lead has to answer a query. Clients give up after two seconds.
	answerWithin = time.Second
	// maxUnanswered bounds the answers that are kept in case it does not.
	maxUnanswered = 4 << 10
)

// queries sees to it that the program is answered once: by the lead, or else by the emulator. It is guarded by host.mu,
// which all of this file needs.
type queries struct {
	// unanswered is what the emulator would say to the queries that the lead has had since it last replied.
	unanswered []byte
	askedAt    time.Time   // of the first
	answerDue  *time.Timer // nil unless one of them is a query that every terminal answers
}

func (h *host) leadAnswers() bool {
	lead := h.lead()
	return lead != nil && !lead.stale && !lead.silent
}

// expect keeps the emulator's answers, so that a lead that has been stopped does not leave the program waiting.
func (h *host) expect(answers []byte) {
	if len(answers) == 0 {
		return
	}
	if h.answerDue == nil && (h.unanswered == nil || time.Since(h.askedAt) > answerWithin) {
		h.unanswered, h.askedAt = nil, time.Now() // The program has given up on those.
	}
	if len(h.unanswered) <= maxUnanswered {
		h.unanswered = append(h.unanswered, answers...)
	}
	if h.answerDue != nil || commonAnswers(answers) == 0 {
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
		if asked != nil && asked == h.lead() {
			asked.silent = true
		}
		h.answerFor(asked, h.takeUnanswered())
	})
	h.answerDue = due
}

// answerFor answers in the place of a lead, or of nobody.
func (h *host) answerFor(lead *viewer, answers []byte) {
	if h.keyboard.offer(answers); lead != nil && lead.silent {
		lead.overdue += commonAnswers(answers)
	}
}

// replied takes what a viewer's terminal said by itself.
func (h *host) replied(from *viewer, reply []byte) {
	focus := string(reply) == focusIn || string(reply) == focusOut
	if from == h.lead() && (!from.silent || focus) {
		h.keyboard.offer(reply)
		h.takeUnanswered()
		return
	}
	h.screen()
	from.overdue = max(from.overdue-commonAnswers(reply), 0)
}

func (h *host) takeUnanswered() (answers []byte) {
	h.screen()
	answers, h.unanswered, h.answerDue = h.unanswered, nil, nil
	return answers
}

// commonAnswers counts the device's attributes, its status and the cursor's position. A terminal that is silent on
// anything else may simply not know the query.
func commonAnswers(answers []byte) (count int) {
	for answer := range bytes.SplitSeq(answers, []byte("\x1b[")) {
		end := bytes.IndexFunc(answer, func(r rune) bool { return r >= '@' })
		if end < 1 {
			continue
		}
		if private := answer[0] == '?'; private && answer[end] == 'c' || !private && (answer[end] == 'n' || answer[end] == 'R') {
			count++
		}
	}
	return count
}
