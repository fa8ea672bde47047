package frontmatter

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzFrontMatter(f *testing.F) {
	f.Add("Review: fix #12", "---\ntools: [Read, 'Bash(git add:*)']\n---\nBody")
	f.Add("a\n---\nb: c", "")
	f.Add("a\x7fb\u0085c\ufffe", "")
	f.Fuzz(func(t *testing.T, value, body string) {
		fields, _ := Parse(body)
		for key := range fields {
			_, _ = fields.Text(key), fields.List(key)
		}
		if !utf8.ValidString(value) {
			return
		}
		fields, rest := Parse(Render("Generated", body, Field{"description", value}))
		if got := fields.Text("description"); got != strings.TrimSpace(value) || rest != strings.TrimSpace(body) {
			t.Fatalf("%q and %q come back as %q and %q", value, body, got, rest)
		}
	})
}
