package screen

import (
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"
	"github.com/clipperhouse/uax29/v2/graphemes"
)

const (
	// maxCluster is how many bytes one cell holds. The longest emoji takes 35.
	maxCluster  = 64
	firstMark   = 0x300
	firstSymbol = 0x2010
	joiner      = 0x200d
)

// lineDrawing is DEC's special graphics, which replace the characters from '_' to '~'.
var lineDrawing = [...]rune{
	' ', '◆', '▒', '␉', '␌', '␍', '␊', '°', '±', '␤', '␋', '┘', '┐', '┌', '└', '┼',
	'⎺', '⎻', '─', '⎼', '⎽', '├', '┤', '┴', '┬', '│', '≤', '≥', 'π', '≠', '£', '·',
}

func (e *Emulator) text(run []byte) {
	drawing := e.state.charsets.drawing()
	for len(run) > 0 {
		if !drawing && !e.state.insert {
			if run = e.printSimple(run); len(run) == 0 {
				return
			}
		}
		r, size := decode(run)
		if drawing && r >= '_' && r <= '~' {
			r = lineDrawing[r-'_']
		}
		e.print(r)
		run = run[size:]
	}
}

// decode takes all the bytes of a character that was cut short for one error.
func decode(text []byte) (rune, int) {
	r, size := utf8.DecodeRune(text)
	for r == utf8.RuneError && size < len(text) && !utf8.FullRune(text[:size+1]) {
		size++
	}
	return r, size
}

func (e *Emulator) cellPen() pen {
	p := e.state.pen
	p.link = e.link
	return p
}

// printSimple is the short way for the start of a text: characters that take one cell and join no other, as far as
// the last column but one. It returns the rest.
func (e *Emulator) printSimple(text []byte) []byte {
	count, size := 0, 0
	for room := e.cols - 1 - e.grid.x; count < room && size < len(text); count++ {
		if text[size] < utf8.RuneSelf {
			size++
		} else if r, length := utf8.DecodeRune(text[size:]); simple(r) {
			size += length
		} else {
			break
		}
	}
	if count == 0 {
		return text
	}
	cells, look := e.grid.line().open(e.grid.x, e.grid.x+count), e.cellPen()
	if size == count {
		for i, b := range text[:len(cells)] {
			cells[i].char, cells[i].pen = rune(b), look
		}
	} else {
		for i, rest := 0, text; i < len(cells); i++ {
			r, length := utf8.DecodeRune(rest)
			cells[i].char, cells[i].pen, rest = r, look, rest[length:]
		}
	}
	e.grid.x += count
	e.last, e.afterJoiner = cells[count-1].char, false
	return text[size:]
}

// simple is true of Latin, Cyrillic, frames and blocks.
func simple(r rune) bool {
	return r >= 0xa0 && r < firstMark || r >= 0x400 && r < 0x483 || r >= 0x2500 && r < 0x25a0
}

func (e *Emulator) print(r rune) {
	if r >= 0x80 && r < 0xa0 { // controls
		return
	}
	width := 1
	if r >= firstMark {
		width = displaywidth.Rune(r)
		mayJoin := width == 0 || e.last != 0 && (e.afterJoiner && r >= firstSymbol || continues(r) || e.grid.x == e.cols && syllabic(r))
		if e.afterJoiner = r == joiner; mayJoin && e.join(r, width == 0) {
			return
		}
	}
	for e.grid.x+width > e.cols && e.squeeze() {
		e.grid.x--
	}
	e.last, e.afterJoiner = r, false
	look := e.cellPen()
	e.put(r, &look, width)
}

// continues is true of what has a width and yet may end another character: skin tones, halves of flags, and the
// vowels and finals of Hangul. Any other, such as a vowel sign of Hindi or Thai, gets a cell, as in most terminals.
func continues(r rune) bool {
	return r >= 0x1f3fb && r <= 0x1f3ff || r >= 0x1f1e6 && r <= 0x1f1ff || r >= 0x1160 && r < 0x1200 || r >= 0xd7b0 && r < 0xd800
}

// join adds a character to the cell before the cursor if it belongs there, and tells whether it is dealt with.
func (e *Emulator) join(r rune, zeroWidth bool) bool {
	if e.grid.x == 0 {
		return zeroWidth
	}
	line := e.grid.line()
	x := line.start(e.grid.x - 1)
	cluster := utf8.AppendRune(e.texts.appendChar(e.scratch[:0], line.at(x).char), r)
	e.scratch = cluster
	if !zeroWidth && len(graphemes.FromBytes(cluster).First()) < len(cluster) {
		return false
	}
	if len(cluster) > maxCluster {
		return zeroWidth
	}
	char := firstCluster + rune(e.intern(cluster))
	joined := cell{char, line.at(x).pen}
	switch {
	case line.width(x) == 2:
		(*line)[x] = joined
	case displaywidth.Bytes(cluster) < 2:
		line.open(x, x+1)[0] = joined
	default: // A selector has made it an emoji, which is wide.
		if e.grid.x = x; e.state.insert {
			line.remove(x, 1, e.cols, 0)
		} else {
			line.erase(x, x+1, 0)
		}
		e.put(char, &joined.pen, 2)
	}
	return true
}

// put draws one character at the cursor and moves past it.
func (e *Emulator) put(char rune, look *pen, width int) {
	g, wraps := &e.grid, e.state.on(modeWrap)
	if g.x+width > e.cols {
		if !wraps {
			e.last = 0
			return
		}
		g.rows[g.y].wrapped = true
		e.lineFeed(0)
		g.x = 0
	}
	if e.state.insert {
		g.line().insert(g.x, width, e.cols, 0)
	}
	cells := g.line().open(g.x, g.x+width)
	if cells[0].char, cells[0].pen = char, *look; width == 2 {
		cells[1].char, cells[1].pen = secondHalf, *look
	}
	if g.x += width; g.x == e.cols && !wraps {
		g.x, e.last = e.cols-1, 0
	}
}

func (e *Emulator) repeat(count int) {
	for i := 0; i < min(count, MaxCols) && e.last != 0; i++ {
		e.print(e.last)
	}
}
