package schedule

import (
	"strings"
	"testing"

	"belay/backend/clock"
)

func FuzzTasks(f *testing.F) {
	f.Add(good + "condition: /x/.test(output) && exitCode != 0\ntimeout: 5\n")
	f.Add(strings.Replace(good, "*/15 * * * *", "0 9 * jan 5-7,7", 1))
	f.Add(strings.Replace(good, "*/15 * * * *", "@every 90s", 1))
	f.Fuzz(func(t *testing.T, text string) {
		got := read(t, text)
		if got.Problem != "" && !strings.HasPrefix(got.Problem, got.File+":") {
			t.Fatalf("%q does not name its file", got.Problem)
		}
		if now := clock.Now(); got.Problem == "" && got.when != nil && !got.when.Next(now).After(now) {
			t.Fatalf("%q would run with no pause", got.Schedule)
		}
	})
}
