package tokens_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"belay/backend/api/wire"
	"belay/backend/history/stores"
	"belay/backend/home"
	"belay/backend/login"
	"belay/backend/store"
	"belay/backend/tokens"
	"belay/backend/watch"
)

// world is a user's folder, with the clients' homes in their usual places, and a count of it.
type world struct {
	*testing.T
	*tokens.Service
	dir    string
	env    []string
	writes int
}

func newWorld(t *testing.T) *world {
	t.Parallel()
	w := &world{T: t, dir: t.TempDir()}
	w.env = []string{"HOME=" + w.dir, "USERPROFILE=" + w.dir, "TZ=UTC"}
	db, err := store.Open(t.Context(), filepath.Join(w.dir, "db"))
	w.must(err)
	watcher, err := watch.Start(t.Context())
	w.must(err)
	w.Service = &tokens.Service{Home: home.Dir(w.dir), Stores: &stores.Service{DB: db, Logins: &login.Service{DB: db}, Files: watcher}}
	t.Cleanup(func() {
		w.Close()
		db.Close()
	})
	return w
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// restart forgets all that is not in the database.
func (w *world) restart() {
	w.Close()
	w.Service = &tokens.Service{Home: w.Home, Stores: w.Stores}
}

// write gives each file a later time than the last, which the file system's coarse clock would not.
func (w *world) write(name string, lines ...string) {
	w.Helper()
	path := filepath.Join(w.dir, name)
	w.must(os.MkdirAll(filepath.Dir(path), 0o700))
	w.must(os.WriteFile(path, []byte(strings.Join(lines, "")), 0o600))
	w.writes++
	at := time.Date(2026, 10, 1, 0, 0, w.writes, 0, time.UTC)
	w.must(os.Chtimes(path, at, at))
}

func (w *world) try(query wire.TokenQuery) (wire.TokenReport, error) {
	query.Caller = wire.Caller{Env: w.env, Dir: w.dir}
	return w.Report(w.Context(), query)
}

func (w *world) report(query wire.TokenQuery) wire.TokenReport {
	w.Helper()
	report, err := w.try(query)
	if err != nil || len(report.Problems) > 0 {
		w.Fatal(err, report.Problems)
	}
	return report
}

func (w *world) expect(when string, want wire.TokenCounts) {
	w.Helper()
	if got := w.report(wire.TokenQuery{}).Totals; got != want {
		w.Fatalf("%s, the totals are %+v and not %+v", when, got, want)
	}
}

// expectRows takes each row as key=output.
func (w *world) expectRows(query wire.TokenQuery, want string) {
	w.Helper()
	var got []string
	for _, row := range w.report(query).Rows {
		got = append(got, fmt.Sprint(wire.Or(row.Key, "none"), "=", row.Output))
	}
	if strings.Join(got, " ") != want {
		w.Errorf("%+v gives %q, and not %q", query, got, want)
	}
}

func uuid(n int) string { return fmt.Sprintf("01990000-0000-7000-8000-%012d", n) }

func claudeFile(n int) string { return ".claude/projects/shop/" + uuid(n) + ".jsonl" }

func codexFile(n int) string {
	return ".codex/sessions/2026/09/01/rollout-2026-09-01T10-00-00-" + uuid(n) + ".jsonl"
}

const morning = "2026-09-01T10:00:00Z"

func replyOf(id, model, at, usage string) string {
	return fmt.Sprintf(`{"type":"assistant","cwd":"/home/dev/shop","message":{"id":%q,"model":%q,"usage":{%s}},"timestamp":%q}`+"\n", id, model, usage, at)
}

func reply(id, at string, output int) string {
	return replyOf("msg_"+id, "claude-sonnet-4-6", at, fmt.Sprintf(`"output_tokens":%d`, output))
}

// header begins a rollout, which is a fork unless parent is 0.
func header(thread, parent int) string {
	fork := ""
	if parent != 0 {
		fork = fmt.Sprintf(`,"forked_from_id":%q`, uuid(parent))
	}
	return fmt.Sprintf(`{"timestamp":%q,"type":"session_meta","payload":{"id":%q,"cwd":"/home/dev/shop"%s}}`+"\n", morning, uuid(thread), fork)
}

func counted(total, last int) string {
	return fmt.Sprintf(`{"timestamp":%q,"type":"event_msg","payload":{"type":"token_count","info":{`+
		`"total_token_usage":{"output_tokens":%d},"last_token_usage":{"output_tokens":%d}}}}`+"\n", morning, total, last)
}

func output(n int) wire.TokenCounts { return wire.TokenCounts{Output: int64(n)} }
