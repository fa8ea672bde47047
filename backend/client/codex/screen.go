package codex

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"belay/backend/client"
	"belay/backend/client/internal/promptbox"
	"belay/backend/screen"
)

// stateSignal is the OSC number under which Codex announces its state.
const stateSignal = 7501

var (
	dialogKeys = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(?:esc|enter|q) (?:to )?(?:close|cancel|back|go back|dismiss|confirm|select|continue|quit|submit)\b|reverse-i-search`)
	})
	statusRow = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:[•◦] )?\S.* \((?:\d+[hms] ?)+(?:•|\)|…)`)
	})
	spinner = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\x{2801}-\x{28ff}]`) })
)

// ReadScreen implements client.Terminal. It starts from the cursor, which is visible only where text can be typed,
// and from column 0, which the text of a reply never reaches.
func (Client) ReadScreen(s screen.Snapshot) client.Prompt {
	if s.Modes.Drawing {
		return client.Prompt{Reason: client.ReasonUnknown}
	}
	top := s.Cursor.Y
	for top > 0 && s.Cell(0, top).Content == " " {
		top--
	}
	glyph := s.Cell(0, top)
	isBox := slices.Contains([]string{"›", "»", "!"}, glyph.Content) && glyph.Bold && !glyph.Dim && !glyph.Inverse
	if !isBox || !s.Cursor.Visible || s.Cursor.X < promptbox.Indent || blocked(s) {
		return readDialog(s)
	}
	box := promptbox.Box{Screen: s, Top: top, Bottom: boxBottom(s, top), Width: s.Cols - 3, BreaksAfter: "/-"}
	if s.Cursor.Y > box.Bottom {
		return readDialog(s)
	}

	prompt := box.Read(working(s, top))
	if s.Cell(s.Cols-1, top).Content == "↑" {
		prompt.Reason, prompt.Draft = client.ReasonDraft, "…"+prompt.Draft
	}
	if glyph.Content == "!" {
		prompt.Reason, prompt.Draft = client.ReasonDraft, "!"+prompt.Draft
	}
	switch footer := rows(s, box.Bottom+1); {
	case popupAbove(s, top) || dialogKeys().MatchString(footer):
		prompt.Reason = client.ReasonDialog
	case prompt.Clear() && strings.TrimSpace(footer) == "? for shortcuts" && s.Signals[stateSignal] == "":
		prompt.Reason = client.ReasonUnknown // This box is drawn at start, and a dialog may yet replace it.
	case prompt.Clear() && strings.Contains(footer, "Vim: Normal"):
		prompt.Reason = client.ReasonUnknown // Keys would be commands.
	}
	return prompt
}

// boxBottom has no frame to go by. The box ends a blank row above the footer, and a tall one may leave no room for that.
func boxBottom(s screen.Snapshot, top int) int {
	bottom := len(s.Lines) - 1
	for bottom > top && s.Row(bottom) == "" {
		bottom--
	}
	if bottom <= s.Cursor.Y && !strings.Contains(s.Row(bottom), "reverse-i-search") {
		return s.Cursor.Y
	}
	for y := bottom; y > top; y-- {
		if s.Row(y) == "" {
			return y - 1
		}
	}
	return bottom
}

func blocked(s screen.Snapshot) bool {
	return strings.HasPrefix(s.Signals[stateSignal], "state=blocked") || strings.Contains(s.Title, "] Action Required")
}

// working needs several signs: streamed text hides the status row, and settings can change the title.
func working(s screen.Snapshot, top int) bool {
	if strings.HasPrefix(s.Signals[stateSignal], "state=working") || spinner().MatchString(s.Title) {
		return true
	}
	for y := top - 1; y >= 0; y-- {
		row := s.Row(y)
		if s.Cell(0, y).Content == " " || strings.HasPrefix(row, "• Queued ") || strings.HasPrefix(row, "• Messages to be ") {
			continue
		}
		// A reply can have the same words, but not their style.
		return statusRow().MatchString(row) && s.Cell(len([]rune(row[:strings.LastIndex(row, " (")]))+1, y).Dim
	}
	return false
}

// popupAbove finds the highlighted row of a list of commands or files.
func popupAbove(s screen.Snapshot, top int) bool {
	for y := top - 1; y >= 0; y-- {
		if cell := s.Cell(0, y); cell.Content == "›" {
			return cell.Inverse || cell.Bold && !cell.Dim
		}
	}
	return false
}

func readDialog(s screen.Snapshot) client.Prompt {
	choice := len(s.Lines) - 1
	for choice >= 0 && !isChoice(s, choice) {
		choice--
	}
	if choice < 0 && !blocked(s) && !dialogKeys().MatchString(rows(s, len(s.Lines)-3)) {
		return client.Prompt{Reason: client.ReasonUnknown}
	}
	// A dialog is indented, and parted by two blank rows from the conversation above.
	top := choice - 1
	for top > 0 && s.Cell(0, top-1).Content == " " && (top > choice-3 || s.Row(top-1) != "" || s.Row(top-2) != "") {
		top--
	}
	return client.Prompt{Reason: client.ReasonDialog, Question: promptbox.Question(s, top, choice-1)}
}

var choiceRow = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^ *[›>] \d+\. `) })

func isChoice(s screen.Snapshot, y int) bool {
	row := s.Row(y)
	glyph := s.Cell(len(row)-len(strings.TrimLeft(row, " ")), y)
	return glyph.Content == "›" && glyph.Inverse || choiceRow().MatchString(row) && !glyph.Dim
}

func rows(s screen.Snapshot, from int) string {
	var text strings.Builder
	for y := from; y < s.Rows; y++ {
		text.WriteString(s.Row(y) + "\n")
	}
	return text.String()
}
