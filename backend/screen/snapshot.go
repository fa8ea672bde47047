// Package screen keeps the picture that a program has drawn in a terminal. It knows no client.
package screen

import (
	"slices"
	"strings"
)

// Snapshot is a screen at one moment. Columns and rows count from 0.
type Snapshot struct {
	Cols   int    `json:"cols"`
	Rows   int    `json:"rows"`
	Title  string `json:"title,omitempty"`
	Cursor Cursor `json:"cursor"`
	Modes  Modes  `json:"modes,omitzero"`
	// Signals holds the last payload of each OSC number that is not a title, a link or a query.
	Signals map[int]string `json:"signals,omitempty"`
	// Lines holds the rows from the top, without the plain blanks at the end of each and of the screen.
	Lines [][]Span `json:"lines"`
}

// Cursor is where the next character goes.
type Cursor struct {
	X       int  `json:"x"`
	Y       int  `json:"y"`
	Visible bool `json:"visible,omitempty"`
}

// Modes are the settings that tell what a program expects of its terminal.
type Modes struct {
	AltScreen      bool `json:"alt_screen,omitempty"`
	BracketedPaste bool `json:"bracketed_paste,omitempty"`
	Mouse          bool `json:"mouse,omitempty"`
	Focus          bool `json:"focus,omitempty"`
	// Drawing is set in the middle of a synchronised update, when the picture is incomplete.
	Drawing    bool `json:"drawing,omitempty"`
	KittyFlags int  `json:"kitty_flags,omitempty"`
}

// Color is "" for the default, a palette index such as "2", or "#rrggbb".
type Color string

// Style is the look of a cell.
type Style struct {
	Bold      bool  `json:"bold,omitempty"`
	Dim       bool  `json:"dim,omitempty"`
	Italic    bool  `json:"italic,omitempty"`
	Underline bool  `json:"underline,omitempty"`
	Inverse   bool  `json:"inverse,omitempty"`
	Fg        Color `json:"fg,omitempty"`
	Bg        Color `json:"bg,omitempty"`
}

// Span is a run of cells in one style: one cell for each rune, or else a single cluster that is Width cells wide.
type Span struct {
	Text  string `json:"text"`
	Width int    `json:"width,omitempty"`
	Style
}

// Cell is one position on the screen. Content is " " for a blank and "" for the second half of a wide character.
type Cell struct {
	Content string
	Style
}

// Cell returns the cell at column x of row y, and a blank for a position off the screen.
func (s Snapshot) Cell(x, y int) Cell {
	for _, span := range s.spans(y) {
		if span.Width > 0 {
			if x == 0 {
				return Cell{span.Text, span.Style}
			}
			if x > 0 && x < span.Width {
				return Cell{"", span.Style}
			}
			x -= span.Width
			continue
		}
		for _, r := range span.Text {
			if x == 0 {
				return Cell{string(r), span.Style}
			}
			x--
		}
	}
	return Cell{Content: " "}
}

// Row is the text of row y without trailing spaces.
func (s Snapshot) Row(y int) string {
	var row strings.Builder
	for _, span := range s.spans(y) {
		row.WriteString(span.Text)
	}
	return strings.TrimRight(row.String(), " ")
}

// Text is the rows joined by newlines, without the empty ones at the end.
func (s Snapshot) Text() string {
	rows := make([]string, len(s.Lines))
	for y := range rows {
		rows[y] = s.Row(y)
	}
	return strings.TrimRight(strings.Join(rows, "\n"), "\n")
}

// Matches tells whether two screens agree in size, in the cursor's position and in the rows from first to last.
func (s Snapshot) Matches(other Snapshot, first, last int) bool {
	for y := max(first, 0); y <= min(last, s.Rows-1); y++ {
		if !slices.Equal(s.spans(y), other.spans(y)) {
			return false
		}
	}
	return s.Cols == other.Cols && s.Rows == other.Rows && s.Cursor.X == other.Cursor.X && s.Cursor.Y == other.Cursor.Y
}

func (s Snapshot) spans(y int) []Span {
	if y < 0 || y >= len(s.Lines) {
		return nil
	}
	return s.Lines[y]
}
