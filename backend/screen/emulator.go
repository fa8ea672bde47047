package screen

import (
	"io"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/vt"
)

// Replay returns the screen after a terminal of the given size has been sent data.
func Replay(data []byte, cols, rows int) Snapshot {
	term := vt.NewEmulator(cols, rows)
	_ = term.InputPipe().(io.Closer).Close()
	s := Snapshot{Cols: cols, Rows: rows}
	for _, n := range []int{0, 2} {
		term.RegisterOscHandler(n, func(data []byte) bool {
			_, s.Title, _ = strings.Cut(string(data), ";")
			return true
		})
	}
	_, _ = term.Write(data)
	for y := range rows {
		line := make(uv.Line, cols)
		for x := range line {
			line[x] = *term.CellAt(x, y)
		}
		s.Lines = append(s.Lines, spansOf(line))
	}
	at := term.CursorPosition()
	s.Cursor = Cursor{at.X, at.Y, !term.CursorHidden()}
	s.Modes.AltScreen = term.IsAltScreen()
	return s
}
