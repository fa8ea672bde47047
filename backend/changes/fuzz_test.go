package changes

import (
	"bufio"
	"strings"
	"testing"
	"unicode"

	"belay/backend/api/wire"
)

func FuzzGitsDiffs(f *testing.F) {
	f.Add(":100644 100755 a b R090\x00old\x00new\x00:000000 100644 0 c A\x00b\x001\t2\t\x00old\x00new\x00-\t-\tb\x00",
		"diff --git a/old b/new\n@@ -1 +1 @@\n-a\r\n+\x1b[2J\u202e\ndiff --git a/b b/b\nBinary files differ\n")
	f.Add(":100644 100644 a b M\x00a\x00", "@@ -1 +1 @@\n")
	f.Fuzz(func(t *testing.T, listing, patch string) {
		changed, err := parseFiles(strings.Split(listing, "\x00"))
		if err != nil {
			return
		}
		listed := make([]wire.DiffFile, len(changed))
		if err := readPatches(bufio.NewReaderSize(strings.NewReader(patch), 64), listed); err != nil {
			t.Fatal(err)
		}
		for _, file := range listed {
			active := strings.ContainsFunc(file.Patch, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' })
			if active || file.Patch != "" && !strings.HasPrefix(file.Patch, "@@") {
				t.Fatalf("%q is not an inert hunk", file.Patch)
			}
		}
	})
}
