package keys

import (
	"bytes"
	"slices"
	"testing"
)

// FuzzKeys checks that input is neither lost, added nor reordered, however it is cut into reads.
func FuzzKeys(f *testing.F) {
	for _, inputs := range samples {
		for _, input := range inputs {
			f.Add([]byte("a"+input+input), uint8(4))
		}
	}
	f.Fuzz(func(t *testing.T, input []byte, step uint8) {
		var splitter Splitter
		var inParts, atOnce Progress
		var passed []byte
		for part := range slices.Chunk(input, int(step)+1) {
			for _, piece := range splitter.Split(bytes.Clone(part)) {
				if passed = append(passed, piece.Data...); len(piece.Data) == 0 {
					t.Fatal("a piece is empty")
				}
				First(piece.Data)
			}
			inParts.Feed(part)
		}
		if !bytes.Equal(slices.Concat(passed, splitter.held), input) || len(splitter.held) > 0 && splitter.held[0] != esc {
			t.Fatalf("%q was passed on and %q is held", passed, splitter.held)
		}
		if atOnce.Feed(input); inParts.InKey() != atOnce.InKey() || inParts.Pasting() != atOnce.Pasting() {
			t.Error("the progress depends on the cuts")
		}
		// No unfinished sequence may swallow a person's Enter and Ctrl+C. An old mouse report takes any three bytes.
		if splitter.Split([]byte("\r\r\r\x03")); splitter.held != nil {
			t.Errorf("%q is still held", splitter.held)
		}
	})
}
