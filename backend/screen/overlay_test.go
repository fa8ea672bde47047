package screen

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestACoverDisturbsNothing(t *testing.T) {
	parts := rapid.SliceOfN(rapid.SampledFrom([]string{
		"a", "q ", "123456789", "1234567890", "         ", "日", "\r\n", "\n\n\n", "\r", "\x1b[H", "\x1b[3;4H", "\x1b[K", "\x1bM",
		"\x1b[1;32m", "\x1b[44m", "\x1b[m", "\x1b[2;4r", "\x1b[r", "\x1b[L", "\x1b[?1049h", "\x1b[?1049l", "\x1b7", "\x1b8",
		"\x1b7\x1b[?6hin\r\nmargins\x1b8", "\x1b(0", "\x1b(B", "\x1b[?2026h", "\x1b[?2026l", "\x1b]8;;http://x\a", "\x1b]8;;\a",
		"\x1b[2;1Hab\x1b[4hc\x1b[4l", "\x1b[2;1Hx\x1b[2b",
	}), 0, 40)
	rapid.Check(t, func(t *rapid.T) {
		data := []byte(strings.Join(parts.Draw(t, "parts"), ""))
		e, viewer := New(10, 5), New(10, 5)
		for piece := range slices.Chunk(data, rapid.IntRange(1, 12).Draw(t, "size")) {
			e.Feed(piece)
			if viewer.Feed(piece); !e.Settled() {
				continue
			}
			viewer.Feed(e.Cover("quiet", 10))
			if s := viewer.Snapshot(); s.Row(0) != "quiet" || s.Cell(9, 0).Style != (Style{Inverse: true}) || s.Cursor != e.Snapshot().Cursor {
				t.Fatalf("covered, the viewer has %+v", s)
			}
			viewer.Feed(e.Uncover(10))
		}
		if got, want := viewer.Snapshot(), e.Snapshot(); !reflect.DeepEqual(got, want) {
			t.Fatalf("the viewer has %+v, want %+v", got, want)
		}
		if got, want := scrollback(viewer), scrollback(e); !slices.Equal(got, want) {
			t.Fatalf("the viewer's scrollback is %q, want %q", got, want)
		}
	})
}

func TestAlignScrollsAwayOnlyWhatIsAboveThePicture(t *testing.T) {
	e, viewer := New(10, 5), New(10, 5)
	e.Feed([]byte("one\r\ntwo"))
	viewer.Feed([]byte("$ ls\r\n$ belay\r\none\r\ntwo"))
	for range 2 {
		viewer.Feed(e.Align(5))
		if !reflect.DeepEqual(viewer.Snapshot(), e.Snapshot()) || !slices.Equal(scrollback(viewer), []string{"$ ls", "$ belay"}) {
			t.Fatalf("screen %q, scrollback %q", viewer.Snapshot().Text(), scrollback(viewer))
		}
	}
}
