package terminal

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
)

// Notice is a line that viewers see over the top row. It is no part of the screen.
type Notice struct {
	Text string
	// Until, if set, is counted down to.
	Until time.Time
	// ExitCode, if set, is what the holder closes with when its program exits or Ctrl+C comes between legs.
	ExitCode int
	// Quit makes Ctrl+C close the holder with ExitCode, until another key is typed.
	Quit bool
	// Lasts, if set, is how long a notice with no countdown is shown.
	Lasts time.Duration
}

// SetNotice shows a notice until the next one or the next leg. The zero Notice takes it off.
func (h Holder) SetNotice(ctx context.Context, notice Notice) error {
	return h.do(ctx, request{Op: opNotice, Notice: notice})
}

func (n Notice) set() bool { return n.Text != "" || !n.Until.IsZero() || n.ExitCode != 0 || n.Quit }

// line fits the notice into cols. The text gives way first, and the countdown last.
func (n Notice) line(now time.Time, quits bool, cols int) string {
	const separator = " · "
	var parts []string
	if !n.Until.IsZero() {
		parts = append(parts, "resumes "+countdown(n.Until.Sub(now)))
	}
	if quits {
		parts = append(parts, "Ctrl+C quits")
	}
	rest, room := strings.Join(parts, separator), cols
	if rest != "" {
		room -= ansi.StringWidth(separator + rest)
	}
	switch {
	case n.Text != "" && room > 1:
		return strings.Join(append([]string{ansi.Truncate(n.Text, room, "…")}, parts...), separator)
	case ansi.StringWidth(rest) <= cols:
		return rest
	case len(parts[0]) <= cols:
		return parts[0]
	}
	return ansi.Truncate(strings.TrimPrefix(parts[0], "resumes "), cols, "")
}

func countdown(left time.Duration) string {
	if left <= 0 {
		return "now"
	}
	switch seconds := int64((left-1)/time.Second) + 1; {
	case seconds < 60:
		return fmt.Sprintf("in %ds", seconds)
	case seconds < 3600:
		return fmt.Sprintf("in %dm %02ds", seconds/60, seconds%60)
	default:
		return fmt.Sprintf("in %dh %02dm %02ds", seconds/3600, seconds/60%60, seconds%60)
	}
}
