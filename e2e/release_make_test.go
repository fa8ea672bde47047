package e2e

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"belay/backend/api/wire"
	"belay/backend/daemon"
	"belay/backend/store"
	"belay/fixtures/rig"
)

const (
	// nowhere stands for the folder in which a release's fixture was made.
	nowhere      = "/nonexistent"
	archivedID   = "claude:0c9d3f52-61b7-4a0e-8d24-5f1a7e3b9c60"
	archivedWord = "quokkaz"
)

var plantedWord = regexp.MustCompile(`quokka[a-z]|\b(boss|gadget|ottos|lander|lead|scout|olga|otto|gus|muse|phone)\b`)

// makeRelease uses every part of Belay once, and saves the state folder with no trace of this machine.
func makeRelease(t *testing.T, folder string) {
	r := rig.New(t)
	r.Env = r.Env.Without("BELAY_WORKTREE_AUTO")
	s := &sweep{planted: invitePeople(floor{yard{r}})}
	s.document = s.owner.get("/openapi.json")
	s.Write(filepath.Join(s.Home, "board.json"), `{"add": ["true"], "move": ["true"]}`)
	for key, value := range map[string]string{
		"history.archive": "true", "mailbox.retention_days": "3650", "handoff.threshold_5h": "77", "order": "claude,codex",
		"logins.claude:default.reserve": "10", "cards.mirror": filepath.Join(s.Home, "board.json"),
	} {
		s.Run("config", "set", key, value)
	}
	s.Run("login", "add", "codex", "work")
	s.plant()
	s.plantTheRest()
	reads, _ := s.probes(s.owners)
	s.Run("share", "off")
	s.Run("down") // The agents stay, so that the fixture has some that were running.
	state := filepath.Join(folder, "state")
	s.Must(os.RemoveAll(state))
	s.saveState(state)

	owner, answers := openRelease(t, folder), map[string][]string{}
	for _, p := range append(reads, get("/team/messages?a=boss&b=lead"), get("/team/messages?room=board")) {
		if p.method != http.MethodGet || p.stream || strings.Contains(p.target, "openapi") || !strings.HasPrefix(p.target, "/api/") {
			continue
		}
		for _, escape := range []func(string) string{url.QueryEscape, url.PathEscape} {
			p.target = strings.ReplaceAll(p.target, escape(filepath.Dir(s.Home)), escape(nowhere))
		}
		if status, answer := owner.ask(p); status == http.StatusOK {
			answers[p.target] = append([]string{}, slices.Compact(slices.Sorted(slices.Values(plantedWord.FindAllString(answer.Raw, -1))))...)
		} else {
			t.Logf("left out: %s answers %d %.150s", p.target, status, answer.Raw)
		}
	}
	encoded, _ := json.MarshalIndent(answers, "", " ")
	s.Must(os.WriteFile(filepath.Join(folder, answersFile), append(encoded, '\n'), 0o644))
	for path, content := range contentsOf(r, folder) {
		if trace := regexp.MustCompile(s.traces()).FindString(content); trace != "" {
			t.Errorf("%s has a trace of this machine: %q", path, trace)
		}
	}
}

// plantTheRest fills the tables that the sentinels leave empty.
func (w *planted) plantTheRest() {
	transcript := filepath.Join(w.Home, ".claude", "projects", "shop", strings.TrimPrefix(archivedID, "claude:")+".jsonl")
	now := time.Now().UTC()
	w.Write(transcript, encode(fields{
		"type": "user", "uuid": "u0", "timestamp": now, "cwd": nowhere, "message": fields{"role": "user", "content": "Count the " + archivedWord},
	})+"\n"+encode(fields{
		"type": "assistant", "uuid": "a1", "parentUuid": "u0", "requestId": "r1", "timestamp": now, "cwd": nowhere,
		"message": fields{
			"id": "m1", "role": "assistant", "model": "archived-model", "content": []fields{{"type": "text", "text": "Counted."}},
			"usage": fields{"input_tokens": 12, "output_tokens": 4321},
		},
	})+"\n")
	w.Run("tokens")
	w.Run("history", "refresh")
	w.Must(os.Remove(transcript))
	w.Run("history", "refresh")

	w.lead.call("save_checkpoint", fields{"expected_revision": 0, "content": w.text("a checkpoint")})
	w.outsider.must(http.MethodPost, "/team/report", wire.OutsideReport{Activity: "working", Model: "mock-model"})
	w.outsider.ask(probe{method: http.MethodPost, target: wire.Prefix + "/team/call/get_context", body: "{}", header: http.Header{wire.RuntimeHeader: {"first"}}})
	w.owner.must(http.MethodPost, "/memory/rooms/shop/apply", fields{
		"revision": w.owner.get("/memory/rooms/shop").Get("revision").Int(), "operations": []fields{{"op": "update", "entry": 2, "text": "In cents."}},
	})
	w.Run("land", "lander", "--test", "true")
	w.Run("repo", "stats")
	w.Write(filepath.Join(w.Home, ".claude", "CLAUDE.md"), "Prices are in cents.")
	w.Run("harness", "enable", "--yes", "--source", "claude")
}

// rareRows are those that take a browser, a turn of many minutes, a forked conversation or a crash to come about.
var rareRows = map[string]string{
	"belay.db": `INSERT INTO browsers VALUES (hex(randomblob(32)), 'olga', unixepoch() * 1000);
		INSERT INTO told_turns VALUES ('boss', unixepoch() * 1000);
		INSERT INTO memory_wipes VALUES (NULL);
		INSERT INTO resets (agent, leg, step, plan, contents, gate, error, at, step_at)
			VALUES ('boss', 1, 'done', '{"actor":"owner","cleared":true}', '{}', '', '', unixepoch() * 1000, unixepoch() * 1000)`,
	"tokens.db": `INSERT INTO forks VALUES ('codex:fork', 'codex:origin')`,
	// Only one conversation's copy is saved, since the others name the folder that they were made in.
	"history.db": `UPDATE conversations SET kept_to = 0, kept_bytes = 0 WHERE NOT gone`,
}

// saveState copies what cannot be made again, and checks that every table has a row.
func (w *planted) saveState(state string) {
	root := filepath.Dir(w.Home)
	scrub := [][2]string{{root, nowhere}, {strings.ToLower(root), nowhere}, {regexp.MustCompile(`[^a-zA-Z0-9]`).ReplaceAllString(root, "-"), "-nonexistent"}, {rig.Bin, nowhere}}
	w.Must(os.MkdirAll(state, 0o755))
	for _, d := range daemon.Databases(w.State).All() {
		target := filepath.Join(state, d.Name())
		w.Must(os.WriteFile(target, bytesOf(w.Rig, d.Path), 0o644))
		execute(w.Rig, target, "PRAGMA journal_mode = DELETE;"+rareRows[d.Name()])
		var statements strings.Builder
		for _, column := range w.textColumns(target) {
			for _, pair := range scrub {
				fmt.Fprintf(&statements, `UPDATE "%s" SET "%s" = replace("%[2]s", '%s', '%s') WHERE instr("%[2]s", '%[3]s');`, column.Owner, column.Name, pair[0], pair[1])
			}
		}
		execute(w.Rig, target, statements.String()+"PRAGMA page_size = 1024; VACUUM")
	}
	settings := bytes.ReplaceAll(bytesOf(w.Rig, w.State.Settings()), []byte(root), []byte(nowhere))
	w.Must(os.WriteFile(filepath.Join(state, "config.toml"), settings, 0o644))
	shelf := func(home string) string {
		return fmt.Sprintf("claude-%.4x", sha256.Sum256([]byte(filepath.Join(home, ".claude"))))
	}
	copyOf := filepath.Join("projects", "shop", strings.TrimPrefix(archivedID, "claude:")+".jsonl.gz")
	target := filepath.Join(state, "archive", shelf(strings.Replace(w.Home, root, nowhere, 1)), copyOf)
	w.Must(os.MkdirAll(filepath.Dir(target), 0o755))
	w.Must(os.WriteFile(target, bytesOf(w.Rig, w.State.File("archive", shelf(w.Home), copyOf)), 0o644))
}

type column struct{ Owner, Name string }

// textColumns also checks that no table is empty.
func (w *planted) textColumns(path string) []column {
	db := store.Peek(path)
	defer db.Close()
	const tables = `SELECT name FROM pragma_table_list WHERE schema = 'main' AND type IN ('table', 'virtual') AND name NOT LIKE 'sqlite%'`
	names, err := store.All[string](w.T.Context(), db, tables)
	w.Must(err)
	for _, name := range names {
		if _, found, err := store.One[int](w.T.Context(), db, `SELECT 1 FROM "`+name+`"`); !found {
			w.T.Errorf("the table %s of %s is empty (%v); use it in plantTheRest", name, filepath.Base(path), err)
		}
	}
	columns, err := store.All[column](w.T.Context(), db, `SELECT t.name AS owner, c.name FROM (`+tables+`) t, pragma_table_info(t.name) c WHERE c.type = 'TEXT'`)
	w.Must(err)
	return columns
}

func (w *planted) traces() string {
	checkout, err := filepath.Abs("..")
	w.Must(err)
	user, _ := os.UserHomeDir()
	traces := []string{checkout, user + "/", os.TempDir() + "/", strings.TrimPrefix(filepath.Base(filepath.Dir(w.Home)), "rig é ")}
	for i := range traces {
		traces[i] = regexp.QuoteMeta(traces[i])
	}
	return `(?s).{0,40}(` + strings.Join(traces, "|") + `).{0,40}`
}
