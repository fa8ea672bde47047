package screen

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Repaint returns the output that makes a terminal in the usual state look and behave like this one, ready for the
// program's next byte.
func (e *Emulator) Repaint() []byte {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.repaint(nil)
}

// Redraw is Repaint with the recent scrollback, for a terminal of the given height. What that terminal showed above
// its cursor is scrolled away, not erased.
func (e *Emulator) Redraw(rows int) []byte {
	e.mu.Lock()
	defer e.mu.Unlock()
	out := e.history.appendTo([]byte("\r\x1b[J"))
	return e.repaint(append(out, strings.Repeat("\n", max(rows-1, 0))...))
}

func (e *Emulator) repaint(out []byte) []byte {
	state := &e.state
	if e.behind.rows != nil {
		out = state.mainPen.appendTo(moveTo(e.paint(out, e.behind.rows), e.behind.position))
		out = append(appendMode(state.mainKeys.redo(out), state.alt, true), ansi.ResetStyle...)
	}
	out = e.redoSavedCursor(e.redoTabs(e.paint(out, e.grid.rows)))
	out = appendIf(out, e.title != "", ansi.SetIconNameWindowTitle(e.title))
	return append(e.resume(state.redo(out), false), state.parser.sequence...)
}

// paint erases line by line, since some terminals copy a screen that is erased whole to their scrollback.
// It leaves the wrapping of a long line to the terminal, which then knows it for one line.
func (e *Emulator) paint(out []byte, rows []gridRow) []byte {
	first := 0
	for y, line := range rows {
		erase := ansi.EraseLineRight
		if y == len(rows)-1 {
			erase = ansi.EraseScreenBelow
		}
		if out = append(moveTo(out, position{0, y}), erase...); y+1 < len(rows) && e.overflows(line, rows[y+1].row) {
			continue
		}
		if first < y {
			out = moveTo(out, position{0, first})
		}
		for _, full := range rows[first:y] {
			out = e.render(out, full.row)
		}
		if first == y {
			line.row = line.trimmed()
		}
		out, first = e.render(out, line.row), y+1
	}
	return out
}

// overflows tells whether the next row's first character, printed straight after a row, would wrap to its place.
func (e *Emulator) overflows(line gridRow, next row) bool {
	return line.wrapped && len(next) > 0 && len(line.row)+next.width(0) > e.cols
}

func (e *Emulator) redoTabs(out []byte) []byte {
	if e.tabs == (tabStops{}) {
		return out
	}
	out = append(out, "\x1b[3g"...)
	for x := range e.cols {
		if e.tabs.at(x) {
			out = append(moveTo(out, position{x, 0}), "\x1bH"...)
		}
	}
	return out
}

func (e *Emulator) redoSavedCursor(out []byte) []byte {
	saved := &e.state.saved
	out = moveTo(appendIf(out, saved.origin, "\x1b[?6h"), e.savedAt)
	out = append(saved.charsets.redo(saved.pen.appendTo(out)), "\x1b7"+ansi.ResetStyle...)
	return appendIf(saved.charsets.undo(out), saved.origin, "\x1b[?6l")
}

// resume puts back the cursor, and then the settings that change how text is printed.
func (e *Emulator) resume(out []byte, covered bool) []byte {
	state := &e.state
	out = e.returnCursor(out, covered)
	out = state.charsets.redo(appendIf(out, state.insert, "\x1b[4h"))
	if e.link != 0 {
		out = e.appendLink(out, e.link)
	}
	if state.pen != (pen{}) {
		out = state.pen.appendTo(out)
	}
	return out
}

// returnCursor prints the program's last character again, because moving there is not enough for what may follow
// one: a wrap that is due, a repeat, or a combining mark.
func (e *Emulator) returnCursor(out []byte, covered bool) []byte {
	at, line := e.grid.position, *e.grid.line()
	hidden := covered && at.y == 0
	var again []byte
	switch {
	case hidden && at.x == e.cols:
		at.x, again = at.x-1, []byte("\x1b[7m "+ansi.ResetStyle)
	case !hidden && (at.x == e.cols || e.last != 0):
		at.x = line.start(at.x - 1)
		again = e.render(nil, row{line.at(at.x)})
	}
	at.y -= e.origin()
	return append(moveTo(out, at), again...)
}
