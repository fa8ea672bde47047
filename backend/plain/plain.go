// Package plain makes text from users and agents inert, and short enough to show.
package plain

import (
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Text drops escape sequences, control characters and direction overrides, and keeps line feeds and tabs.
func Text(text string) string {
	text = lineEnds.Replace(strings.ToValidUTF8(text, "\uFFFD"))
	return strings.Map(func(r rune) rune {
		overrides := r >= '\u202A' && r <= '\u202E' || r >= '\u2066' && r <= '\u2069'
		if overrides || unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, ansi.Strip(text))
}

// Line is Text on one line of at most limit characters.
func Line(text string, limit int) string {
	line := strings.Join(strings.Fields(Text(text)), " ")
	if utf8.RuneCountInString(line) > limit {
		return string([]rune(line)[:limit-1]) + "…"
	}
	return line
}

// Clip cuts the middle out of a text of more than limit bytes, and says so there.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	const markerRoom = 40
	keep := max(limit-markerRoom, 0)
	head, tail := text[:keep*2/3], text[len(text)-keep/3:]
	return fmt.Sprintf("%s\n[… %d bytes left out …]\n%s",
		strings.ToValidUTF8(head, ""), len(text)-len(head)-len(tail), strings.ToValidUTF8(tail, ""))
}

// Span is a length of time as people say it: "45s", "12m", "2h 05m", "3d 4h".
func Span(d time.Duration) string {
	minutes := int(d.Round(time.Minute).Minutes())
	switch {
	case d < time.Minute:
		return fmt.Sprintf("%ds", max(int(d.Seconds()), 0))
	case minutes < 60:
		return fmt.Sprintf("%dm", minutes)
	case minutes < 24*60:
		return fmt.Sprintf("%dh %02dm", minutes/60, minutes%60)
	}
	return fmt.Sprintf("%dd %dh", minutes/(24*60), minutes/60%24)
}

// Moment is an instant in now's zone, with as much of the date as is needed: "15:04", "Mon 15:04", "2 Jan 15:04".
func Moment(t, now time.Time) string {
	t = t.In(now.Location())
	switch {
	case t.Format(time.DateOnly) == now.Format(time.DateOnly):
		return t.Format("15:04")
	case t.After(now) && t.Sub(now) < 6*24*time.Hour:
		return t.Format("Mon 15:04")
	}
	return t.Format("2 Jan 15:04")
}
