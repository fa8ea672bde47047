package screen

import "bytes"

// The most that is kept of what scrolled off the top.
const (
	historyLines = 1000
	historyBytes = 1536 << 10
)

// Each row in the history has one of these after it. They are of one length.
const (
	lineEnd = "\r\n"
	wrapEnd = "\\\n"
)

// history is the rows that scrolled away, as the output that draws them. Old ones are dropped in batches, so
// that adding a row neither allocates nor moves the others.
type history struct {
	text  []byte
	lines int
	loose int // how many of the newest rows a resize may bring back to the screen
}

func (h *history) add(line []byte, wrapped bool) {
	const room = historyBytes + historyBytes/3
	needed := len(line) + len(lineEnd)
	if h.lines >= 2*historyLines || len(h.text)+needed > room {
		h.text = append(h.text[:0], h.recent()...)
		h.lines = bytes.Count(h.text, []byte("\n"))
		h.loose = min(h.loose, h.lines)
	}
	if needed += len(h.text); needed > cap(h.text) {
		h.text = append(make([]byte, 0, min(max(4*cap(h.text), needed, room/64), room)), h.text...) // Small steps would leave more garbage.
	}
	if h.text = append(h.text, line...); wrapped {
		h.text = append(h.text, wrapEnd...)
	} else {
		h.text = append(h.text, lineEnd...)
	}
	h.lines, h.loose = h.lines+1, h.loose+1
}

// take is the opposite of add, for a loose row. The row is good until the next add.
func (h *history) take() (line []byte, wrapped bool) {
	wrapped, end := h.midLine(), len(h.text)-len(lineEnd)
	start := bytes.LastIndexByte(h.text[:end], '\n') + 1
	line, h.text, h.lines, h.loose = h.text[start:end], h.text[:start], h.lines-1, h.loose-1
	return line, wrapped
}

// midLine tells whether the newest row wraps into the screen's first.
func (h *history) midLine() bool { return bytes.HasSuffix(h.text, []byte(wrapEnd)) }

func (h *history) endLine() {
	if h.midLine() {
		copy(h.text[len(h.text)-len(lineEnd):], lineEnd)
	}
}

// seal keeps the rows so far from coming back to the screen.
func (h *history) seal() {
	h.endLine()
	h.loose = 0
}

// recent returns the newest rows within both limits.
func (h *history) recent() []byte {
	text := h.text
	for lines := h.lines; lines > historyLines || len(text) > historyBytes; lines-- {
		text = text[bytes.IndexByte(text, '\n')+1:]
	}
	return text
}

// appendTo writes the recent rows as whole lines, which a terminal wraps at its own width.
func (h *history) appendTo(out []byte) []byte {
	for part := range bytes.SplitSeq(h.recent(), []byte(wrapEnd)) {
		out = append(out, part...)
	}
	return appendIf(out, h.midLine(), lineEnd)
}
