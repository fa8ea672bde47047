package claude

import (
	"regexp"
	"strings"
	"sync"

	"belay/backend/client"
	"belay/backend/client/internal/promptbox"
	"belay/backend/screen"
)

var (
	dialogKeys = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(?:esc|enter)(?:/\w+)?\s+to\s+(?:cancel|close|exit|go\s+back|confirm|select|continue|clear|use)`)
	})
	// spinner matches "✻ Hashing… (3s)" and a retry, and not "✻ Baked for 3s".
	spinner = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[·✢✳✶✻✽*] .*(?:…(?: \(.*)?$|[Rr]etrying in \d)`)
	})
)

// ReadScreen implements client.Terminal. It starts from the cursor, which is hidden but at the insertion point, and
// from column 0, which the text of a reply never reaches.
func (Client) ReadScreen(s screen.Snapshot) client.Prompt {
	if s.Modes.Drawing {
		return client.Prompt{Reason: client.ReasonUnknown}
	}
	top, bottom := s.Cursor.Y, s.Cursor.Y
	for top > 0 && s.Cell(0, top).Content == " " && !promptbox.IsRule(s, top-1) {
		top--
	}
	for bottom+1 < s.Rows && s.Cell(0, bottom+1).Content == " " {
		bottom++
	}
	glyph := s.Cell(0, top).Content + s.Cell(1, top).Content
	scrolled := glyph == "  " && strings.Contains(s.Row(top-1), "↑")
	shell := glyph == "!\u00a0"
	framed := promptbox.IsRule(s, top-1) && promptbox.IsRule(s, bottom+1) && s.Cursor.X >= promptbox.Indent
	if !framed || glyph != "❯\u00a0" && !shell && !scrolled {
		return readDialog(s)
	}

	box := promptbox.Box{Screen: s, Top: top, Bottom: bottom, Width: s.Cols - 4}
	prompt := box.Read(working(box))
	switch {
	case shell:
		prompt.Reason, prompt.Draft = client.ReasonDraft, "!"+prompt.Draft
	case scrolled:
		prompt.Reason, prompt.Draft = client.ReasonDraft, "…"+prompt.Draft
	}
	return prompt
}

// working needs several signs: a draft or a narrow window hides the footer's, and streamed text the spinner.
func working(box promptbox.Box) bool {
	s := box.Screen
	subagents := false
	for y := box.Bottom + 2; y < s.Rows; y++ {
		row := s.Row(y)
		if strings.Contains(row, " · esc to inter") || strings.HasPrefix(row, "  esc to interrupt") {
			return true
		}
		subagents = subagents || strings.HasPrefix(strings.TrimLeft(row, " ●⏺◯"), "main") && strings.ContainsAny(row, "●⏺◯")
	}
	y := box.Top - 2
	for y > 0 && s.Cell(0, y).Content == " " {
		y--
	}
	if spinner().MatchString(s.Row(y)) {
		return true
	}
	// The title also turns while only a subagent works, and then the glyph is not greyed.
	glyph := s.Cell(0, box.Top)
	return strings.IndexAny(s.Title, "◐◑◒◓") == 0 && (!subagents || glyph.Fg != "" || glyph.Dim)
}

func readDialog(s screen.Snapshot) client.Prompt {
	top := s.Cursor.Y
	for top > 0 && !promptbox.IsRule(s, top) && s.Cell(0, top).Content != "▔" {
		top--
	}
	var below strings.Builder
	for y := s.Cursor.Y; y < s.Rows; y++ {
		below.WriteString(s.Row(y) + "\n")
	}
	onMenu := strings.HasPrefix(strings.TrimLeft(s.Row(s.Cursor.Y), " │"), "❯ ")
	if !onMenu && s.Cell(0, top).Content != "▔" && !dialogKeys().MatchString(below.String()) {
		return client.Prompt{Reason: client.ReasonUnknown}
	}
	return client.Prompt{Reason: client.ReasonDialog, Question: promptbox.Question(s, top, s.Cursor.Y)}
}
