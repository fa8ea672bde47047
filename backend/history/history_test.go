package history_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"belay/backend/api/wire"
	"belay/backend/attention"
	"belay/backend/config"
	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/files"
	"belay/backend/history"
	"belay/backend/history/stores"
	"belay/backend/home"
	"belay/backend/login"
	"belay/backend/store"
	"belay/backend/watch"
)

type world struct {
	*history.Service
	t    *testing.T
	user string
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newWorld(t *testing.T) world {
	t.Parallel()
	user := filepath.Join(must(filepath.EvalSymlinks(t.TempDir())), "zoë m")
	state := home.Dir(filepath.Join(user, ".belay"))
	w := world{t: t, user: user}
	w.ok(state.Create())
	db, source := must(store.Open(t.Context(), state.Database())), config.Source{Home: state}
	w.Service = &history.Service{
		Config: source, Attention: attention.List{DB: db, Events: event.New(db)},
		Stores: &stores.Service{DB: db, Logins: &login.Service{DB: db}, Files: must(watch.Start(t.Context()))},
		Agents: func(context.Context) ([]history.Worker, error) { return nil, nil },
	}
	w.ok(w.Open(t.Context()))
	served := make(chan struct{})
	go func() { w.Serve(t.Context()); close(served) }()
	t.Cleanup(func() { <-served; db.Close() })
	return w
}

func (w world) ok(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func uuid(n int) string { return fmt.Sprintf("%04d0000-0000-4000-8000-000000000000", n) }

func (w world) path(n int) string {
	return filepath.Join(w.user, ".claude", "projects", "p", uuid(n)+".jsonl")
}

// said is a record of Claude Code, a minute later for each step.
func said(role, text string, step int) string {
	return string(must(json.Marshal(map[string]any{
		"type": role, "cwd": "/code/Shop", "gitBranch": "feature/cart", "uuid": fmt.Sprint(role, step),
		"timestamp": time.Date(2026, 3, 1, 9, step, 0, 0, time.UTC),
		"message":   map[string]any{"role": role, "content": []any{map[string]any{"type": "text", "text": text}}},
	}))) + "\n"
}

func (w world) write(n int, records ...string) {
	w.ok(files.Replace(w.path(n), []byte(strings.Join(records, ""))))
}

// overwrite keeps the inode.
func (w world) overwrite(n, flag int, records ...string) {
	file := must(os.OpenFile(w.path(n), os.O_WRONLY|flag, 0))
	must(file.WriteString(strings.Join(records, "")))
	w.ok(file.Close())
	later := must(os.Stat(w.path(n))).ModTime().Add(time.Second) // File times are coarser than this test is quick.
	w.ok(os.Chtimes(w.path(n), later, later))
}

func (w world) set(settings string) { w.ok(files.Replace(w.Config.Home.Settings(), []byte(settings))) }

func (w world) list(query wire.HistoryQuery) []wire.Conversation {
	w.t.Helper()
	w.ok(w.Refresh(w.t.Context(), wire.HistoryRefresh{Caller: wire.Caller{Env: []string{"HOME=" + w.user, "USERPROFILE=" + w.user}}, Text: true}))
	rows, err := w.List(w.t.Context(), query)
	w.ok(err)
	return rows
}

func (w world) lists(query wire.HistoryQuery, want ...int) {
	w.t.Helper()
	var got []int
	for _, c := range w.list(query) {
		var n int
		must(fmt.Sscanf(c.ID, "claude:%4d", &n))
		got = append(got, n)
	}
	if !slices.Equal(got, want) {
		w.t.Errorf("%+v lists %v, want %v", query, got, want)
	}
}

func (w world) finds(search string, want ...int) {
	w.t.Helper()
	w.lists(wire.HistoryQuery{Search: search}, want...)
}

// stored reports whether any file of Belay's has a text.
func (w world) stored(text string) bool {
	return slices.ContainsFunc(must(filepath.Glob(w.Config.Home.File("*.db*"))), func(path string) bool {
		return strings.Contains(string(must(os.ReadFile(path))), text)
	})
}

func TestSearchTakesTheQueryAsText(t *testing.T) {
	w := newWorld(t)
	w.write(1, said("user", "Fix the drainer", 1), said("assistant", "The café uses foo.bar(x) NOT \"near\" here. 数据库连接失败", 2))
	w.write(2, said("user", "Plan the release", 3), said("assistant", strings.Repeat("filler ", 2000)+"then drain it: needle10", 4), said("user", "zebra needle1", 5))
	for search, want := range map[string][]int{
		"DRAINER": {1}, "cafe": {1}, "foo.bar(x)": {1}, `NOT "near`: {1}, "连接": {1}, "连败": nil, "release zebra filler": {2},
		"zeb": {2}, "drainer OR zebra": nil, "text:zebra": nil, "zebra -release": {2}, `"`: nil, "*": nil, "%": nil, "zebra &": {2},
		"NEAR(a b": nil, "a\x00'; DROP TABLE said": nil, "feature/cart": {2, 1}, "shop": {2, 1}, uuid(1)[:9]: {1}, "  ": {2, 1},
	} {
		w.finds(search, want...)
	}
	snippet := w.list(wire.HistoryQuery{Search: "uses foo"})[0].Snippet
	if len(snippet) != 3 || snippet[1] != (wire.Fragment{Text: "uses foo", Match: true}) || !strings.HasSuffix(snippet[2].Text, "数据库连接失败") {
		t.Errorf("the snippet is %+v", snippet)
	}
}

func TestTheIndexFollowsAFile(t *testing.T) {
	w := newWorld(t)
	padding := said("assistant", strings.Repeat("pad ", 40_000), 2)
	w.write(1, said("user", "Start", 1), padding, said("assistant", "apple", 3), padding)
	w.finds("apple", 1)

	torn := said("assistant", "banana", 4)
	w.overwrite(1, os.O_APPEND, torn[:40])
	w.finds("banana")
	w.overwrite(1, os.O_APPEND, torn[40:], `{"type":"custom-title","customTitle":"Named"}`+"\n", padding)
	w.finds("apple banana named", 1)

	whole := string(must(os.ReadFile(w.path(1))))
	w.overwrite(1, 0, strings.Replace(whole, "apple", "lemon", 1)) // The same size, and the same at both ends.
	w.finds("apple")
	w.finds("lemon", 1)
	w.overwrite(1, os.O_TRUNC, said("user", "Other", 1), padding, padding, padding, padding, said("user", "mango", 9))
	w.finds("lemon")
	if got := w.list(wire.HistoryQuery{Search: "mango"}); len(got) != 1 || *got[0].Title != "Other" || got[0].UpdatedAt.Minute() != 9 {
		t.Errorf("after a rewrite it lists %+v", got)
	}
	w.ok(os.Remove(w.path(1)))
	w.finds("")
}

func TestTheIndexKeepsItselfCurrent(t *testing.T) {
	w := newWorld(t)
	w.write(1, said("user", "one", 1))
	w.finds("one", 1)
	w.ok(files.Replace(filepath.Join(w.user, ".claude", "projects", "new", uuid(2)+".jsonl"), []byte(said("user", "two", 2)+said("assistant", "kiwi", 3))))
	for deadline := time.Now().Add(time.Minute); len(must(w.List(t.Context(), wire.HistoryQuery{Search: "kiwi"}))) == 0; time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("a new conversation was never indexed")
		}
	}
}

func TestOddFilesAreReadAndSpoilNoOther(t *testing.T) {
	w := newWorld(t)
	clean := func(n int) string { return said("user", "title", n) + said("assistant", fmt.Sprint("word", n), n) }
	huge := strings.Replace(said("user", "@", 1), "@", "first "+strings.Repeat("x", 50<<20)+" last", 1)
	w.write(1, huge, clean(1))
	w.write(2, "\xff\xfe{\n", strings.Replace(clean(2), "word2", "\xc3( word2", 1))
	w.write(3, clean(3), `{"type":"user","mess`)
	w.write(4, "\uFEFF", clean(4))
	w.write(5, strings.ReplaceAll(clean(5), "\n", "\r\n\r\n"))
	w.write(6, strings.TrimSpace(clean(6)))
	w.write(7)
	w.ok(os.Symlink(w.path(6), w.path(8)))
	for n := 1; n <= 6; n++ {
		if got := w.list(wire.HistoryQuery{Search: fmt.Sprint("word", n)}); len(got) != 1 || got[0].Title == nil || *got[0].Dir != "/code/Shop" {
			t.Errorf("conversation %d lists as %+v", n, got)
		}
	}
	w.finds("first last", 1)
	w.finds("", 7, 6, 5, 4, 3, 2, 1)
}

func TestSecretsAndTextThatIsSwitchedOffAreNotStored(t *testing.T) {
	w := newWorld(t)
	token := "ghp" + "_Zq8vN3xT1bK7mW4yR9cJ2hF6aB3dE5gH7jK9"
	w.write(1, said("user", strings.Repeat("a ", 90)+token, 1), said("assistant", "Pushed with "+token+" to quince", 2))
	w.finds("quince", 1)
	if w.finds(token); !w.stored("quince") || w.stored(token[:12]) || w.stored(strings.ToLower(token[4:12])) {
		t.Error("the index must have the text, and not the secret")
	}
	w.set("[history]\nfull_text = false\n")
	if w.finds("quince"); w.stored("quince") {
		t.Error("the text is still on disk")
	}
	w.finds("cart", 1)
	w.set("")
	w.finds("quince", 1)
}

func TestTheArchiveOutlivesACleanUp(t *testing.T) {
	w := newWorld(t)
	w.set("[history]\narchive = true\n")
	first, second := said("user", "Keep me", 1), said("assistant", "papaya", 2)
	w.write(1, first)
	w.finds("keep", 1)
	w.overwrite(1, os.O_APPEND, second)
	w.finds("papaya", 1)
	if err := w.Forget(t.Context(), "0001"); fault.KindOf(err) != fault.Refused {
		t.Errorf("forgetting what the client still has: %v", err)
	}
	w.ok(os.RemoveAll(filepath.Join(w.user, ".claude")))
	w.ok(w.Refresh(t.Context(), wire.HistoryRefresh{Caller: wire.Caller{Env: []string{"A=b"}}, Full: true}))
	if got := w.list(wire.HistoryQuery{Search: "papaya"}); len(got) != 1 || !got[0].Archived {
		t.Fatalf("after the clean-up it lists %+v", got)
	}
	at := must(w.Locate(t.Context(), "0001"))
	file := must(at.Home.Open(at.Path))
	if got := string(must(io.ReadAll(file))); file.Close() != nil || got != first+second {
		t.Errorf("the archive gives %q", got)
	}
	w.ok(w.Forget(t.Context(), "0001"))
	if w.finds(""); len(must(filepath.Glob(w.Config.Home.File("archive", "*", "*", "*", "*")))) > 0 {
		t.Error("a copy is left")
	}
}

func TestAnArchiveThatCannotBeWrittenNeedsAPerson(t *testing.T) {
	w := newWorld(t)
	w.ok(files.Replace(w.Config.Home.File("archive"), nil))
	w.set("[history]\narchive = true\n")
	w.write(1, said("user", "one", 1), said("assistant", "guava", 2))
	if w.finds("guava", 1); len(must(w.Attention.Open(t.Context()))) != 1 {
		t.Error("nobody was told")
	}
	w.ok(os.Remove(w.Config.Home.File("archive")))
	if w.finds("guava", 1); len(must(w.Attention.Open(t.Context()))) != 0 {
		t.Error("the item outlived its cause")
	}
}

func TestFiltersCopiesAndIDs(t *testing.T) {
	w := newWorld(t)
	for _, n := range []int{1, 2, 3} {
		w.write(n, said("user", "task", n), said("assistant", fmt.Sprint("rewound", n), n))
	}
	w.ok(files.Replace(filepath.Join(strings.TrimSuffix(w.path(1), ".jsonl"), "subagents", "agent-a1.jsonl"), []byte(said("user", "explore", 0))))
	w.ok(files.Replace(filepath.Join(w.user, ".claude", "sessions", fmt.Sprint(os.Getpid(), ".json")), fmt.Appendf(nil, `{"pid":%d,"sessionId":%q}`, os.Getpid(), uuid(3))))
	work := filepath.Join(w.user, "work")
	w.ok(files.Replace(filepath.Join(work, "projects", "p", uuid(1)+".jsonl"), []byte(said("user", "task", 1)+said("user", "carried on", 9))))
	w.ok(w.Stores.DB.Write(t.Context(), func(tx *store.Tx) error {
		tx.Exec(t.Context(), `INSERT INTO logins VALUES ('claude:work', ?, 0, '[]')`, work)
		stores.RecordLeg(t.Context(), tx, stores.Leg{Agent: "shop", Leg: 1, Login: "claude:default", Conversation: uuid(2), Since: store.Now()})
		return nil
	}))
	for query, want := range map[wire.HistoryQuery][]int{
		{}: {1, 3, 2}, {Login: "claude"}: {3, 2, 1}, {Login: "claude:work"}: {1}, {Client: "Codex,pi"}: nil, {Limit: 1, Offset: 1}: {3},
		{Managed: true}: {2}, {External: true}: {1, 3}, {Agent: "SHOP"}: {2}, {Live: true}: {3}, {Repo: "shop"}: {1, 3, 2}, {Repo: "hop"}: nil,
		{Search: "explore"}: nil, {Search: "rewound1 carried"}: {1},
	} {
		w.lists(query, want...)
	}
	if got := w.list(wire.HistoryQuery{Search: "explore", Hidden: true}); len(got) != 1 || *got[0].Parent != "claude:"+uuid(1) || got[0].CanContinue {
		t.Errorf("the subagent lists as %+v", got)
	}
	for id, want := range map[string]fault.Kind{"0001": "", "CLAUDE:0001": "", " " + uuid(1): "", "000": fault.NotFound, "../x": fault.NotFound} {
		if got, err := w.Get(t.Context(), id); err == nil && (want != "" || got.Login != "claude:work") || err != nil && fault.KindOf(err) != want {
			t.Errorf("%q gives %+v, %v", id, got, err)
		}
	}
}
