package screen

import (
	"fmt"
	"strings"
	"testing"
)

func TestAnEndlessSequenceIsCutAndSwallowsNothingAfterItsEnd(t *testing.T) {
	for _, c := range [][3]string{
		{"\x1b]9;", "x", "\a"}, {"\x1b]8;;", "x", "\a"}, {"\x1bP", "x", "\x1b\\"}, {"\x1b_", "é", "\x1b\\"},
		{"\x1b[", "1", "C"}, {"\x1b[", "1;", "m"}, {"\x1b[", " ", "q"}, {"\x1b", "(", "0"},
	} {
		e := New(10, 2)
		e.Feed([]byte("a" + c[0] + strings.Repeat(c[1], 20*maxSequence)))
		if kept := len(e.state.parser.sequence); kept > maxSequence {
			t.Errorf("%q: %d bytes are kept", c[0], kept)
		}
		e.Feed([]byte(c[2] + "q"))
		if s := e.Snapshot(); s.Text() != "aq" || s.Cell(1, 0).Bold || len(s.Signals[9]) > maxSequence || e.texts.size > 0 {
			t.Errorf("%q: got %+v", c[0], s)
		}
	}
}

func TestAPileOfMarksStaysInOneSmallCell(t *testing.T) {
	s := Replay([]byte("e"+strings.Repeat("\u0301", 5000)+"!"), 10, 2)
	if want := "e" + strings.Repeat("\u0301", 31); s.Cell(0, 0).Content != want || s.Cell(1, 0).Content != "!" {
		t.Errorf("got %+v", s)
	}
}

func TestHugeCountsStopAtTheEdge(t *testing.T) {
	for _, final := range "@ABCDEFGHILMPSTXZ`abdefr" {
		e := New(10, 4)
		e.Feed(fmt.Appendf(nil, "\n日x\x1b[%s;%[1]s%c", strings.Repeat("9", 30), final))
		if checkGrid(t, e); len(scrollback(e)) > MaxCols/10 {
			t.Errorf("%c scrolls by %d lines", final, len(scrollback(e)))
		}
	}
}

func TestOnlySoManySignalsAreKept(t *testing.T) {
	e := New(10, 2)
	for number := range 2 * maxSignals {
		e.Feed(fmt.Appendf(nil, "\x1b]%d;old\a\x1b]200;%[1]d\a", 200+number))
	}
	if signals := e.Snapshot().Signals; len(signals) != maxSignals || signals[200] != "327" {
		t.Errorf("got %v", signals)
	}
}

func TestColourfulScrollbackKeepsItsNewestWholeLines(t *testing.T) {
	e, line := New(MaxCols, 1), strings.Repeat("\x1b[38;2;100;100;100;48;2;200;200;200mx\x1b[mx", 490)
	for i := range 130 {
		e.Feed(fmt.Appendf(nil, "%d%s\r\n", i, line))
	}
	lines := scrollback(e)
	if size := len(e.history.recent()); size > historyBytes || size < historyBytes*9/10 || cap(e.history.text) > 2<<20 {
		t.Errorf("scrollback has %d bytes in %d", size, cap(e.history.text))
	}
	for i, kept := range lines {
		if !strings.HasPrefix(kept, fmt.Sprint(130-len(lines)+i, "\x1b")) || strings.Count(kept, "x") != 980 {
			t.Fatalf("line %d of %d is %.60q", i, len(lines), kept)
		}
	}
}

func TestLinksAndClustersOnTheScreenOutliveManyOthers(t *testing.T) {
	const kept = "\x1b]8;id=1;http://kept\ae\u0301\x1b]8;;\a"
	e := New(10, 2)
	e.Feed([]byte("\x1b]8;;http://gone\a\x1b]8;;\a" + kept + "\x1b[?1049h\x1b[Ho\u0308"))
	for i := range 1000 {
		e.Feed(fmt.Appendf(nil, "\x1b[2H\x1b]8;;http://%02000d\a%c\u0301", i, '一'+i))
	}
	if e.texts.size > textBudget+maxLink+textOverhead || e.Snapshot().Text() != "o\u0308\n"+string('一'+999)+"\u0301" {
		t.Errorf("%d bytes of texts for %q", e.texts.size, e.Snapshot().Text())
	}
	if !strings.Contains(string(e.Repaint()), kept) {
		t.Errorf("the repaint is %.200q", e.Repaint())
	}
}

func TestAScreenFullOfLinksKeepsItsText(t *testing.T) {
	e := New(100, 10)
	for i := range 1000 {
		e.Feed(fmt.Appendf(nil, "\x1b]8;;http://%02000d\ax", i))
	}
	repaint := e.Repaint()
	if e.texts.size > textBudget+maxLink+textOverhead || len(repaint) > 11*maxRowLinks {
		t.Errorf("%d bytes of texts, and a repaint of %d", e.texts.size, len(repaint))
	}
	if got := Replay(repaint, 100, 10).Text(); strings.Count(got, "x") != 1000 {
		t.Errorf("got %q", got)
	}
}
