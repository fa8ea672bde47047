package config_test

import (
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"belay/backend/config"
)

// Setting one key of a good file works and changes no other, or is refused and changes nothing.
func FuzzSettingsFiles(f *testing.F) {
	f.Add("\uFEFFport = 1\r\norder = ['claude/opus@below:80'] # mine\r\n[land]\r\ntest = '''a\nb'''", `make "all"`)
	f.Add("land = { push = true }\n[logins.'codex:work']\nreserve = 'off'\n", "make")
	f.Add("", "a\x7fb")
	f.Fuzz(func(t *testing.T, text, command string) {
		s := source(t, text)
		before, err := s.Load("", nil)
		if err != nil || !utf8.ValidString(command) {
			return
		}
		if err := s.Set(s.Home.Settings(), "land.test", command); err != nil {
			if saved, _ := os.ReadFile(s.Home.Settings()); string(saved) != text || !strings.Contains(text, "{") {
				t.Fatalf("%v, and the file is %q", err, saved)
			}
			return
		}
		after := load(t, s, "")
		if got := config.LandTest.In(after); got != strings.TrimSpace(command) {
			t.Fatalf("land.test is %q", got)
		}
		if config.Port.In(after) != config.Port.In(before) || !slices.Equal(config.Order.In(after), config.Order.In(before)) {
			t.Fatal("another setting changed")
		}
	})
}
