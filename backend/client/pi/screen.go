package pi

import (
	"strconv"
	"strings"

	"belay/backend/client"
	"belay/backend/client/internal/promptbox"
	"belay/backend/screen"
)

// paddingSignal is the OSC number under which the extension states the box's padding, which looks like typed spaces.
const paddingSignal = 7314

// ReadScreen implements client.Terminal. The box is between the last two rules, and has a painted caret. Pi draws its
// pickers in the same place. It sets the title last, and what is typed before that may be lost.
func (Client) ReadScreen(s screen.Snapshot) client.Prompt {
	below := ruleAbove(s, s.Rows)
	above := ruleAbove(s, below)
	if s.Modes.Drawing || s.Title == "" || above < 0 || below-above < 2 {
		return client.Prompt{Reason: client.ReasonUnknown}
	}
	if isPicker(s, above, below) {
		return client.Prompt{Reason: client.ReasonDialog, Question: promptbox.Question(s, above, below)}
	}
	caretX, caretY, found := caret(s, above, below)
	if !found {
		return client.Prompt{Reason: client.ReasonUnknown}
	}
	padding, _ := strconv.Atoi(s.Signals[paddingSignal])
	prompt := client.Prompt{Reason: client.ReasonDraft, Working: working(s, above), Draft: draft(s, above, below, padding)}
	switch {
	case hasMenu(s, below):
		prompt.Reason = client.ReasonDialog
	case s.Cursor.X != caretX || s.Cursor.Y != caretY:
		return client.Prompt{Reason: client.ReasonUnknown} // Something else has the focus.
	case prompt.Draft != "" || below-above > 2 || caretX > padding:
	case prompt.Working:
		prompt.Reason = client.ReasonWorking
	default:
		prompt.Reason = client.ReasonEmpty
	}
	return prompt
}

// ruleAbove allows for a count of hidden rows in the line. It is -1 if there is none.
func ruleAbove(s screen.Snapshot, y int) int {
	for y--; y >= 0; y-- {
		if strings.HasPrefix(s.Row(y), "───") && s.Cell(s.Cols-1, y).Content == "─" {
			return y
		}
	}
	return -1
}

// isPicker knows a picker by its colours: what is typed in the box has no style.
func isPicker(s screen.Snapshot, above, below int) bool {
	for y := above + 1; y < below && y < len(s.Lines); y++ {
		for _, span := range s.Lines[y] {
			if strings.TrimSpace(span.Text) != "" && (span.Fg != "" || span.Bold || span.Dim) {
				return true
			}
		}
	}
	return false
}

func caret(s screen.Snapshot, above, below int) (x, y int, found bool) {
	for y := above + 1; y < below; y++ {
		for x := range s.Cols {
			if s.Cell(x, y).Inverse {
				return x, y, true
			}
		}
	}
	return 0, 0, false
}

func draft(s screen.Snapshot, above, below, padding int) string {
	var rows []string
	for y := above + 1; y < below; y++ {
		rows = append(rows, strings.TrimPrefix(s.Row(y), strings.Repeat(" ", min(max(padding, 0), s.Cols))))
	}
	text := promptbox.Box{Width: s.Cols - max(1, 2*padding) - 1}.Unwrap(rows) // A word takes its space along.
	if strings.Contains(s.Row(above), "↑") {
		return "…" + text
	}
	return text
}

// hasMenu finds the completions that open under the box.
func hasMenu(s screen.Snapshot, below int) bool {
	for y := below + 1; y < s.Rows; y++ {
		if strings.HasPrefix(strings.TrimLeft(s.Row(y), " "), "→ ") {
			return true
		}
	}
	return false
}

// working looks for the spinner of a turn, a retry or a compaction. It is coloured, unlike one in a reply's text, and
// an extension's widgets may stand between it and the box.
func working(s screen.Snapshot, above int) bool {
	for y := above - 1; y >= 0; y-- {
		if cell := s.Cell(1, y); strings.ContainsAny(cell.Content, "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏") && cell.Fg != "" && cell.Bg == "" &&
			s.Cell(3, y).Fg != cell.Fg {
			return true
		}
	}
	return false
}
