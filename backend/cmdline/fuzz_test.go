package cmdline

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"
)

func FuzzClip(f *testing.F) {
	f.Add(`say \"hi\" to 😀\\`, uint8(20))
	beforeQuote := regexp.MustCompile(`(\\*)("|$)`)
	f.Fuzz(func(t *testing.T, text string, room uint8) {
		start := Clip(text, int(room))
		quoted := `"` + strings.ReplaceAll(beforeQuote.ReplaceAllString(start, "$1$1$2"), `"`, `\"`) + `" `
		if units := len(utf16.Encode([]rune(quoted))); !strings.HasPrefix(text, start) || start != "" && units > int(room) {
			t.Fatalf("%q takes %d units of %d", start, units, room)
		}
	})
}

func FuzzShims(f *testing.F) {
	paths, _ := filepath.Glob("testdata/*.cmd")
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		if s, ok := parseShim(text); ok && strings.ContainsAny(s.target+strings.Join(s.flags, ""), "%\"\n") {
			t.Fatalf("%+v needs a shell", s)
		}
	})
}
