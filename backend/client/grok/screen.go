package grok

import (
	"strings"
	"time"

	"belay/backend/client"
	"belay/backend/screen"
)

// The columns of the box's frame or a dialog's bar, of the marker, and of the text.
const frameColumn, markerColumn, textColumn = 2, 4, 6

// ReadScreen implements client.Terminal. The cursor shows only while the box has the focus.
func (Client) ReadScreen(s screen.Snapshot) client.Prompt {
	if s.Modes.Drawing {
		return client.Prompt{Reason: client.ReasonUnknown}
	}
	if question, shown := dialog(s); shown {
		return client.Prompt{Reason: client.ReasonDialog, Question: question}
	}
	frame := func(y int) string { return s.Cell(frameColumn, y).Content }
	top, bottom := s.Cursor.Y, s.Cursor.Y
	for frame(top-1) == "│" {
		top--
	}
	for frame(bottom+1) == "│" {
		bottom++
	}
	marker := s.Cell(markerColumn, top).Content
	if !s.Cursor.Visible || frame(top-1) != "╭" || frame(top) != "│" || frame(bottom+1) != "╰" {
		return client.Prompt{Reason: client.ReasonUnknown}
	}
	prompt := client.Prompt{Reason: client.ReasonDraft, Working: working(s, top), Draft: draft(s, top, bottom)}
	switch {
	case marker == "!":
		prompt.Draft = "!" + prompt.Draft
	case marker != "❯" || prompt.Draft != "" || top != bottom || s.Cursor.X != textColumn:
	case prompt.Working:
		prompt.Reason = client.ReasonWorking
	default:
		prompt.Reason = client.ReasonEmpty
	}
	return prompt
}

// draft keeps the rows as they are wrapped, and leaves out a suggestion, which is italic.
func draft(s screen.Snapshot, top, bottom int) string {
	var rows []string
	for y := top; y <= bottom; y++ {
		var row strings.Builder
		for x := textColumn; x < s.Cols-frameColumn-1; x++ {
			if cell := s.Cell(x, y); !cell.Italic {
				row.WriteString(cell.Content)
			}
		}
		rows = append(rows, strings.TrimRight(row.String(), " "))
	}
	return strings.TrimRight(strings.Join(rows, "\n"), "\n")
}

// working looks for the button of the status line above the box, and for the hint under it, which a narrow window cuts.
func working(s screen.Snapshot, top int) bool {
	return strings.HasSuffix(s.Row(top-3), "[stop]") || strings.Contains(s.Row(len(strings.Split(s.Text(), "\n"))-1), "Ctrl+c:cancel")
}

// dialog finds the barred rows that take the place of the box, above the last row of hints, and returns the first.
func dialog(s screen.Snapshot) (first string, shown bool) {
	hints := strings.Count(s.Text(), "\n")
	for y := hints - 2; s.Cell(frameColumn, y).Content == "┃"; y-- {
		if text := strings.Trim(s.Row(y), " ┃█"); text != "" {
			first, shown = text, true
		}
	}
	return first, shown
}

// ReadFailure implements client.ScreenFailer, for a conversation whose transcript Belay cannot name.
func (c Client) ReadFailure(s screen.Snapshot, now time.Time) (client.Failure, bool) {
	// A question from the model can have any words, and keeps the turn's status line.
	if text, shown := dialog(s); shown && !s.Modes.Drawing && !strings.Contains(s.Text(), "[stop]") {
		if failure := c.ClassifyError(text, now); failure.Class == client.ClassWall {
			return failure, true
		}
	}
	return client.Failure{}, false
}
