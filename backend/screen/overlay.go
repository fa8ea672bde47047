package screen

import (
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

// This file draws over the top row of a terminal that shows the emulator's picture. The emulator is not changed.

// Settled tells whether other output may come before the program's next byte: the program is not inside an escape
// sequence, a character or a synchronised update.
func (e *Emulator) Settled() bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return len(e.state.sequence) == 0 && !e.state.on(modeSynchronise)
}

// Align is Repaint for a terminal of the given height whose picture may start lower than its top row, as it does
// under a shell's prompt. What is above the picture scrolls away, and after that the rows of the two agree.
func (e *Emulator) Align(rows int) []byte {
	e.mu.Lock()
	defer e.mu.Unlock()
	at := e.grid.CursorPosition()
	if e.behind != nil {
		at = e.behind.cursor
	}
	out := appendIf(nil, at.Y > 0, ansi.CursorUp(at.Y))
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
	row := make(uv.Line, min(cols, e.grid.Width()))
	for x := range row {
		row[x] = *e.grid.CellAt(x, 0)
	}
	return e.overTopRow(render([]byte(ansi.EraseLineRight), row), false)
}

// overTopRow puts everything back by itself, since a terminal has one saved cursor and that is the program's.
func (e *Emulator) overTopRow(row []byte, covering bool) []byte {
	state := &e.state
	out := appendIf([]byte(ansi.ResetStyle), state.on(modeOrigin), "\x1b[?6l")
	out = appendIf(out, state.insert, "\x1b[4l")
	out = appendIf(out, state.lineDrawing, "\x1b(B")
	out = appendIf(out, state.link, ansi.ResetHyperlink())
	out = append(moveTo(out, uv.Position{}), row...)
	out = appendIf(out, state.on(modeOrigin), "\x1b[?6h")
	out = e.returnCursor(out, covering)
	out = appendIf(out, state.insert, "\x1b[4h")
	out = appendIf(out, state.lineDrawing, "\x1b(0")
	out = appendIf(out, state.link, e.link)
	return appendIf(out, !state.pen.IsZero(), state.pen.String())
}

// returnCursor prints the program's last character again, because moving there is not enough for what may follow
// one: a wrap that is due, a repeat, or a combining mark.
func (e *Emulator) returnCursor(out []byte, covering bool) []byte {
	at, due := e.grid.CursorPosition(), e.grid.wrapDue()
	hidden := covering && at.Y == 0
	var again []byte
	if due || e.last != 0 && at.X > 0 && e.state.on(modeWrap) && !hidden {
		end := at.X
		if due {
			end++
		}
		if at.X = end - 1; at.X > 0 && e.grid.CellAt(at.X-1, at.Y).Width == 2 && !hidden {
			at.X--
		}
		cell := *e.grid.CellAt(at.X, at.Y)
		if hidden {
			cell = uv.Cell{Style: uv.Style{Attrs: uv.AttrReverse}}
		}
		if again = render(nil, uv.Line{cell}); len(again) == 0 {
			again = []byte(" ")
		}
	}
	if e.state.on(modeOrigin) {
		at.Y -= max(e.state.top-1, 0)
	}
	return append(moveTo(out, at), again...)
}
