package gemini

import (
	"regexp"
	"strings"
	"sync"
	"time"

	"belay/backend/client"
	"belay/backend/client/internal/promptbox"
	"belay/backend/screen"
)

// indent is the column in which text starts, after " > ".
const indent = 3

var (
	timer      = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\(esc to cancel, \d`) })
	menuChoice = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^● +\d+\. `) })
	dialogKeys = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\b(?:esc|enter)\b.{0,12} to [a-z]+`) })
)

// ReadScreen implements client.Terminal. It starts from the cursor, which is hidden but at the insertion point.
func (Client) ReadScreen(s screen.Snapshot) client.Prompt {
	if s.Modes.Drawing {
		return client.Prompt{Reason: client.ReasonUnknown}
	}
	box, found := findBox(s)
	if !found {
		return readDialog(s)
	}
	return box.read()
}

// box is the rows from top to bottom, which may end in a row of padding.
type box struct {
	screen.Snapshot
	top, bottom int
}

func findBox(s screen.Snapshot) (box, bool) {
	b := box{s, s.Cursor.Y, s.Cursor.Y}
	for b.top > 0 && b.margin(b.top) == "   " {
		b.top--
	}
	for b.bottom+1 < s.Rows && b.margin(b.bottom+1) == "   " && s.Cell(1, b.bottom+1).Bg == s.Cell(1, b.top).Bg {
		b.bottom++
	}
	// With colours the box has a background, and without them a rule.
	framed := s.Cell(1, b.top).Bg != "" || s.Cell(1, b.top-1).Content == "─"
	margin := b.margin(b.top)
	return b, framed && s.Cursor.X >= indent && (margin == " > " || margin == " * " || margin == " ! ")
}

func (b box) margin(y int) string {
	return b.Cell(0, y).Content + b.Cell(1, y).Content + b.Cell(2, y).Content
}

func (b box) read() client.Prompt {
	var rows []string
	for y := b.top; y <= b.bottom; y++ {
		row := b.Row(y)
		rows = append(rows, row[min(indent, len(row)):])
	}
	status := b.status()
	prompt := client.Prompt{
		Reason: client.ReasonDraft, Draft: promptbox.Box{Width: b.Cols - 6}.Unwrap(rows), Level: levelShown(status),
		Working: timer().MatchString(status) || strings.IndexAny(b.Title, "✦⏲") == 0,
	}
	hint := ""
	if b.Cursor.X == indent && b.Cursor.Y == b.top && strings.HasPrefix(rows[0], "  ") {
		hint = strings.Join(strings.Fields(strings.Join(rows, "")), "")
	}
	switch shell := b.margin(b.top) == " ! "; {
	case strings.Contains(status, "Initializing"), strings.Contains(status, "Resuming session"), hint == "Press'i'forINSERTmode.":
		return client.Prompt{Reason: client.ReasonUnknown}
	case shell && hint != "":
		prompt.Draft = "!"
	case shell:
		prompt.Draft = "!" + prompt.Draft
	case hint == "Typeyourmessageor@path/to/file", hint == "Press'Esc'forNORMALmode.":
		prompt.Reason, prompt.Draft = client.ReasonEmpty, ""
		if prompt.Working {
			prompt.Reason = client.ReasonWorking
		}
	case b.hasMenu():
		prompt.Reason = client.ReasonDialog
	}
	return prompt
}

// status is the text of the rows that Gemini CLI keeps above the box. They start in column 1, and a reply in column 2.
func (b box) status() string {
	var rows []string
	for y := b.top - 1; y >= max(0, b.top-12); y-- {
		margin := b.margin(y)
		if strings.IndexAny(margin, "✦│╰✕ℹ") == 0 || margin == " > " {
			break
		}
		if margin[0] == ' ' && margin[1] != ' ' {
			rows = append(rows, b.Row(y))
		}
	}
	return strings.Join(rows, "\n")
}

func levelShown(status string) client.Level {
	for row := range strings.Lines(status) {
		switch row = strings.TrimSpace(row); {
		case strings.HasPrefix(row, "YOLO"):
			return client.LevelAuto
		case strings.HasPrefix(row, "auto-accept"):
			return client.LevelEdit
		case strings.HasPrefix(row, "plan "):
			return client.LevelReadOnly
		case strings.Contains(row, "to accept edits"):
			return client.LevelAsk
		}
	}
	return ""
}

// hasMenu finds completions by the background of the chosen one, or by more rows than a footer has.
func (b box) hasMenu() bool {
	const footerRows = 2
	rows := 0
	for y := b.bottom + 1; y < b.Rows; y++ {
		if strings.HasPrefix(b.Row(y), " workspace (") { // In a small terminal Gemini CLI leaves old footers below this one.
			return rows > 1
		}
		if cell := b.Cell(1, y); cell.Bg != "" && !strings.ContainsAny(cell.Content, " ▀") {
			return true
		}
		if strings.Trim(b.Row(y), " ─▀") != "" {
			rows++
		}
	}
	return rows > footerRows+1
}

// frame is the text inside the lowest frame, and the rows that it takes.
func frame(s screen.Snapshot) (rows []string, top, bottom int) {
	edge := func(y int) (string, string) {
		row := strings.TrimLeft(s.Row(y), " ")
		if len(row) < len("│") || len(s.Row(y))-len(row) > 1 { // A frame in a reply is indented further.
			return "", ""
		}
		return row[:len("│")], strings.Trim(row, " │")
	}
	for bottom = s.Rows - 1; bottom >= 0; bottom-- {
		if mark, _ := edge(bottom); mark == "╰" || mark == "│" {
			break
		} else if mark == "✦" {
			return nil, 0, 0
		}
	}
	for top = bottom; top > 0; top-- {
		if mark, _ := edge(top - 1); mark != "│" {
			break
		}
	}
	for y := top; y <= bottom && y >= 0; y++ {
		if mark, text := edge(y); mark == "│" {
			rows = append(rows, text)
		}
	}
	return rows, top, bottom
}

func readDialog(s screen.Snapshot) client.Prompt {
	rows, top, bottom := frame(s)
	for _, row := range rows {
		if menuChoice().MatchString(row) || dialogKeys().MatchString(row) {
			return client.Prompt{Reason: client.ReasonDialog, Question: promptbox.Question(s, top, bottom)}
		}
	}
	if strings.HasPrefix(s.Title, "✋") {
		return client.Prompt{Reason: client.ReasonDialog}
	}
	return client.Prompt{Reason: client.ReasonUnknown}
}

// ReadFailure implements client.ScreenFailer. The dialog takes the place of the box, begins with the failure and ends
// in a menu whose last choice is to stop. A dialog about a tool begins with the tool.
func (c Client) ReadFailure(s screen.Snapshot, now time.Time) (client.Failure, bool) {
	if _, prompting := findBox(s); prompting || s.Modes.Drawing {
		return client.Failure{}, false
	}
	rows, _, _ := frame(s)
	parts := failureDialog().FindStringSubmatch(unwrap(rows))
	if parts == nil {
		return client.Failure{}, false
	}
	message, _, _ := strings.Cut(parts[1], " /")
	return c.ClassifyError(message, now), true
}

var failureDialog = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^((?:Usage limit reached for|We are currently experiencing high) .*?) (?:● )?1\. .* \d\. Stop\b`)
})

// unwrap makes one line of a frame's rows. A model's id is broken where it does not fit.
func unwrap(rows []string) string {
	return strings.ReplaceAll(strings.Join(strings.Fields(strings.Join(rows, " ")), " "), "- ", "-")
}
