package screen

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestResizing(t *testing.T) {
	const full = "1\r\n2\r\n3\r\n4\r\n5\r\n"
	// The screen starts as 8 by 4. An X is printed afterwards, to show the cursor.
	for name, c := range map[string]struct {
		output     string
		cols, rows int
		scrolled   string
		want       string
	}{
		"narrower":                                {"\n\n\nabcdefg", 3, 4, "||", "\nabc\ndef\ngX"},
		"wider":                                   {"abcdefghij\r\nk", 12, 4, "", "abcdefghij\nkX"},
		"a full row is not a wrapped one":         {"abcdefgh\r\ni", 12, 4, "", "abcdefgh\niX"},
		"a wide character stays whole":            {"\n\n\n日本語", 3, 4, "||", "\n日\n本\n語X"},
		"the gap before a wide character closes":  {"abcdefg日", 12, 4, "", "abcdefg日X"},
		"spaces at a wrap are kept":               {"abcdef    g\r\n\n\n", 12, 4, "", "abcdef    g\n\n\nX"},
		"the cursor follows its character":        {"abcdefghij\x1b[1;7H", 4, 4, "abcd|", "efXh\nij"},
		"a wrap that is due is called off":        {"abcdefgh", 9, 4, "", "abcdefghX"},
		"a wrap falls due":                        {"\nabcd", 4, 4, "", "\nabcd\nX"},
		"without wrapping none falls due":         {"\x1b[?7labcd", 4, 4, "", "abcX"},
		"a cursor past the text keeps its column": {"a\x1b[4G", 6, 4, "", "a  X"},
		"a cursor past the edge stops there":      {"a\x1b[8G", 6, 4, "", "a    X"},
		"blank rows do not push the cursor out":   {"abcdefg\r", 3, 4, "", "Xbc\ndef\ng"},
		"text pushes it to the top":               {"abcdefg\r\nhijklmn\x1b[1;2H", 3, 4, "abcdef|", "X\nhij\nklm\nn"},
		"a coloured background takes no row":      {"\x1b[44ma\x1b[K\x1b[m\r\nb", 3, 4, "", "a\nbX"},
		"an erased end ends the line":             {"abcdefghij\x1b[1;4H\x1b[K", 12, 4, "", "abcX\nij"},
		"an erased row ends the line":             {"abcdefghij\r\x1b[K", 12, 4, "", "abcdefgh\nX"},
		"an inserted row ends the line":           {"abcdefghij\r\x1b[L", 12, 4, "", "abcdefgh\nX\nij"},
		"a deleted row ends the line":             {"abcdefghij\r\nk\x1b[2H\x1b[M\x1b[C", 12, 4, "", "abcdefgh\nkX"},
		"a line that is partly scrolled away":     {"abcdefghij\r\n\n\n", 12, 4, "", "abcdefghij\n\n\nX"},
		"taller":                                  {full, 8, 5, "1|", "2\n3\n4\n5\nX"},
		"what was cleared away stays away":        {full + "\x1b[H\x1b[J", 8, 6, "1|2|", "X"},
		"a hidden cursor alone changes nothing":   {"\x1b[?25l\nabcdef", 4, 4, "|", "abcd\nefX"},
		"a layout is cut":                         {"\x1b[?25labcdef\r\n>\r\nfooter\x1b[2;2H", 4, 4, "", "abcd\n>X\nfoot"},
		"the alternate screen is cut":             {"\x1b[?1049habcdefghij", 4, 4, "", "abcd\nijX"},
	} {
		e := New(8, 4)
		e.Feed([]byte(c.output))
		e.Resize(c.cols, c.rows)
		e.Feed([]byte("X"))
		if scrolled, got := strings.Join(append(scrollback(e), ""), "|"), e.Snapshot().Text(); scrolled != c.scrolled || got != c.want {
			t.Errorf("%s: got %q under %q, want %q under %q", name, got, scrolled, c.want, c.scrolled)
		}
	}
}

func TestTheMainScreenIsWrappedAnewBehindTheAlternateOne(t *testing.T) {
	e := New(8, 3)
	e.Feed([]byte("\n\nabcdefg\x1b[?1049h\x1b[2J"))
	e.Resize(4, 3)
	if e.Feed([]byte("\x1b[?1049lX")); e.Snapshot().Text() != "\nabcd\nefgX" {
		t.Errorf("got %q", e.Snapshot().Text())
	}
}

func TestAnEarlierProgramsScrollbackStaysOffTheScreen(t *testing.T) {
	e := New(8, 2)
	e.Feed([]byte("limit\r\n1\r\n2"))
	e.Forget()
	if e.Resize(8, 4); e.Snapshot().Text() != "1\n2" {
		t.Errorf("got %q", e.Snapshot().Text())
	}
}

func TestOtherWidthsAndBackChangeNothing(t *testing.T) {
	parts := rapid.SampledFrom([]string{
		"a", " word", "a longer line", "日", "e\u0301", "👩\u200d👧", "\r\n", "\r\n", "\x1b[1;32m", "\x1b[m", "\x1b]8;;http://x\a", "\x1b]8;;\a",
	})
	rapid.Check(t, func(t *rapid.T) {
		e := New(10, 5)
		e.Feed([]byte(strings.Join(rapid.SliceOfN(parts, 0, 60).Draw(t, "parts"), "") + "\r\n\n\n\n$ "))
		want, wantRedraw := e.Snapshot(), string(e.Redraw(5))
		for _, cols := range rapid.SliceOfN(rapid.IntRange(2, 10), 1, 3).Draw(t, "widths") {
			e.Resize(cols, 5)
		}
		e.Resize(10, 5)
		if got := e.Snapshot(); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v, want %+v", got, want)
		}
		if got, want := Replay(e.Redraw(5), 10, MaxRows).Text(), Replay([]byte(wantRedraw), 10, MaxRows).Text(); got != want {
			t.Fatalf("the redraw shows %q, want %q", got, want)
		}
	})
}

func TestRowsComeBackWithTheirOwnClustersAndLinks(t *testing.T) {
	e := New(10, 1)
	line := func(i int) string { return fmt.Sprintf("\x1b]8;;http://%02000d\a%c\u0301\x1b]8;;\a", i, '一'+i) }
	const count = 50
	for i := range count {
		e.Feed([]byte(line(i) + "\r\n"))
	}
	// The table must drop those, and be about to be swept again.
	for i := 0; e.texts.size < textBudget-10*maxLink || e.texts.ids[string(rune('一'+count-1))+"\u0301"] != 0; i++ {
		e.Feed([]byte(line(count+i) + "\r\x1b[K"))
	}
	e.Resize(10, count+1)
	repaint := string(e.Repaint())
	for i := range count {
		if !strings.Contains(repaint, line(i)) {
			t.Fatalf("row %d is lost", i)
		}
	}
}

func TestAnEndlessLineCostsAResizeLittle(t *testing.T) {
	e := New(100, 10)
	e.Feed([]byte(strings.Repeat("x", 100*historyLines)))
	if e.recall(&e.grid, 100, 10); len(e.grid.rows) > 21+maxRecalledLine/100 {
		t.Errorf("%d rows were read", len(e.grid.rows))
	}
}
