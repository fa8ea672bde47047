package e2e

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"belay/backend/daemon"
	"belay/fixtures/releases"
	"belay/fixtures/rig"
)

// answersFile has, for each address that the release answered, the planted words that were in its answer.
const answersFile = "answers.json"

// openRelease starts today's daemon on a copy of a release's state folder.
func openRelease(t *testing.T, folder string) asker {
	r := rig.New(t)
	r.Must(os.CopyFS(string(r.State), os.DirFS(filepath.Join(folder, "state"))))
	for _, name := range []string{"CLAUDE", "CODEX", "GEMINI", "PI", "GROK"} { // Nothing here needs a client.
		r.Env = r.Env.With("BELAY_" + name + "_BIN=missing")
	}
	if up := r.Try("up"); up.Code != 0 || up.Stderr != "" {
		t.Fatalf("the daemon did not take the folder as it is: %+v", up)
	}
	r.Run("history", "refresh")
	return ownerOf(r)
}

func TestEveryReleaseIsReadWhole(t *testing.T) {
	if *releases.Refresh {
		t.Run("refresh", func(t *testing.T) { makeRelease(t, releases.Current(t)) })
	}
	t.Run("read", func(t *testing.T) {
		t.Parallel()
		releases.Each(t, readRelease)
	})
}

func readRelease(t *testing.T, folder string) {
	owner := openRelease(t, folder)
	r := owner.r
	var answers map[string][]string
	r.Must(json.Unmarshal(bytesOf(r, filepath.Join(folder, answersFile)), &answers))
	for target, words := range answers {
		status, answer := owner.ask(probe{method: http.MethodGet, target: target})
		if status != http.StatusOK {
			t.Errorf("%s answers %d %.300s", target, status, answer.Raw)
		}
		r.Contains(target, answer.Raw, words...)
	}
	r.Contains("a setting", r.Run("config", "get", "handoff.threshold_5h"), "77")
	r.Contains("the archive", r.Run("history", "show", archivedID), archivedWord)
	r.Contains("the token counts", r.Run("tokens", "--json", "--by", "model"), "archived-model", "4321")
	r.Run("run", "--detach", "--name", "newcomer", "--", "cat")
	r.Run("send", "newcomer", "Welcome")
	r.Run("down", "--all")
	r.Contains("doctor", diagnosis(r, "database")+diagnosis(r, "settings"), "ok: sound", "ok: valid")
	if log := string(bytesOf(r, r.State.DaemonLog())); strings.Contains(log, "database") || len(daemon.Databases(r.State).Main.SetAside()) > 0 {
		t.Errorf("the daemon had trouble with a database:\n%s", log)
	}
}
