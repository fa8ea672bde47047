package conversation_test

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"belay/backend/api/wire"
	"belay/backend/conversation"
	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/history/stores"
	"belay/backend/login"
	"belay/backend/store"
	"belay/backend/watch"
)

// world is a reader over a scratch home. Each of its readings is checked to have written nothing.
type world struct {
	*conversation.Service
	t   *testing.T
	ctx context.Context
	dir string

	mu      sync.Mutex
	located map[string]stores.Located
	legs    []stores.Leg
	stints  []conversation.Stint
}

func newWorld(t *testing.T) *world {
	t.Parallel()
	w := &world{t: t, ctx: event.WithActor(t.Context(), event.Owner), dir: filepath.Join(t.TempDir(), "home é"), located: map[string]stores.Located{}}
	w.Service = &conversation.Service{
		Locate: func(_ context.Context, id string) (at stores.Located, err error) {
			w.change(func() { at = w.located[id] })
			if at.ID == "" {
				err = fault.New(fault.NotFound, "there is no conversation %s", id)
			}
			return at, err
		},
		Legs: func(context.Context) (legs []stores.Leg, _ error) {
			w.change(func() { legs = slices.Clone(w.legs) })
			return legs, nil
		},
	}
	return w
}

func (w *world) change(do func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	do()
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// put writes a transcript, whose id is "client:name", and returns its path.
func (w *world) put(id string, lines ...string) string {
	name, own, _ := strings.Cut(id, ":")
	return w.putAt(id, name+"/"+own+".jsonl", lines...)
}

func (w *world) putAt(id, path string, lines ...string) string {
	full := filepath.Join(w.dir, path)
	w.must(os.MkdirAll(filepath.Dir(full), 0o700))
	w.must(os.WriteFile(full, []byte(strings.Join(lines, "")), 0o600))
	w.list(id, path)
	return full
}

func (w *world) list(id, path string) {
	name, _, _ := strings.Cut(id, ":")
	home := stores.Home{Login: login.ID(name + ":default"), Dir: w.dir}
	w.change(func() {
		w.located[id] = stores.Located{ID: id, Home: home, Path: path, Dir: "/home/dev/shop", Whole: filepath.Ext(path) == ".json"}
	})
}

func (w *world) add(path string, lines ...string) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	w.must(err)
	_, err = file.WriteString(strings.Join(lines, ""))
	w.must(err)
	w.must(file.Close())
}

func (w *world) subject(id string) conversation.Subject {
	if id != "thread" {
		name, branch, _ := strings.Cut(id, "@")
		return conversation.Subject{Conversation: name, Branch: branch}
	}
	return conversation.Subject{Agent: "shop", AgentID: "1", Stints: func(context.Context) (stints []conversation.Stint, _ error) {
		w.change(func() { stints = slices.Clone(w.stints) })
		return stints, nil
	}}
}

type fingerprint struct {
	path string
	info fs.FileInfo
	sum  [32]byte
}

func (w *world) fingerprints() (all []fingerprint) {
	_ = filepath.Walk(w.dir, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		each := fingerprint{path: path, info: info}
		if info.Mode().IsRegular() && info.Size() < 1<<20 {
			data, _ := os.ReadFile(path)
			each.sum = sha256.Sum256(data)
		}
		all = append(all, each)
		return nil
	})
	return all
}

func sameFiles(a, b []fingerprint) bool {
	return slices.EqualFunc(a, b, func(a, b fingerprint) bool {
		return a.path == b.path && a.sum == b.sum && os.SameFile(a.info, b.info) && a.info.Size() == b.info.Size() && a.info.ModTime().Equal(b.info.ModTime())
	})
}

func (w *world) try(id string, query wire.PageQuery) (wire.Page, error) {
	w.t.Helper()
	before := w.fingerprints()
	page, err := w.Page(w.ctx, w.subject(id), query)
	if !sameFiles(before, w.fingerprints()) {
		w.t.Error("reading changed the store")
	}
	return page, err
}

func (w *world) page(id string, query wire.PageQuery) wire.Page {
	w.t.Helper()
	page, err := w.try(id, query)
	w.must(err)
	return page
}

func (w *world) refuses(kind fault.Kind, saying, id string, cursor *string) {
	w.t.Helper()
	if _, err := w.try(id, wire.PageQuery{Cursor: wire.Or(cursor, "")}); err == nil || fault.KindOf(err) != kind || !strings.Contains(err.Error(), saying) {
		w.t.Errorf("want a refusal of kind %s saying %q, got %v", kind, saying, err)
	}
}

// all reads in pages of a size, from each end, which must agree.
func (w *world) all(id string, limit int) []wire.Part {
	w.t.Helper()
	var forth, back []wire.Part
	for next := new(""); next != nil; {
		page := w.page(id, wire.PageQuery{From: "start", Cursor: *next, Limit: limit})
		if forth, next = append(forth, page.Parts...), page.After; (next == nil) == (page.Follow == nil) {
			w.t.Fatal("a page must have either a next one or a stream")
		}
	}
	for next := new(""); next != nil; {
		page := w.page(id, wire.PageQuery{Cursor: *next, Limit: limit})
		back, next = append(page.Parts, back...), page.Before
	}
	ids := map[string]bool{}
	for _, part := range forth {
		ids[part.ID] = true
	}
	if !slices.EqualFunc(forth, back, func(a, b wire.Part) bool { return a.ID == b.ID && a.Text == b.Text }) || len(ids) != len(forth) {
		w.t.Fatalf("forwards %.500s\nbackwards %.500s\nwith %d ids", brief(forth), brief(back), len(ids))
	}
	return forth
}

func (w *world) shows(id, want string) {
	w.t.Helper()
	w.equal(w.all(id, 2), want)
}

func (w *world) equal(parts []wire.Part, want string) {
	w.t.Helper()
	if got := brief(parts); got != want {
		w.t.Errorf("got  %.2000s\nwant %s", got, want)
	}
}

// brief gives what was said in full, and the rest by kind.
func brief(parts []wire.Part) string {
	var all []string
	for _, part := range parts {
		switch {
		case part.Continues:
			all[len(all)-1] += part.Text
		case part.Role == "user":
			all = append(all, "> "+part.Text)
		case part.Role == "assistant":
			all = append(all, part.Text)
		case part.Failed:
			all = append(all, "[failed]")
		default:
			all = append(all, "["+wire.Or(part.Marker, wire.Or(part.Tool, part.Role))+"]")
		}
	}
	return strings.Join(all, "|")
}

// follow opens a subject at its end, and gives each message of its stream in turn.
func (w *world) follow(id string) (next func() wire.Growth) {
	return w.followFrom(id, *w.page(id, wire.PageQuery{}).Follow)
}

func (w *world) followFrom(id, cursor string) (next func() wire.Growth) {
	if w.Events == nil {
		db, err := store.Open(w.ctx, filepath.Join(w.t.TempDir(), "belay.db"))
		w.must(err)
		w.t.Cleanup(func() { _ = db.Close() })
		w.Events = event.New(db)
		w.Files, err = watch.Start(w.ctx)
		w.must(err)
	}
	messages, ended := make(chan wire.Growth, 100), make(chan error, 1)
	go func() {
		ended <- w.Follow(w.ctx, w.subject(id), cursor, func(_ string, growth wire.Growth) error {
			messages <- growth
			return nil
		})
		close(messages)
	}()
	return func() wire.Growth {
		w.t.Helper()
		select {
		case growth, open := <-messages:
			if !open {
				w.t.Fatalf("the stream ended: %v", <-ended)
			}
			return growth
		case <-time.After(time.Minute):
			w.t.Fatal("the stream sent nothing")
			return wire.Growth{}
		}
	}
}

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

func orNull(id string) string {
	if id == "" {
		return "null"
	}
	return quote(id)
}

const piHeader = `{"type":"session","version":3,"id":"s","cwd":"/home/dev/shop"}` + "\n"

func pi(id, parent, role, text string) string {
	return fmt.Sprintf(`{"type":"message","id":%q,"parentId":%s,"message":{"role":%q,"content":[{"type":"text","text":%s}]}}`+"\n",
		id, orNull(parent), role, quote(text))
}

// piChat has a prompt and a reply by turns, whose ids are their texts.
func piChat(texts ...string) string {
	lines, parent := piHeader, ""
	for i, text := range texts {
		lines, parent = lines+pi(text, parent, []string{"user", "assistant"}[i%2], text), text
	}
	return lines
}

func at(second int, line string) string {
	return fmt.Sprintf(`{"timestamp":%q,`, instant(second).Format(time.RFC3339)) + line[1:]
}

func instant(second int) time.Time { return time.Date(2026, 3, 1, 12, 0, second, 0, time.UTC) }
