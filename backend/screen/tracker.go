package screen

import (
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/ansi/parser"
)

// maxSequence is how much of one escape sequence is kept. Longer ones are images and clipboards.
const maxSequence = 4096

// Tracker follows a program's output to know which of a terminal's settings it has changed. It keeps no picture,
// and is not safe for concurrent use.
type Tracker struct {
	settings
	parser *ansi.Parser
	print  func(rune)
	// sequence holds the bytes of the escape sequence or character being read.
	sequence []byte
}

// NewTracker returns a tracker for a terminal in its usual state.
func NewTracker() *Tracker {
	t := new(Tracker)
	t.handle(ansi.Handler{Print: func(rune) {}, HandleCsi: t.csi, HandleEsc: t.esc, HandleOsc: t.osc})
	return t
}

func (t *Tracker) handle(handler ansi.Handler) {
	t.parser, t.print = new(ansi.Parser), handler.Print
	t.parser.SetParamsSize(parser.MaxParamsSize)
	t.parser.SetDataSize(maxSequence)
	t.parser.SetHandler(handler)
}

// Feed reads the next piece of output.
func (t *Tracker) Feed(data []byte) {
	for _, b := range data {
		// The parser would let a broken character swallow what follows, and take a stray byte for a C1 control.
		if t.parser.State() == parser.Utf8State && utf8.RuneStart(b) {
			t.parser.Reset()
			t.sequence = t.sequence[:0]
			t.print(utf8.RuneError)
		}
		if t.parser.State() == parser.GroundState && !utf8.RuneStart(b) {
			t.print(utf8.RuneError)
			continue
		}
		if len(t.sequence) < maxSequence {
			t.sequence = append(t.sequence, b)
		}
		t.parser.Advance(b)
		switch t.parser.State() {
		case parser.GroundState:
			t.sequence = t.sequence[:0]
		case parser.EscapeState:
			t.sequence = append(t.sequence[:0], ansi.ESC)
		}
	}
}

// Undo returns the output that puts the terminal back in its usual state: nothing, if the program tidied up.
// Feed it back once it has been sent.
func (t *Tracker) Undo() []byte {
	var out []byte
	if len(t.sequence) > 0 {
		out = append(out, ansi.CAN)
	}
	return t.undo(out)
}
