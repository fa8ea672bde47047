//go:build !windows

package screen

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

type failer interface{ Fatalf(string, ...any) }

func (m *tmux) mustShow(t failer, e *Emulator, what string) {
	if got, want := pictureOfSnapshot(e.Snapshot()), m.picture(); !slices.Equal(got, want) {
		t.Fatalf("%s\nthe emulator has\n%s\ntmux has\n%s", what, got, want)
	}
}

func TestTmuxReadsTheCapturesAndTheirRedrawsAlike(t *testing.T) {
	t.Parallel()
	m := startTmux(t)
	for _, c := range captures(t) {
		e := New(c.cols, c.rows)
		e.Feed(c.output)
		m.reset(c.cols, c.rows)
		m.feed(string(c.output))
		m.mustShow(t, e, c.name)
		m.feed("\x1b[?1049l\x1bc$ belay attach\r\n" + string(e.Redraw(c.rows)))
		m.mustShow(t, e, "the redraw of "+c.name)
	}
}

// A session is all that a real client printed at 93x27: its start, a draft, a streamed reply in Japanese, and a menu.
func TestTmuxFollowsWholeSessionsAlike(t *testing.T) {
	t.Parallel()
	m := startTmux(t)
	for _, client := range []string{"claude", "codex", "gemini", "pi"} {
		output, err := os.ReadFile("testdata/sessions/" + client + ".ansi")
		if err != nil {
			t.Fatal(err)
		}
		e, shown := New(93, 27), 0
		m.reset(93, 27)
		for end := 1; end <= len(output); end++ {
			e.Feed(output[end-1 : end])
			if end == len(output) || end-shown > len(output)/12 && e.state.parser.state == inText {
				m.feed(string(output[shown:end]))
				m.mustShow(t, e, fmt.Sprint(client, " at byte ", end))
				shown = end
			}
		}
	}
}

func TestTmuxGivesSyllablesAsManyCells(t *testing.T) {
	t.Parallel()
	m, e := startTmux(t), New(30, 12)
	output := strings.ReplaceAll("नमस्ते हिन्दी বাংলা தமிழ் ทำงาน น้ำ မြန်မာ ﾊﾟｿｺﾝ مَرْحَبًا \u1112\u1161\u11ab ", " ", "\x1b[20Gx\r\n")
	e.Feed([]byte(output))
	m.reset(30, 12)
	m.feed(output)
	m.mustShow(t, e, output)
}

// A step is one piece of generated output. Its kind is the sequence without numbers, or a word.
type step struct {
	kind, output string
	count        int
}

func (s step) is(kinds ...string) bool { return slices.Contains(kinds, s.kind) }

var steps = rapid.Custom(func(t *rapid.T) step {
	oneOf := func(kind string, outputs ...string) step {
		return step{kind: kind, output: rapid.SampledFrom(outputs).Draw(t, kind)}
	}
	number := func() string {
		return rapid.SampledFrom([]string{"", "1", "2", "3", "4", "5", "7", "11", "0", "999"}).Draw(t, "number")
	}
	switch rapid.SampledFrom([]string{"text", "count", "text", "control", "pair", "wide", "style", "erase", "mode", "mark"}).Draw(t, "group") {
	case "text":
		return oneOf("text", "", "A", "WORD ", "lqkx", "A LONGER LINE OF 123", "é", "─│", "Ж❯", "ｶﾞ")
	case "wide":
		return oneOf("wide", "日", "本語", "한", "🙂", "✅")
	case "mark":
		return oneOf("mark", "E\u0301", "O\u0308\u0304", "か\u3099")
	case "control":
		s := oneOf("", "\r\n", "\n", "\r", "\b", "\t", "\v", "\x1b7", "\x1b8", "\x1b[s", "\x1b[u", "\x1bD", "\x1bE", "\x1bM", "\x1bH",
			"\x1b[g", "\x1b[3g", "\x1b(0", "\x1b(B", "\x1b)0", "\x0e", "\x0f", "\a", "\x1b]0;✳ title\a", "\x1b]8;;http://x\x1b\\",
			"\x1b]8;;\a", "\x1b_Gimage\x1b\\", "\x1bPq#0\x1b\\", "\x1b[1\x18", "\x1b[1\r;2H", "\x1b[>1u", "\x1b[2 q")
		return step{kind: s.output, output: s.output}
	case "count":
		final, n := oneOf("final", strings.Split("ABCDEFG`dZ@PXLMSTb", "")...).output, number()
		s := step{kind: final, output: "\x1b[" + n + final}
		_, _ = fmt.Sscan(n, &s.count)
		s.count = max(s.count, 1)
		return s
	case "pair":
		final := oneOf("final", "H", "r", "f").output
		return step{kind: final, output: "\x1b[" + number() + ";" + number() + final}
	case "erase":
		final := oneOf("final", "K", "J").output
		return step{kind: final, output: "\x1b[" + oneOf("part", "", "0", "1", "2").output + final}
	case "style":
		return step{kind: "m", output: "\x1b[" + oneOf("codes", "", "0", "1", "2", "3", "4", "7", "9;5", "22", "23;24", "27", "21", "4:3", "4:0",
			"31", "97", "44", "102", "39", "49", "38;5;200", "48;5;3;1", "38;2;1;2;3", "48:2::4:5:6", "38:2:7:8:9;3", "38:5:17", "58;5;1;2", "1;;3").output + "m"}
	default:
		mode := oneOf("mode", "?7", "?1049", "?25", "4", "?6", "?47", "?1047").output + oneOf("set", "h", "l").output
		return step{kind: mode, output: "\x1b[" + mode}
	}
})

// generate returns output on which the two should agree, and brings the model up to its end.
func generate(t *rapid.T, model *Emulator) string {
	var output strings.Builder
	for _, s := range slices.Concat(rapid.SliceOfN(rapid.SliceOf(steps), 8, 8).Draw(t, "steps")...) {
		if !slices.ContainsFunc(differences, func(d difference) bool { return d.arises != nil && d.arises(model, s) }) {
			model.Feed([]byte(s.output))
			output.WriteString(s.output)
		}
	}
	return output.String()
}

func TestTmuxReadsGeneratedOutputAlike(t *testing.T) {
	t.Parallel()
	m := startTmux(t)
	rapid.Check(t, func(t *rapid.T) {
		cols, rows := rapid.IntRange(6, 24).Draw(t, "cols"), rapid.IntRange(3, 8).Draw(t, "rows")
		model, e := New(cols, rows), New(cols, rows)
		before := generate(t, model)
		for piece := range slices.Chunk([]byte(before), rapid.IntRange(1, 9).Draw(t, "piece")) {
			e.Feed(piece)
		}
		m.reset(cols, rows)
		m.feed(before)
		m.mustShow(t, e, fmt.Sprintf("%dx%d after %q", cols, rows, before))

		// A viewer that joins now must go on to show the same, which takes every setting.
		redraw, after := e.Redraw(rows), generate(t, model)
		e.Feed([]byte(after))
		m.feed("\x1b[?1049l\x1bc" + string(redraw) + after)
		m.mustShow(t, e, fmt.Sprintf("%dx%d after %q, its redraw %q and %q", cols, rows, before, redraw, after))
	})
}

func TestARedrawFillsTmuxsScrollback(t *testing.T) {
	m, e := startTmux(t), New(20, 5)
	var want strings.Builder
	for i := range 300 {
		e.Feed(fmt.Appendf(nil, "\x1b[3%dmline %d 日\x1b[m\r\n", i%8, i))
		fmt.Fprintf(&want, "line %d 日\n", i)
	}
	m.reset(20, 5)
	m.feed("$ belay attach\r\n" + string(e.Redraw(5)))
	if got := m.run("capture-pane", "-p", "-S", "-"); got != "$ belay attach\n"+want.String()+"\n" {
		t.Errorf("tmux has %q", got)
	}
}
