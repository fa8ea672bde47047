package team_test

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"strings"
	"sync"
	"testing"

	"belay/backend/agent"
	"belay/backend/api/wire"
	"belay/backend/attention"
	"belay/backend/config"
	"belay/backend/event"
	"belay/backend/home"
	"belay/backend/login"
	"belay/backend/mail"
	"belay/backend/store"
	"belay/backend/team"
	"belay/backend/usage"
)

// world is a broker on a real database, with no daemon. Its loops run only after Start.
type world struct {
	*team.Service
	t      *testing.T
	db     *store.DB
	agents *agent.Service
	mail   *mail.Service
	tokens map[string]string
}

type args = map[string]any

// emptyDatabase is migrated once, since that takes longer than most tests.
var emptyDatabase = sync.OnceValues(func() ([]byte, error) {
	folder, err := os.MkdirTemp("", "team")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	db, err := store.Open(context.Background(), home.Dir(folder).Database())
	if err != nil {
		return nil, err
	} else if err := db.Close(); err != nil {
		return nil, err
	}
	return os.ReadFile(home.Dir(folder).Database())
})

// newWorld admits outside members. One that is named lead is a coordinator, and may broadcast.
func newWorld(t *testing.T, members ...string) *world {
	t.Helper()
	dir := home.Dir(t.TempDir())
	content, err := emptyDatabase()
	if err = cmp.Or(err, os.WriteFile(dir.Database(), content, 0o600)); err != nil {
		t.Fatal(err)
	}
	db, err := store.Open(t.Context(), dir.Database())
	if err != nil {
		t.Fatal(err)
	}
	var running sync.WaitGroup
	t.Cleanup(func() { running.Wait(); db.Close() })
	spawn := func(serve func(context.Context)) { running.Go(func() { serve(t.Context()) }) }
	events := event.New(db)
	list := attention.List{DB: db, Events: events}
	logins := &login.Service{Config: config.Source{Home: dir, Clients: login.ClientNames()}, DB: db, Events: events}
	agents := &agent.Service{Home: dir, DB: db, Events: events, Attention: list, Logins: logins, Usage: usage.New(logins, list)}
	mailbox := mail.New(agents, spawn)
	w := &world{team.New(agents, mailbox, spawn), t, db, agents, mailbox, map[string]string{}}
	for _, name := range members {
		lead := name == "lead"
		w.tokens[name], err = w.Admit(w.owner(), name, wire.MemberChange{Coordinator: &lead, CanBroadcast: &lead})
		w.must(err)
	}
	return w
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) owner() context.Context { return event.WithActor(w.t.Context(), event.Owner) }

func (w *world) as(member string) context.Context {
	return event.WithActor(w.t.Context(), event.AgentActor(member))
}

// try calls an operation as a member, and gives its result as JSON.
func (w *world) try(member, operation string, arguments args) (string, error) {
	in, _ := json.Marshal(arguments)
	result, err := w.Call(w.as(member), operation, in)
	if err != nil {
		return "", err
	}
	out, err := json.Marshal(result)
	return string(out), err
}

// call is try for an operation that must succeed. Read its result with gjson.
func (w *world) call(member, operation string, arguments args) string {
	w.t.Helper()
	out, err := w.try(member, operation, arguments)
	if err != nil {
		w.t.Fatalf("%s of %s: %v", operation, member, err)
	}
	return out
}

// refused checks that an operation fails with a code.
func (w *world) refused(code, member, operation string, arguments args) {
	w.t.Helper()
	if out, err := w.try(member, operation, arguments); err == nil || !strings.Contains(err.Error(), code) {
		w.t.Errorf("%s of %s gave %s %v, want %s", operation, member, out, err, code)
	}
}

func (w *world) room(name string, members ...string) {
	w.t.Helper()
	_, err := w.CreateRoom(w.owner(), name, members)
	w.must(err)
}
