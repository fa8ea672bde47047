package queue

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing"
)

func FuzzLeases(f *testing.F) {
	f.Add("src/**", `.\Src\*.go`, "src/a.go")
	f.Add("docs/", "d?cs/{a,b}.md", "docs/a.md")
	f.Add("a/../b/*", "b/[a-c]", "b/c")
	f.Fuzz(func(t *testing.T, a, b, file string) {
		leases, err := CleanLeases([]string{a, b})
		if err != nil {
			return
		}
		a, b = leases[0], leases[len(leases)-1]
		if slices.Contains(strings.Split(a, "/"), "..") || path.IsAbs(a) {
			t.Fatalf("%q leaves the repository", a)
		}
		held := newClaims()
		held.add(Card{ID: "1", Leases: []string{a}})
		if _, blocked := held.against(Card{Leases: []string{b}}); blocked != Overlap(a, b) || blocked != Overlap(b, a) {
			t.Fatalf("the queue and Overlap disagree on %q and %q", a, b)
		}
		if !fs.ValidPath(file) || file == "." {
			return
		}
		inA, _ := path.Match(a, file)
		if inB, _ := path.Match(b, file); inA && inB && !Overlap(a, b) {
			t.Fatalf("%q and %q both match %q", a, b, file)
		}
		if suggested := Suggest([]string{file}); len(suggested) != 1 || !Overlap(suggested[0], file) {
			t.Fatalf("%q does not cover %q", suggested, file)
		}
	})
}
