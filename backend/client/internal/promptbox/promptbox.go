// Package promptbox reads the text box of a client whose rows start with a glyph and a space.
package promptbox

import (
	"regexp"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"

	"belay/backend/client"
	"belay/backend/screen"
)

// Indent is the column in which text starts.
const Indent = 2

// Box is the rows from Top to Bottom. Text wraps at Width cells.
type Box struct {
	Screen             screen.Snapshot
	Top, Bottom, Width int
	// BreaksAfter are the characters after which the client also wraps inside a word.
	BreaksAfter string
}

// Read judges the box. The cursor tells of a draft that is only white space.
func (b Box) Read(working bool) client.Prompt {
	prompt := client.Prompt{Reason: client.ReasonDraft, Working: working, Draft: b.draft()}
	if prompt.Draft == "" && b.Screen.Cursor.X == Indent && b.Screen.Cursor.Y == b.Top && (b.Top == b.Bottom || b.hinted()) {
		prompt.Reason = client.ReasonEmpty
		if working {
			prompt.Reason = client.ReasonWorking
		}
	}
	return prompt
}

func (b Box) hinted() bool { return b.Screen.Cell(Indent+1, b.Top).Dim }

func (b Box) draft() string {
	var rows []string
	for y := b.Top; y <= b.Bottom; y++ {
		rows = append(rows, b.typed(y))
	}
	return b.Unwrap(rows)
}

// Unwrap undoes wrapping. A row whose next word would have fitted on it was ended by the person.
func (b Box) Unwrap(rows []string) string {
	var draft strings.Builder
	previous := ""
	for i, row := range rows {
		word, _, _ := strings.Cut(row, " ")
		used, next := ansi.StringWidth(previous), ansi.StringWidth(word)
		lastWord := ansi.StringWidth(previous[strings.LastIndexByte(previous, ' ')+1:])
		switch {
		case i == 0:
		case used == 0 || next == 0 || used+1+next <= b.Width:
			draft.WriteByte('\n')
		case lastWord > 1 && strings.ContainsAny(previous[len(previous)-1:], b.BreaksAfter):
		case used < b.Width-1 || lastWord+next <= b.Width:
			draft.WriteByte(' ')
		}
		draft.WriteString(row)
		previous = row
	}
	return strings.TrimRight(draft.String(), "\n")
}

// typed leaves out hints, which are dim except for a drawn caret on their first character.
func (b Box) typed(y int) string {
	var row strings.Builder
	for x := Indent; x < Indent+b.Width; x++ {
		cell := b.Screen.Cell(x, y)
		if cell.Dim || cell.Inverse && b.Screen.Cell(x+max(1, ansi.StringWidth(cell.Content)), y).Dim {
			continue
		}
		row.WriteString(cell.Content)
	}
	return strings.TrimRight(row.String(), " ")
}

var question = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^.*?\pL.*?\?(?:\s|$)`) })

// Question is the topmost question in rows from to to, which hold a dialog.
func Question(s screen.Snapshot, from, to int) string {
	var paragraph []string
	for y := max(from, 0); y <= to; y++ {
		row := strings.Trim(s.Row(y), " │─╌▔")
		if row == "" {
			paragraph = nil
			continue
		}
		if paragraph = append(paragraph, row); question().MatchString(row) {
			// Only a row that starts in mid-sentence continues the one above.
			start := len(paragraph) - 1
			for start > 0 && paragraph[start][0] >= 'a' && paragraph[start][0] <= 'z' {
				start--
			}
			return strings.TrimSpace(question().FindString(strings.Join(paragraph[start:], " ")))
		}
	}
	return ""
}

// IsRule reports whether a row is a line from edge to edge.
func IsRule(s screen.Snapshot, y int) bool {
	return s.Cell(0, y).Content == "─" && s.Cell(s.Cols-1, y).Content == "─"
}
