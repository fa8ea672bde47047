package screen

import (
	"bytes"
	"reflect"
	"slices"
	"testing"
	"unicode/utf8"
)

// FuzzEmulator reads a NUL and the two bytes after it as a resize.
func FuzzEmulator(f *testing.F) {
	for _, output := range []string{
		"plain\r\n\x1b[1;38;2;1;2;3;48:5:9;4:3mstyled\x1b[m\tend\b\x1b[2b\x1b[6n\x1b[?7$p",
		"日本語日本語\x1b[2G\x1b[@\x1b[P\x1b[X\x1b[1K\x00\x03\x02e\u0301⚠\ufe0f👩\u200d👩\u200d👧🇩🇪नमस्ते",
		"हिन्दी किताब น้ำ日ทำ\x1b[4hकिकि\x1b[?7lकि日",
		"\x1b[2;4r\x1b[?6h\x1b7\x1b[L\x1b[M\x1b[S\x1b[T\x1bM\x1b[?1049h\x00\x09\x01\x1b8\x1b[?1049l",
		"\x1b]8;id=1;http://x\x1b\\link\x1b]8;;\a\x1b]0;✳\a\x1b]9;4;1\a\x1b]11;?\a\x1bPq\x1b\\\x1b_G\x18",
		"\x1b[4h\x1b[?7l123456789⚠\ufe0f日\x1b)0\x0eq\x0f\x1bH\x1b[3g\x1b[Z\x1b[>1u\x1b[<u\x1bc\xf0\x9f\xe2\x82\x9b",
	} {
		f.Add([]byte(output), uint8(8), uint8(4), uint8(0))
	}
	f.Fuzz(func(t *testing.T, data []byte, cols, rows, piece uint8) {
		whole, pieces, tracker := New(int(cols), int(rows%32)), New(int(cols), int(rows%32)), new(Tracker)
		for len(data) > 0 {
			output, rest, _ := bytes.Cut(data, []byte{0})
			var replies []byte
			for each := range slices.Chunk(output, int(piece)+1) {
				replies = append(replies, pieces.Feed(each)...)
				tracker.Feed(each)
			}
			if want := whole.Feed(output); !bytes.Equal(replies, want) {
				t.Fatalf("in pieces the replies are %q, want %q", replies, want)
			}
			if data = rest[min(len(rest), 2):]; len(rest) >= 2 {
				whole.Resize(int(rest[0]), int(rest[1]%32))
				pieces.Resize(int(rest[0]), int(rest[1]%32))
			}
			checkGrid(t, whole)
		}
		s := whole.Snapshot()
		if got, want := pieces.Redraw(s.Rows), whole.Redraw(s.Rows); !bytes.Equal(got, want) || !reflect.DeepEqual(pieces.Snapshot(), s) {
			t.Fatalf("in pieces the screen is %q, want %q", got, want)
		}
		if !utf8.ValidString(s.Text() + s.Title) {
			t.Fatalf("the text is %q and the title %q", s.Text(), s.Title)
		}
		whole.Align(s.Rows)
		whole.Cover("", s.Cols)
		whole.Uncover(int(cols))
		if tracker.Feed(tracker.Undo()); len(tracker.Undo()) > 0 {
			t.Fatalf("still to undo: %q", tracker.Undo())
		}
	})
}

func checkGrid(t *testing.T, e *Emulator) {
	if at := e.grid.position; at.x < 0 || at.x > e.cols || at.y < 0 || at.y >= len(e.grid.rows) {
		t.Fatalf("the cursor is at %v", at)
	}
	for _, line := range slices.Concat(e.grid.rows, e.behind.rows) {
		if len(line.row) > e.cols {
			t.Fatalf("a row has %d cells of %d", len(line.row), e.cols)
		}
		for x, c := range line.row {
			if c.char == secondHalf && (x == 0 || line.row[x-1].char < utf8.RuneSelf) {
				t.Fatalf("half a character in %v", line)
			}
		}
	}
}
