package screen

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// This file draws over the top row of a terminal that shows the emulator's picture. The emulator is not changed.

// Settled tells whether other output may come before the program's next byte: the program is not inside an escape
// sequence, a character or a synchronised update.
func (e *Emulator) Settled() bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.state.parser.state == inText && !e.state.on(modeSynchronise)
}

// Align is Repaint for a terminal of the given height whose picture may start lower than its top row, as it does
// under a shell's prompt. What is above the picture scrolls away, and after that the rows of the two agree.
func (e *Emulator) Align(rows int) []byte {
	e.mu.Lock()
	defer e.mu.Unlock()
	y := e.grid.y
	if e.behind.rows != nil {
		y = e.behind.y
	}
	out := appendIf(nil, y > 0, ansi.CursorUp(y))
	return e.repaint(append(out, "\r\x1b[J"+strings.Repeat("\n", max(rows-1, 0))...))
}

// Cover returns the output that shows plain text in inverse across the top row of an aligned terminal with the given
// width. The text must fit, and the emulator must be settled.
func (e *Emulator) Cover(text string, cols int) []byte {
	e.mu.Lock()
	defer e.mu.Unlock()
	bar := "\x1b[7m" + text + strings.Repeat(" ", max(cols-ansi.StringWidth(text), 0)) + ansi.ResetStyle
	return e.overTopRow([]byte(bar), true)
}

// Uncover returns the output that takes a Cover off. It must come before any more of the program's output.
func (e *Emulator) Uncover(cols int) []byte {
	e.mu.Lock()
	defer e.mu.Unlock()
	top := e.grid.rows[0]
	cells := top.row[:min(top.start(max(cols, 0)), len(top.row))]
	out := e.render(nil, cells)
	if rest := cols - len(cells); rest > 0 && top.wrapped { // Erasing would end the line here.
		out = append(out, ansi.DeleteCharacter(rest)...)
	} else if rest > 0 {
		out = append(out, ansi.EraseLineRight...)
	}
	return e.overTopRow(out, false)
}

// overTopRow puts everything back by itself, since a terminal has one saved cursor and that is the program's.
func (e *Emulator) overTopRow(text []byte, covering bool) []byte {
	state := &e.state
	out := appendIf([]byte(ansi.ResetStyle), state.on(modeOrigin), "\x1b[?6l")
	out = state.charsets.undo(appendIf(out, state.insert, "\x1b[4l"))
	out = appendIf(out, state.link, ansi.ResetHyperlink())
	out = append(moveTo(out, position{}), text...)
	return e.resume(appendIf(out, state.on(modeOrigin), "\x1b[?6h"), covering)
}
