//go:build !windows

package screen

import (
	"slices"
	"strconv"
	"strings"
	"testing"
)

// A difference is where the emulator leaves tmux 3.3 on purpose. Generated output keeps clear of each.
type difference struct {
	reason string
	output string // for a screen of 8 by 4
	want   string
	// arises tells whether a step would show the difference, in an emulator that has not read it yet.
	arises func(e *Emulator, s step) bool
}

func TestTheDifferencesFromTmux(t *testing.T) {
	m := startTmux(t)
	for _, d := range differences {
		s := Replay([]byte(d.output), 8, 4)
		if s.Text() != d.want {
			t.Errorf("%s: got %q, want %q", d.reason, s.Text(), d.want)
		}
		m.reset(8, 4)
		if m.feed(d.output); slices.Equal(m.picture(), pictureOfSnapshot(s)) {
			t.Logf("this tmux agrees: %s", d.reason)
		}
	}
}

var differences = []difference{
	{
		reason: "an emoji sequence is one wide character, as the clients' layout libraries count it",
		output: "👍🏽⚠️\x1b[5Gx", want: "👍🏽⚠️x",
	},
	{
		reason: "a row of Hindi or Thai wraps only when its syllables would not fit at one cell each, as some clients count them",
		output: "किस्तेทำ abcकिd", want: "किस्तेทำ abcकि\nd",
	},
	{
		reason: "broken UTF-8 shows as a replacement character, and is not dropped",
		output: "a\xe2\x82b", want: "a\uFFFDb",
	},
	{
		reason: "tmux lacks CHT, HPR and VPR",
		output: "\x1b[2aa\x1b[eb\x1b[Ic", want: "  a\n   b   c",
	},
	{
		reason: "a backspace does not go back over a wrap",
		output: "123456789\r\bx", want: "12345678\nx",
		arises: func(e *Emulator, s step) bool { return s.is("\b") && e.grid.x == 0 },
	},
	{
		reason: "a repeat takes any character, and wraps",
		output: "─\x1b[8b", want: "────────\n─",
		arises: func(_ *Emulator, s step) bool { return s.is("b") },
	},
	{
		reason: "a wide character that loses one half loses both",
		output: "日本\x1b[2G\x1b[P", want: " 本",
		arises: splitsAWideCharacter,
	},
	{
		reason: "lines are inserted and deleted only within the margins",
		output: "a\x1b[2;3r\x1b[L", want: "a",
		arises: func(e *Emulator, s step) bool {
			top, bottom := e.margins()
			return s.is("L", "M") && (e.grid.y < top || e.grid.y > bottom)
		},
	},
	{
		reason: "in origin mode the cursor stays within the margins",
		output: "\x1b[?6h\x1b[2;3rx", want: "\nx",
		arises: func(e *Emulator, s step) bool {
			return e.state.on(modeOrigin) && s.is("r", "?1049l") || e.state.saved.origin && s.is("\x1b8", "\x1b[u")
		},
	},
	{
		reason: "insert mode also inserts the character that wraps",
		output: "\nab\x1b[H\x1b[4h123456789", want: "12345678\n9ab",
		arises: func(e *Emulator, s step) bool {
			return e.state.insert && s.is("text", "wide", "mark") && e.grid.x+Replay([]byte(s.output), 99, 1).Cursor.X > e.cols
		},
	},
	{
		reason: "tmux leaves old text in the gap when it inserts more cells than it moves",
		output: "abcdefgh\r\x1b[6@", want: "      ab",
		arises: func(e *Emulator, s step) bool { return s.is("@") && 2*s.count > e.cols-e.grid.x },
	},
	{
		reason: "a cell holds more than tmux's 21 bytes, which is too few for some emoji",
		output: "a" + strings.Repeat("\u0301", 12), want: "a" + strings.Repeat("\u0301", 12),
		arises: func(e *Emulator, s step) bool { // Without wrapping, marks pile up at the edge.
			return s.is("mark") && !e.state.on(modeWrap) && e.grid.x+2 >= e.cols
		},
	},
	{
		reason: "the alignment test and the switch to 132 columns are for hardware, and are ignored",
		output: "a\x1b#8\x1b[?3hb", want: "ab",
	},
	{
		reason: "a bottom margin of 0 is the last row",
		output: "a\x1b[2;0rb", want: "b",
		arises: func(_ *Emulator, s step) bool { return strings.HasSuffix(s.output, ";0r") },
	},
	{
		reason: "with wrapping turned off after a full line, the next character replaces the last",
		output: "12345678\x1b[?7lx", want: "1234567x",
		arises: func(e *Emulator, s step) bool { return s.is("?7l") && e.grid.x == e.cols },
	},
	{
		reason: "leaving the alternate screen when it does not show moves nothing: a redraw could not pass that on",
		output: "\x1b[?1049h\x1b[?1049lab\x1b[?1049lc", want: "abc",
		arises: func(e *Emulator, s step) bool {
			return s.is("?1049l", "?47l", "?1047l") && s.kind[1:len(s.kind)-1] != strconv.Itoa(e.state.alt)
		},
	},
}

// splitsAWideCharacter finds out by making each wide character two narrow ones, and looking for one left alone.
func splitsAWideCharacter(e *Emulator, s step) bool {
	narrow := New(e.Size())
	narrow.state.settings, narrow.grid.position = e.state.settings, e.grid.position
	narrow.texts.texts = slices.Clone(e.texts.texts)
	for y, line := range e.grid.rows {
		cells := slices.Clone(line.row)
		narrow.grid.rows[y].row = cells
		for x := range cells {
			if cells[x].char == secondHalf {
				cells[x-1].char, cells[x].char = '<', '>'
			}
		}
	}
	narrow.Feed([]byte(s.output))
	return strings.ContainsAny(strings.ReplaceAll(narrow.Snapshot().Text(), "<>", ""), "<>")
}
