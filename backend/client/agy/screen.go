package agy

import (
	"strings"

	"belay/backend/client"
	"belay/backend/client/internal/promptbox"
	"belay/backend/screen"
)

// The palette colours of the box's marker, and of hints. An earlier prompt has the same marker in another colour.
const (
	markerColor screen.Color = "12"
	hintColor   screen.Color = "8"
)

// ReadScreen implements client.Terminal. The box is the cursor's rows between two rules.
func (Client) ReadScreen(s screen.Snapshot) client.Prompt {
	if s.Modes.Drawing {
		return client.Prompt{Reason: client.ReasonUnknown}
	}
	var below strings.Builder
	for y := max(0, s.Cursor.Y-1); y < s.Rows; y++ {
		if y > s.Cursor.Y || !s.Cursor.Visible {
			below.WriteString(s.Row(y) + "\n")
		}
	}
	if strings.Contains(below.String(), "↑/↓ Navigate") {
		return client.Prompt{Reason: client.ReasonDialog, Question: question(s)}
	}
	working := strings.Contains(below.String(), "esc to cancel")
	top, bottom := s.Cursor.Y, s.Cursor.Y
	for top > 0 && s.Cell(0, top).Content == " " {
		top--
	}
	for bottom+1 < s.Rows && s.Cell(0, bottom+1).Content == " " {
		bottom++
	}
	marker := s.Cell(0, top)
	if !s.Cursor.Visible || marker.Content != ">" || marker.Fg != markerColor || !promptbox.IsRule(s, top-1) || !promptbox.IsRule(s, bottom+1) {
		if working || isStatusOverRule(s) {
			return client.Prompt{Reason: client.ReasonWorking, Working: true}
		}
		return client.Prompt{Reason: client.ReasonUnknown}
	}
	return promptbox.Box{Screen: dimHints(s, top), Top: top, Bottom: bottom, Width: s.Cols - promptbox.Indent}.Read(working)
}

// isStatusOverRule knows the moment when a turn starts: its status is being written over the box's lower rule.
func isStatusOverRule(s screen.Snapshot) bool {
	first, y := s.Cell(0, s.Cursor.Y), s.Cursor.Y
	return !s.Cursor.Visible && first.Fg == hintColor && first.Content != "─" && s.Cell(s.Cols-1, y).Content == "─"
}

// dimHints draws the hints of a row as other clients do.
func dimHints(s screen.Snapshot, y int) screen.Snapshot {
	s.Lines = append([][]screen.Span{}, s.Lines...)
	s.Lines[y] = append([]screen.Span{}, s.Lines[y]...)
	for i, span := range s.Lines[y] {
		s.Lines[y][i].Dim = span.Fg == hintColor
	}
	return s
}

func question(s screen.Snapshot) string {
	if s.Cursor.Visible { // a menu under the box
		return ""
	}
	top := s.Cursor.Y
	for top > 0 && s.Cell(0, top).Content != "─" {
		top--
	}
	return promptbox.Question(s, top, s.Cursor.Y)
}
