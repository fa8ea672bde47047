//go:build !windows

package screen

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

// lines is the scrollback and the screen, with wrapped rows joined.
func (m *tmux) lines() string {
	lines := strings.Split(m.run("capture-pane", "-pJ", "-S", "-"), "\n")
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	return strings.TrimRight(strings.Join(lines, "\n"), "\n")
}

func plainOutput(random *rand.Rand) (output string) {
	parts := []string{
		"A", " WORD", "A LONGER LINE OF 123", "0123456789", "é─", "E\u0301", "日", "本語한🙂", "\r\n", "\r\n", "\r\n\r\n",
		"\x1b[31m", "\x1b[1;4m", "\x1b[m", "\x1b[44mBLUE\x1b[49m", "\x1b]8;;http://x\aLINK\x1b]8;;\a", "\r\x1b[K",
	}
	for range random.IntN(24) {
		output += parts[random.IntN(len(parts))]
	}
	return output
}

// endsAfterAGap tells whether a line's last row starts with a wide character that the row above had no room for.
// After a resize tmux 3.3 may take that row for a line of its own.
func endsAfterAGap(e *Emulator) bool {
	tall := New(e.cols, MaxRows)
	tall.Feed(e.history.appendTo(nil))
	for _, rows := range [][]gridRow{tall.grid.rows, e.grid.rows} {
		for y := 1; y < len(rows); y++ {
			if above := rows[y-1]; above.wrapped && len(above.row) < e.cols && !rows[y].wrapped {
				return true
			}
		}
	}
	return e.history.midLine() && e.grid.rows[0].width(0) == 2
}

func TestTmuxWrapsLinesAnewAlike(t *testing.T) {
	t.Parallel()
	m := startTmux(t)
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		size := func() (cols, rows int) { return 4 + random.IntN(21), 2 + random.IntN(7) }
		e := New(size())
		m.reset(e.Size())
		story := []any{m.size}
		for range 3 {
			output := plainOutput(random)
			e.Feed([]byte(output))
			if e.Resize(size()); endsAfterAGap(e) {
				break
			}
			m.feed(output)
			m.resize(e.Size())
			story = append(story, strconv.Quote(output), m.size)
			m.mustShow(t, e, fmt.Sprint(story))
		}
	}
}

func TestARedrawTellsTmuxWhichRowsAreOneLine(t *testing.T) {
	t.Parallel()
	m, e := startTmux(t), New(12, 6)
	const want = "a line that scrolls away\nshort\nwide ones: 日本語\nspaces at a   wrap\nthe last one wraps"
	e.Feed([]byte(strings.ReplaceAll(want, "\n", "\r\n")))
	m.reset(12, 6)
	if m.feed(string(e.Redraw(6))); m.lines() != want {
		t.Errorf("tmux has %q", m.lines())
	}
}

// This one has margins, the alternate screen, and rows below the cursor.
func TestTmuxResizesAlike(t *testing.T) {
	t.Parallel()
	m := startTmux(t)
	for _, start := range []string{"", "\x1b[2;3r", "under\x1b[?1049h"} {
		for _, row := range []int{1, 3, 6} {
			e := New(12, 6)
			m.reset(12, 6)
			for _, size := range [][2]int{{12, 4}, {20, 9}, {9, 2}} {
				output := fmt.Sprintf("%s\x1b[H1\r\n\x1b[31m2 日\r\n3\x1b[m\r\n4\r\n5\r\n6\x1b[%dHz\x1b[3J", start, row)
				e.Feed([]byte(output))
				m.feed(output)
				e.Resize(size[0], size[1])
				m.resize(size[0], size[1])
				e.Feed([]byte("x\n\n\ny"))
				m.feed("x\n\n\ny")
				m.mustShow(t, e, fmt.Sprintf("%q and a resize to %v", output, size))
			}
		}
	}
}
