package screen

import (
	"bytes"
	"fmt"
	"io"
	"reflect"
	"slices"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

// historyLines is how many of the lines that scrolled off the top are kept.
const historyLines = 1000

// grid is the cells and the cursor, kept by x/vt. Only its main screen is used: the other one hoards scrollback that
// cannot be reached. It is sent no long strings, so its 4 MB parser buffer is never touched.
type grid struct {
	*vt.Emulator
	history []string // rendered, since a cell takes over 100 bytes
}

func newGrid(cols, rows int) grid {
	term := vt.NewEmulator(cols, rows)
	// A reply would block on this pipe until somebody read it.
	if pipe, ok := term.InputPipe().(io.Closer); ok {
		_ = pipe.Close()
	}
	return grid{Emulator: term}
}

// apply draws data, and keeps the lines that it scrolls away if remember is set.
func (g *grid) apply(data []byte, remember bool) {
	defer func() {
		if recover() != nil {
			_, _ = g.Write([]byte{ansi.CAN}) // The sequence that x/vt could not handle is lost, and no more.
		}
	}()
	_, _ = g.Write(data)
	scrolled := g.Scrollback().Lines()
	if remember {
		for _, line := range scrolled {
			g.history = append(g.history, string(render(nil, line)))
		}
		g.history = g.history[max(len(g.history)-historyLines, 0):]
	}
	clear(scrolled)
	g.ClearScrollback()
}

func (g *grid) applyf(format string, args ...any) { g.apply(fmt.Appendf(nil, format, args...), false) }

// applyLines draws text that moves the cursor only down the screen. x/vt copies every cell to scroll by one line, so
// room is made for a screenful at a time.
func (g *grid) applyLines(text []byte, remember bool) {
	for len(text) > 0 {
		first := bytes.IndexByte(text, '\n') + 1
		if first == 0 {
			g.apply(text, remember)
			return
		}
		g.apply(text[:first], remember)
		text = text[first:]
		lines, end := 0, 0
		for ; lines < g.Height()-1; lines++ {
			next := bytes.IndexByte(text[end:], '\n')
			if next < 0 {
				break
			}
			end += next + 1
		}
		if short := g.CursorPosition().Y + lines - (g.Height() - 1); short > 0 {
			g.apply(fmt.Appendf(nil, "\x1b[%dS\x1b[%[1]dA", short), remember)
		}
		g.apply(text[:end], remember)
		text = text[end:]
	}
}

// wrapDue tells whether the next character starts a new line. x/vt knows, but has no way to ask.
func (g *grid) wrapDue() bool {
	return g.CursorPosition().X == g.Width()-1 && reflect.ValueOf(g.Emulator).Elem().FieldByName("atPhantom").Bool()
}

// lines copies the rows, without their trailing blanks.
func (g *grid) lines() []uv.Line {
	lines, row := make([]uv.Line, g.Height()), make(uv.Line, g.Width())
	for y := range lines {
		for x := range row {
			row[x] = *g.CellAt(x, y)
		}
		lines[y] = slices.Clone(trimmed(row))
	}
	return lines
}
