package screen

import (
	"maps"
	"sync"
)

// The largest screen. A larger size is cut down to it.
const (
	MaxCols = 1000
	MaxRows = 500
)

// Emulator is a terminal with no window. It is safe for concurrent use.
type Emulator struct {
	mu    sync.Mutex
	state Tracker

	cols    int
	grid    grid
	behind  grid // the main screen while the alternate one shows, and otherwise without rows
	history history
	texts   textTable

	savedAt     position
	tabs        tabStops
	link        textID
	last        rune // the last character printed, or 0 if the cursor has been moved since
	afterJoiner bool

	title   string
	signals map[int]string
	replies []byte
	scratch []byte
}

// Fit returns the nearest size that an emulator can have.
func Fit(cols, rows int) (int, int) { return min(max(cols, 2), MaxCols), min(max(rows, 1), MaxRows) }

// New returns a blank terminal.
func New(cols, rows int) *Emulator {
	cols, rows = Fit(cols, rows)
	return &Emulator{cols: cols, grid: grid{rows: make([]gridRow, rows)}}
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
	e.state.parser.feed(data, e)
	replies, e.replies = e.replies, nil
	return replies
}

// Size returns the columns and rows.
func (e *Emulator) Size() (cols, rows int) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.cols, len(e.grid.rows)
}

// Undo is Tracker.Undo for this terminal.
func (e *Emulator) Undo() []byte {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.state.Undo()
}

// Forget drops the title and the signals, and keeps the scrollback off the screen for good, so that those of one
// program are not taken for the next one's.
func (e *Emulator) Forget() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.title, e.signals = "", nil
	e.history.seal()
}

// Snapshot copies the screen.
func (e *Emulator) Snapshot() Snapshot {
	e.mu.Lock()
	defer e.mu.Unlock()
	at, state := e.cursor(), &e.state
	s := Snapshot{
		Cols: e.cols, Rows: len(e.grid.rows), Title: e.title, Signals: maps.Clone(e.signals),
		Cursor: Cursor{at.x, at.y, state.on(modeCursor)},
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
	for _, line := range e.grid.rows {
		s.Lines = append(s.Lines, e.spansOf(line.row))
	}
	for len(s.Lines) > 0 && len(s.Lines[len(s.Lines)-1]) == 0 {
		s.Lines = s.Lines[:len(s.Lines)-1]
	}
	return s
}
