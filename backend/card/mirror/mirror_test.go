package mirror

import (
	"context"
	"os"
	"strings"
	"testing"
	"time"

	"belay/backend/api/wire"
	"belay/backend/attention"
	"belay/backend/config"
	"belay/backend/environ"
	"belay/backend/event"
	"belay/backend/home"
	"belay/backend/store"
)

// The board logs its arguments, and then does what the file "mood" says.
const board = `#!/bin/sh
IFS='|'; printf '%s\n' "$*" >> calls; printf '%s\n' "$*"
. ./mood
`

type rig struct {
	*Service
	t *testing.T
}

func newRig(t *testing.T, setting string) rig {
	dir := home.Dir(t.TempDir())
	db, err := store.Open(t.Context(), dir.Database())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	r := rig{t: t, Service: &Service{
		Config: config.Source{Home: dir}, Attention: attention.List{DB: db, Events: event.New(db)},
		Env: func(context.Context) (environ.Env, error) {
			return environ.Env{"PATH=" + string(dir) + ":/usr/bin:/bin"}, nil
		},
	}}
	r.write("openclaw", board)
	r.write("mood", "")
	r.write("config.toml", "cards.mirror = '"+setting+"'")
	return r
}

func (r rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r rig) write(name, text string) {
	r.must(os.WriteFile(r.Config.Home.File(name), []byte(text), 0o700))
}

func (r rig) append(verb string, id int, title, status string) wire.Event {
	ctx := r.t.Context()
	r.must(r.Attention.DB.Write(ctx, func(tx *store.Tx) error {
		r.Attention.Events.Append(ctx, tx, event.Entry{Type: "card." + verb, Data: event.Data{"id": id, "title": title, "status": status, "station": "build"}})
		return nil
	}))
	events, err := r.Attention.Events.Recent(ctx, "", 0, 1)
	r.must(err)
	return events[0]
}

func (r rig) change(id int, title string, statuses ...string) {
	for _, status := range statuses {
		r.must(r.handle(r.t.Context(), r.append("changed", id, title, status)))
	}
}

// expect checks the one attention item, or that there is none, and the calls since the last look.
func (r rig) expect(item string, calls ...string) {
	r.t.Helper()
	got, _ := os.ReadFile(r.Config.Home.File("calls"))
	r.write("calls", "")
	if strings.TrimSpace(string(got)) != strings.Join(calls, "\n") {
		r.t.Errorf("the board got:\n%s", got)
	}
	if items, _ := r.Attention.Open(r.t.Context()); len(items) != min(len(item), 1) || item != "" && !strings.Contains(items[0].Title+items[0].Detail, item) {
		r.t.Errorf("attention has %+v, want %q", items, item)
	}
}

func TestTheWorkboardPreset(t *testing.T) {
	r := newRig(t, "")
	r.change(1, "Cart", "backlog")
	r.expect("")
	r.write("config.toml", "cards.mirror = 'Workboard'")
	r.change(1, "--x $(id) {{id}}\nplugins.allow", "queued", "running", "running", "done")
	r.expect("", "workboard|add|--title| --x $(id) {{id}} plugins.allow|--id|1|--column|queued", "workboard|move|1|running", "workboard|done|1")

	r.write("mood", "echo busy; exit 1")
	r.change(1, "Cart", "queued")
	r.expect("busy", "workboard|move|1|queued")
	r.write("mood", `[ "$2" != add ]`)
	r.change(2, "Tax", "queued")
	r.expect("", "workboard|add|--title|Tax|--id|2|--column|queued", "workboard|move|2|queued")

	r.write("mood", "echo 'The command is unavailable because it is off' >&2")
	r.change(2, "Tax", "running", "paused", "queued")
	r.expect("switched itself off", "workboard|move|2|running")
	r.write("mood", "")
	r.must(os.Remove(r.Config.Home.File(markerName)))
	r.change(2, "Tax", "failed")
	r.expect("", "workboard|move|2|failed")

	r.write("mood", "sleep 600")
	r.limit = time.Millisecond
	r.change(2, "Tax", "queued")
	r.write("calls", "")
	r.expect("did not end within")
}

func TestACommandTable(t *testing.T) {
	r := newRig(t, "my table.json")
	for table, cause := range map[string]string{
		`{"move": "openclaw move"}`: "argument lists", `{"mvoe": ["x"]}`: "mvoe", `{}`: "no command", `{"move": ["absent"]}`: "not on PATH",
		`{"move": ["{{title}}"]}`: "only in arguments", `{"move": ["openclaw", "{{task}}"]}`: "{{task}}",
	} {
		r.write("my table.json", table)
		r.change(1, "Cart", "queued")
		r.expect(cause)
		r.must(os.Remove(r.Config.Home.File(markerName)))
	}
	r.write("my table.json", "\ufeff"+`{"move": ["./openclaw", "{{id}}={{status}}@{{station}}"], "remove": ["./openclaw", "rm", "{{id}}"]}`)
	r.change(1, "Cart", "queued")

	// These come while no daemon runs.
	r.append("changed", 1, "Cart", "done")
	r.append("removed", 1, "Cart", "done")
	r.write("mood", `[ "$1" != 2=queued@build ]`)
	last := r.append("changed", 2, "Tax", "queued")
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	serve, err := r.Follower(ctx)
	r.must(err)
	go func() {
		_ = r.Attention.Events.Follow(ctx, last.ID, func(wire.Event) error { return context.Canceled }) // Until the last one's failure is raised.
		stop()
	}()
	serve(ctx)
	r.expect("Card 2", "1=queued@build", "1=done@build", "rm|1", "2=queued@build")
}
