package argv

import (
	"slices"
	"strings"
	"testing"
)

func FuzzCommandLines(f *testing.F) {
	f.Add("-m opus --resume --dir a b -mx --model=y fix -- --this")
	f.Add("--model")
	grammar := Grammar{One: []string{"-m", "--model"}, Optional: []string{"--resume"}, Many: []string{"--dir"}}
	f.Fuzz(func(t *testing.T, text string) {
		words := strings.Split(text, " ")
		line := grammar.Parse(words)
		if got := line.Words(); !slices.Equal(got, words) && !slices.Equal(append(got, "--"), words) {
			t.Fatalf("%q is passed on as %q", words, got)
		}
		prompted := line.WithPrompt(0, text)
		if len(prompted.Operands()) != 1 || strings.IndexAny(strings.TrimSpace(prompted.Literal[0]), "-/!") == 0 {
			t.Fatalf("the prompt of %q is not one text", prompted.Words())
		}
	})
}
