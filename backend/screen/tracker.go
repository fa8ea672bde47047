package screen

import "github.com/charmbracelet/x/ansi"

// Tracker follows a program's output to know which of a terminal's settings it has changed. It keeps no picture,
// and is not safe for concurrent use. The zero value is a terminal in its usual state.
type Tracker struct {
	settings
	parser parser
}

// Feed reads the next piece of output.
func (t *Tracker) Feed(data []byte) { t.parser.feed(data, t) }

func (*Tracker) text([]byte) {}

// Undo returns the output that puts the terminal back in its usual state: nothing, if the program tidied up.
// Feed it back once it has been sent.
func (t *Tracker) Undo() []byte {
	var out []byte
	if t.parser.state != inText {
		out = append(out, ansi.CAN)
	}
	return t.undo(out)
}
