package terminal

import (
	"bytes"
	"time"

	"belay/backend/terminal/keys"
)

const (
	// FocusLasts is how long a window that has the focus is believed to have its person too, after their last move.
	FocusLasts = 2 * time.Minute
	// typingLasts is the same for a terminal that does not report its focus.
	typingLasts = 30 * time.Second
)

const focusIn, focusOut = "\x1b[I", "\x1b[O"

type focus int

const (
	unreported focus = iota // A terminal reports only while its program asks.
	focused
	blurred
)

// presence tells from a terminal's input whether a person is looking at it.
type presence struct {
	focus              focus
	typedAt, stirredAt time.Time
}

func (p *presence) note(piece keys.Piece, now time.Time) {
	switch piece.Kind {
	case keys.Typed:
		if p.typedAt, p.stirredAt = now, now; p.focus == blurred {
			p.focus = unreported
		}
	case keys.Passive:
		p.stirredAt = now
	case keys.Reply:
		in, out := bytes.LastIndex(piece.Data, []byte(focusIn)), bytes.LastIndex(piece.Data, []byte(focusOut))
		if out > in {
			p.focus = blurred
		} else if in > out {
			// Some terminals repeat their focus to each program that starts, with nobody there.
			if p.focus == blurred || out >= 0 {
				p.stirredAt = now
			}
			p.focus = focused
		}
	case keys.Detach:
	}
}

func (p *presence) looking(now time.Time) bool {
	return p.focus == focused && now.Sub(p.stirredAt).Abs() < FocusLasts || p.focus == unreported && now.Sub(p.typedAt).Abs() < typingLasts
}
