package screen

import "bytes"

// The most that is kept of what scrolled off the top.
const (
	historyLines = 1000
	historyBytes = 1536 << 10
)

// history is the lines that scrolled away, as the output that draws them. Old ones are dropped in batches, so
// that adding a line neither allocates nor moves the others.
type history struct {
	text  []byte
	lines int
}

func (h *history) add(line []byte) {
	const room = historyBytes + historyBytes/3
	needed := len(line) + len("\r\n")
	if h.lines >= 2*historyLines || len(h.text)+needed > room {
		h.text = append(h.text[:0], h.recent()...)
		h.lines = bytes.Count(h.text, []byte("\n"))
	}
	if needed += len(h.text); needed > cap(h.text) {
		h.text = append(make([]byte, 0, min(max(4*cap(h.text), needed, room/64), room)), h.text...) // Small steps would leave more garbage.
	}
	h.text, h.lines = append(append(h.text, line...), "\r\n"...), h.lines+1
}

// recent returns the newest lines within both limits, each with its line end.
func (h *history) recent() []byte {
	text := h.text
	for lines := h.lines; lines > historyLines || len(text) > historyBytes; lines-- {
		text = text[bytes.IndexByte(text, '\n')+1:]
	}
	return text
}
