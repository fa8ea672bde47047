package screen

import (
	"maps"
	"sync"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

// The largest screen. A larger size is cut down to it.
const (
	MaxCols = 1000
	MaxRows = 500
)

// Emulator is a terminal with no window. It is safe for concurrent use.
type Emulator struct {
	mu      sync.Mutex
	state   Tracker
	grid    grid
	behind  *mainScreen // set while the alternate screen shows
	saved   uv.Position
	title   string
	link    string // the sequence that last opened or closed a hyperlink
	signals map[int]string

	text    []byte // read but not yet drawn
	last    rune   // the last character printed, or 0 if the cursor has been moved since
	replies []byte
}

// mainScreen is what the alternate screen covers.
type mainScreen struct {
	lines  []uv.Line
	cursor uv.Position
}

// Fit returns the nearest size that an emulator can have.
func Fit(cols, rows int) (int, int) { return min(max(cols, 2), MaxCols), min(max(rows, 1), MaxRows) }

// New returns a blank terminal.
func New(cols, rows int) *Emulator {
	e := &Emulator{grid: newGrid(Fit(cols, rows))}
	e.state.handle(ansi.Handler{Print: e.print, Execute: e.control, HandleCsi: e.csi, HandleEsc: e.esc, HandleOsc: e.osc})
	return e
}

// Replay returns the screen after a terminal of the given size has been sent data.
func Replay(data []byte, cols, rows int) Snapshot {
	e := New(cols, rows)
	e.Feed(data)
	return e.Snapshot()
}

// Feed draws a program's output and returns the answers to the queries in it.
func (e *Emulator) Feed(data []byte) (replies []byte) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.state.Feed(data)
	e.flush()
	replies, e.replies = e.replies, nil
	return replies
}

// Size returns the columns and rows.
func (e *Emulator) Size() (cols, rows int) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.grid.Width(), e.grid.Height()
}

// Resize changes the size. Lines are cut, not wrapped anew, and the cursor's line stays on the screen.
func (e *Emulator) Resize(cols, rows int) {
	e.mu.Lock()
	defer e.mu.Unlock()
	cols, rows = Fit(cols, rows)
	e.state.top, e.state.bottom = 0, 0
	if at := e.grid.CursorPosition(); at.Y >= rows {
		e.grid.applyf("\x1b[r")
		e.grid.apply([]byte(ansi.ScrollUp(at.Y-rows+1)+ansi.CursorPosition(at.X+1, rows)), e.behind == nil)
	}
	if behind := e.behind; behind != nil && behind.cursor.Y >= rows {
		lost := behind.cursor.Y - rows + 1
		for _, line := range behind.lines[:lost] {
			e.grid.history = append(e.grid.history, string(render(nil, line)))
		}
		behind.lines, behind.cursor.Y = behind.lines[lost:], rows-1
	}
	e.grid.Resize(cols, rows)
}

// Undo is Tracker.Undo for this terminal.
func (e *Emulator) Undo() []byte {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.state.Undo()
}

// Forget drops the title and the signals, so that those of one program are not taken for the next one's.
func (e *Emulator) Forget() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.title, e.signals = "", nil
}

// Snapshot copies the screen.
func (e *Emulator) Snapshot() Snapshot {
	e.mu.Lock()
	defer e.mu.Unlock()
	at, state := e.grid.CursorPosition(), &e.state
	s := Snapshot{
		Cols: e.grid.Width(), Rows: e.grid.Height(), Title: e.title, Signals: maps.Clone(e.signals),
		Cursor: Cursor{at.X, at.Y, state.on(modeCursor)},
		Modes: Modes{
			AltScreen:      state.alt != 0,
			BracketedPaste: state.on(modePaste),
			Mouse:          state.on(9) || state.on(1000) || state.on(1002) || state.on(1003),
			Focus:          state.on(modeFocus),
			Drawing:        state.on(modeSynchronise),
			KittyFlags:     state.keys().flags,
		},
		Lines: [][]Span{},
	}
	for _, line := range e.grid.lines() {
		s.Lines = append(s.Lines, spansOf(line))
	}
	for len(s.Lines) > 0 && len(s.Lines[len(s.Lines)-1]) == 0 {
		s.Lines = s.Lines[:len(s.Lines)-1]
	}
	return s
}
