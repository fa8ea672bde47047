package screen

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/clipperhouse/displaywidth"
	"github.com/clipperhouse/uax29/v2/graphemes"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	_ = flag.Set("rapid.checks", "300")
	os.Exit(m.Run())
}

func TestDrawing(t *testing.T) {
	for name, c := range map[string]struct{ output, want string }{
		"erase above stops at the cursor":              {"aaaa\r\nbbbb\r\ncccc\x1b[2;2H\x1b[1J", "\n  bb\ncccc"},
		"erasing scrollback keeps the rest":            {"keep\x1b[3J", "keep"},
		"restore cursor":                               {"ab\x1b[s\r\nxy\x1b[uc", "abc\nxy"},
		"a count of zero is one":                       {"a\x1b[0Cb", "a b"},
		"next line":                                    {"a\x1bEb", "a\nb"},
		"insert mode":                                  {"ac\b\x1b[4hb", "abc"},
		"repeat":                                       {"─\x1b[3b", "────"},
		"margins past the screen":                      {"\x1b[2;99r1\r\n2\r\n3\r\n4\r\n5", "1\n3\n4\n5"},
		"a huge count":                                 {"abc\r\x1b[999999999Xz", "z"},
		"wide characters wrap":                         {"日本語日本語", "日本語日\n本語"},
		"a wide character is not split":                {"a日本語日本", "a日本語\n日本"},
		"a wide character after a full line":           {"12345678日", "12345678\n日"},
		"broken UTF-8 swallows nothing":                {"a\xe2\x1b[1mb\x90c", "a\uFFFDb\uFFFDc"},
		"an image is not text":                         {"a\x1b_G" + strings.Repeat("A", 99999) + "\x1b\\b", "ab"},
		"the main screen comes back":                   {"main\x1b[?1049h\x1b[Halt\x1b[?1049l!", "main!"},
		"half of a wide character goes with the other": {"日本語\x1b[2Gab", " ab 語"},
		"erasing splits no wide character":             {"日本語\x1b[2G\x1b[2X", "    語"},
		"inserting splits no wide character":           {"日本語日\x1b[2G\x1b[@", "   本語"},
		"a title may hold the byte of ST":              {"\x1b]0;✳ x\ay", "y"},
		"line drawing":                                 {"\x1b(0q\x1b(Bq", "─q"},
	} {
		if got := Replay([]byte(c.output), 8, 4).Text(); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestCells(t *testing.T) {
	s := Replay([]byte("\x1b[1;31ma\x1b[0;2;3;48;2;1;2;3mb\x1b[0;7;38;5;200m日\x1b[me\u0301!"), 20, 2)
	inverse := Style{Inverse: true, Fg: "200"}
	for x, want := range []Cell{
		{"a", Style{Bold: true, Fg: "1"}}, {"b", Style{Dim: true, Italic: true, Bg: "#010203"}},
		{"日", inverse}, {"", inverse}, {"e\u0301", Style{}}, {"!", Style{}}, {" ", Style{}},
	} {
		if got := s.Cell(x, 0); got != want {
			t.Errorf("cell %d is %+v, want %+v", x, got, want)
		}
	}
	if s.Cell(-1, 0).Content != " " || s.Cell(0, 9).Content != " " || s.Row(-1) != "" {
		t.Error("a position off the screen is not blank")
	}
}

func TestClustersTakeOneCellHoweverTheyArrive(t *testing.T) {
	for cluster, width := range map[string]int{
		"e\u0301": 1, "⚠": 1, "⚠\ufe0f": 2, "1\ufe0f\u20e3": 2, "👍🏽": 2, "🇩🇪": 2, "👩\u200d👩\u200d👧": 2, "❤\ufe0f\u200d🔥": 2,
		"🏃\u200d♀\ufe0f": 2, "\u1112\u1161\u11ab": 2, "कु": 1, "a\u200b": 1,
	} {
		e := New(4, 3)
		for _, b := range []byte(cluster + cluster + "\r\n123" + cluster) {
			e.Feed([]byte{b})
		}
		s, last := e.Snapshot(), map[int][2]int{1: {3, 1}, 2: {0, 2}}[width]
		if s.Cell(0, 0).Content != cluster || s.Cell(width, 0).Content != cluster || s.Cell(last[0], last[1]).Content != cluster {
			t.Errorf("%q, of width %d: got %+v", cluster, width, s.Lines)
		}
	}
}

func TestTheShortWayAgreesWithUnicode(t *testing.T) {
	for r := rune(firstMark); r <= 0xffff; r++ {
		width, joins := displaywidth.Rune(r), graphemes.FromString("a"+string(r)).First() != "a"
		if simple(r) && (width != 1 || joins) {
			t.Errorf("%U has width %d, and joins: %t", r, width, joins)
		}
	}
}

func TestARedrawKeepsWhatASnapshotLeavesOut(t *testing.T) {
	const line = "\x1b[0;5;8;9;53;4:3;91;48;5;1;58;2;1;20;255ma\x1b[m\x1b]8;id=7;http://x/a;b\ab\x1b]8;;\a"
	e := New(10, 2)
	if e.Feed([]byte(line + "\r\n\n" + line)); strings.Count(string(e.Redraw(2)), line) != 2 {
		t.Errorf("the redraw is %q", e.Redraw(2))
	}
}

func TestTitleSignalsAndModes(t *testing.T) {
	s := Replay([]byte("\x1b]0;✳ a; b\a\x1b]9;old\a\x1b]9;new; one\x1b\\\x1b]9;?\a\x1b]52;c;c2VjcmV0\a"+
		"\x1b7\x1b[?25l\x1b8\x1b[?1049;2004;1002h\x1b[>1u\x1b[>7u\x1b[<u\x1b[=4;2u"), 20, 2)
	if s.Title != "✳ a; b" || !reflect.DeepEqual(s.Signals, map[int]string{9: "new; one"}) {
		t.Errorf("title %q, signals %v", s.Title, s.Signals)
	}
	if want := (Modes{AltScreen: true, BracketedPaste: true, Mouse: true, KittyFlags: 5}); s.Modes != want || s.Cursor.Visible {
		t.Errorf("modes %+v, cursor %+v", s.Modes, s.Cursor)
	}
}

func TestQueriesAreAnswered(t *testing.T) {
	got := New(20, 5).Feed([]byte("\r\nab\x1b[6n\x1b[>3u\x1b[?u\x1b]11;?\a\x1b[?2026$p\x1b[?77$p\x1b[c"))
	want := "\x1b[2;3R\x1b[?3u\x1b]11;rgb:0000/0000/0000\x1b\\\x1b[?2026;2$y\x1b[?77;0$y\x1b[?62;22c"
	if string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// capture is a real client's screen.
type capture struct {
	name       string
	output     []byte
	cols, rows int
	cursor     *[2]int
}

func captures(t testing.TB) (all []capture) {
	indexes, _ := filepath.Glob("../../fixtures/screens/*/index.json")
	if len(indexes) == 0 {
		t.Fatal("no captures")
	}
	for _, index := range indexes {
		var labels []struct {
			File   string
			Size   [2]int
			Cursor *[2]int
		}
		content, _ := os.ReadFile(index)
		if err := json.Unmarshal(content, &labels); err != nil {
			t.Fatal(err)
		}
		for _, label := range labels {
			path := filepath.Join(filepath.Dir(index), label.File)
			output, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			all = append(all, capture{path, output, cmp.Or(label.Size[0], 120), cmp.Or(label.Size[1], 40), label.Cursor})
		}
	}
	return all
}

func TestCapturedScreens(t *testing.T) {
	for _, c := range captures(t) {
		e := New(c.cols, c.rows)
		e.Feed(c.output)
		s := e.Snapshot()
		if at := c.cursor; at != nil && (s.Cursor.X != min(at[0], c.cols-1) || s.Cursor.Y != at[1]) {
			t.Errorf("%s: cursor %+v, want %v", c.name, s.Cursor, at)
		}
		var decoded Snapshot
		encoded, _ := json.Marshal(s)
		if err := json.Unmarshal(encoded, &decoded); err != nil || !reflect.DeepEqual(decoded, s) {
			t.Errorf("%s changes in JSON: %v", c.name, err)
		}
		s.Signals = nil // A redraw does not repeat them.
		if !reflect.DeepEqual(Replay(e.Redraw(c.rows), c.cols, c.rows), s) {
			t.Errorf("%s changes in a redraw", c.name)
		}
	}
}

func TestRedrawKeepsWhatWasThereAndBringsRecentScrollback(t *testing.T) {
	e := New(20, 5)
	for i := range historyLines + 100 {
		e.Feed(fmt.Appendf(nil, "line %d\r\n", i))
	}
	e.Feed([]byte("\x1b[?1049h" + strings.Repeat("full screen\r\n", 20)))
	tall := New(20, 9)
	tall.Feed(e.Redraw(9))
	if history := scrollback(tall); len(history) != historyLines || history[len(history)-1] != "line 1095" {
		t.Errorf("scrollback has %d lines and ends %q", len(history), history[len(history)-1])
	}
	if tall.Feed(tall.Undo()); tall.Snapshot().Row(0) != "line 1096" {
		t.Errorf("the main screen is %q", tall.Snapshot().Text())
	}

	shell := New(20, 5)
	shell.Feed([]byte("$ belay attach\r\n"))
	if shell.Feed(New(20, 5).Redraw(5)); !reflect.DeepEqual(scrollback(shell), []string{"$ belay attach"}) {
		t.Errorf("scrollback is %q", scrollback(shell))
	}
}

func TestShrinkingKeepsTheCursorsLine(t *testing.T) {
	e := New(10, 4)
	e.Feed([]byte("1\r\n2\r\n3\r\n4"))
	if e.Resize(10, 2); e.Snapshot().Text() != "3\n4" || len(scrollback(e)) != 2 {
		t.Errorf("screen %q, scrollback %q", e.Snapshot().Text(), scrollback(e))
	}
}

func TestUndoIsEmptyAfterATidyProgram(t *testing.T) {
	tracker := new(Tracker)
	tracker.Feed([]byte("\x1b[?1049h\x1b[>7u\x1b[?25l\x1b[?1000;2004h\x1b[>4;2m\x1b[2;5r\x1b[31m\x1b[5 q"))
	if want := "\x1b[<1u\x1b[?1049l\x1b7\x1b[r\x1b8\x1b[?25h\x1b[?1000l\x1b[?2004l\x1b[>4m\x1b[0 q\x1b[m"; string(tracker.Undo()) != want {
		t.Errorf("undo is %q", tracker.Undo())
	}
	if tracker.Feed(tracker.Undo()); len(tracker.Undo()) > 0 {
		t.Errorf("still to undo: %q", tracker.Undo())
	}
}

func TestUndoTurnsOffNothingThatIsUsuallyOn(t *testing.T) {
	tracker := new(Tracker)
	if tracker.Feed([]byte("\x1b[?2h\x1b[?7h\x1b[?8h\x1b[?25h")); len(tracker.Undo()) > 0 {
		t.Errorf("undo is %q", tracker.Undo())
	}
}

func TestARedrawEndsOnTheBetterEncodingOfTheMouse(t *testing.T) {
	e := New(10, 2)
	e.Feed([]byte("\x1b[?1000h\x1b[?1015h\x1b[?1006h"))
	if redraw := string(e.Redraw(2)); strings.LastIndex(redraw, "?1006h") < strings.LastIndex(redraw, "?1015h") {
		t.Errorf("the redraw is %q", redraw)
	}
}

var output = rapid.Custom(func(t *rapid.T) []byte {
	return []byte(strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{
		"a", "word ", "a longer line", "é", "\r\n", "\r\n", "\n\n\n", "\r", "\b", "\x1b[A", "\x1b[3;4H", "\x1b[K", "\x1b[J", "\x1b[1J",
		"\x1b[1;32m", "\x1b[44m", "\x1b[m", "\x1b[2;4r", "\x1b[r", "\x1b[L", "\x1b[2P", "\x1b[?1049h", "\x1b[?1049l",
		"\x1b[?25l", "\x1b[?2004h", "\x1b[>5u", "\x1b[<u", "\x1b]0;title\x1b\\",
		"日", "⚠\ufe0f", "👩\u200d👧", "\u0301", "\x1b[3b", "\x1b7", "\x1b8", "\x1b[?6h", "\x1b[?7l", "\x1b[?7h", "\x1b[4h", "\x1b[4l",
		"\x1b(0", "\x1b(B", "\t", "\x1bH", "\x1b[2\nC",
	}), 0, 60).Draw(t, "parts"), ""))
})

func TestAViewerCanJoinAtAnyByte(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		data := output.Draw(t, "output")
		cut := rapid.IntRange(0, len(data)).Draw(t, "cut")
		e, viewer := New(10, 5), New(10, 5)
		e.Feed(data[:cut])
		viewer.Feed(e.Redraw(5))
		e.Feed(data[cut:])
		viewer.Feed(data[cut:])
		if got, want := viewer.Snapshot(), e.Snapshot(); !reflect.DeepEqual(got, want) {
			t.Fatalf("the viewer has %+v, want %+v", got, want)
		}
	})
}

func TestPiecesDrawTheSameAsTheWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		data := output.Draw(t, "output")
		whole, pieces := New(10, 5), New(10, 5)
		whole.Feed(data)
		for i := range data {
			pieces.Feed(data[i : i+1])
		}
		if got, want := pieces.Redraw(5), whole.Redraw(5); string(got) != string(want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestAnyOutputCanBeUndone(t *testing.T) {
	junk := rapid.SliceOf(rapid.SampledFrom([]byte("\x1b\x1b\x1b[[[]P_?><=;:0123456789hlmrubHJLMSTZ@ $\a\n\t\xe6\x97\xa5\x9b")))
	rapid.Check(t, func(t *rapid.T) {
		e := New(10, 5)
		for range 3 {
			e.Feed(append(output.Draw(t, "output"), junk.Draw(t, "junk")...))
			e.Resize(rapid.IntRange(-1, 12).Draw(t, "cols"), rapid.IntRange(-1, 6).Draw(t, "rows"))
			e.Redraw(5)
		}
		e.Resize(10, 5)
		e.Feed(append(e.Undo(), "\x1b[H\x1b[2Jfine"...))
		if s := e.Snapshot(); s.Text() != "fine" || s.Modes != (Modes{}) || !s.Cursor.Visible {
			t.Fatalf("got %+v", s)
		}
	})
}

func scrollback(e *Emulator) []string {
	lines := strings.Split(string(e.history.appendTo(nil)), "\r\n")
	return lines[:len(lines)-1]
}
