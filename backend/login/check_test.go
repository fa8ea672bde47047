//go:build unix

package login_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"belay/backend/config"
	"belay/backend/environ"
	"belay/backend/event"
	"belay/backend/home"
	"belay/backend/login"
	"belay/backend/store"
)

// It is signed in while the file $HOME/signed-in exists, and notes each time that it is asked.
const countedClaude = `#!/bin/sh
echo asked >> "$HOME/log"
if [ -e "$HOME/signed-in" ]; then echo '{"loggedIn":true}'; else echo '{"loggedIn":false}'; fi
`

func TestAClientIsAskedOnlyWhenItMaySaySomethingNew(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir := t.TempDir()
	program, signedIn := filepath.Join(dir, "claude"), filepath.Join(dir, "signed-in")
	must(os.WriteFile(program, []byte(countedClaude), 0o700))
	db, err := store.Open(t.Context(), filepath.Join(dir, "belay.db"))
	must(err)
	defer db.Close()
	logins := &login.Service{Config: config.Source{Home: home.Dir(dir), Clients: login.ClientNames()}, DB: db, Events: event.New(db)}
	check := func(what string, maxAge time.Duration, ready bool, asked int, env ...string) {
		t.Helper()
		place, err := logins.PlaceOf("", environ.Env{"HOME=" + dir, "BELAY_CLAUDE_BIN=" + program}.With(env...))
		must(err)
		problem := logins.Check(t.Context(), "claude:default", place, maxAge).Problem
		log, _ := os.ReadFile(filepath.Join(dir, "log"))
		if times := strings.Count(string(log), "asked"); times != asked || ready != (problem == "") {
			t.Fatalf("%s: the client was asked %d times, not %d, and the problem is %q", what, times, asked, problem)
		}
	}
	check("signed out", login.Advisory, false, 1, "TAB=1")
	must(os.WriteFile(signedIn, nil, 0o600))
	check("after a check that failed", login.Advisory, true, 2, "TAB=2")
	check("in another tab", login.Advisory, true, 2, "TAB=3")
	check("with another variable", login.Advisory, true, 3, "TAB=3", "KEY=1")
	must(os.Remove(signedIn))
	check("at a wall, with no file to tell by", login.Unchanged, false, 4, "TAB=3", "KEY=1")
	check("once that has failed", login.Advisory, false, 5, "TAB=4", "KEY=1")

	const token = "CLAUDE_CODE_OAUTH_TOKEN=dummy"
	must(os.WriteFile(signedIn, nil, 0o600))
	check("with a token", login.Advisory, true, 6, token)
	check("at a wall, with nothing changed", login.Unchanged, true, 6, token)
	check("for a person who asks", login.Fresh, true, 7, token)
	check("at a wall, with another token", login.Unchanged, true, 8, token+"2")
	must(os.Remove(signedIn))
	must(os.WriteFile(filepath.Join(dir, ".claude.json"), []byte("{}"), 0o600))
	check("at a wall, after signing out", login.Unchanged, false, 9, token)
	check("at the next wall", login.Unchanged, false, 10, token)
}
