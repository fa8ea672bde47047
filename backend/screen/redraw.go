package screen

import (
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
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
	out := []byte("\r\x1b[J")
	for _, line := range e.grid.history {
		out = append(append(out, line...), "\r\n"...)
	}
	return e.repaint(append(out, strings.Repeat("\n", max(rows-1, 0))...))
}

func (e *Emulator) repaint(out []byte) []byte {
	state, lines, at := &e.state, e.grid.lines(), e.grid.CursorPosition()
	if e.behind != nil {
		out = moveTo(paint(out, e.behind.lines[:min(len(e.behind.lines), len(lines))]), e.behind.cursor)
		out = appendMode(state.mainKeys.redo(out), state.alt, true)
	}
	out = paint(out, lines)
	out = append(moveTo(out, e.saved), state.savedPen.String()+"\x1b7"+ansi.ResetStyle...)
	out = appendIf(out, e.title != "", ansi.SetIconNameWindowTitle(e.title))
	out = state.redo(out)

	// Only printing in the last column leaves a terminal about to wrap.
	var again uv.Line
	if line := lines[at.Y]; e.last != 0 && at.X == e.grid.Width()-1 && len(line) > 0 {
		if last := len(line) - 1; last+line[last].Width > at.X {
			at.X, again = last, line[last:]
		}
	}
	if state.on(modeOrigin) {
		at.Y -= max(state.top-1, 0)
	}
	out = append(render(moveTo(out, at), again), state.pen.String()...)
	return append(out, state.sequence...)
}

func moveTo(out []byte, at uv.Position) []byte {
	return append(out, ansi.CursorPosition(at.X+1, at.Y+1)...)
}

// paint erases line by line, since some terminals copy a screen that is erased whole to their scrollback.
func paint(out []byte, lines []uv.Line) []byte {
	for y, line := range lines {
		erase := ansi.EraseLineRight
		if y == len(lines)-1 {
			erase = ansi.EraseScreenBelow
		}
		out = render(append(moveTo(out, uv.Pos(0, y)), erase...), line)
	}
	return out
}

// render writes a row's cells, starting and ending with the plain pen.
func render(out []byte, line uv.Line) []byte {
	var pen uv.Style
	var link uv.Link
	line = trimmed(line)
	for x := 0; x < len(line); x += max(line[x].Width, 1) {
		cell := &line[x]
		if cell.Style != pen {
			out, pen = append(out, cell.Style.Diff(&pen)...), cell.Style
		}
		if cell.Link != link {
			out, link = append(out, ansi.SetHyperlink(cell.Link.URL, cell.Link.Params)...), cell.Link
		}
		out = append(out, contentOf(cell)...)
	}
	out = appendIf(out, link.URL != "", ansi.ResetHyperlink())
	return appendIf(out, !pen.IsZero(), ansi.ResetStyle)
}
