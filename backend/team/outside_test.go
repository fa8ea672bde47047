package team_test

import (
	"context"
	"encoding/json"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"belay/backend/api/wire"
	"belay/backend/store"
	"belay/backend/team"
)

// from calls an operation as a member's runtime, and gives the result or the error as text.
func (w *world) from(member, runtime, operation string, arguments args) string {
	in, _ := json.Marshal(arguments)
	result, err := w.Call(team.WithRuntime(w.as(member), runtime), operation, in)
	if err != nil {
		return err.Error()
	}
	out, _ := json.Marshal(result)
	return string(out)
}

func (w *world) says(text string, parts ...string) {
	w.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			w.t.Errorf("%q lacks %q", text, part)
		}
	}
}

func (w *world) tellScout(content string, fields args) {
	w.t.Helper()
	fields["to"], fields["client_request_id"], fields["content"] = "scout", content, content
	w.call("lead", "send_message", fields)
}

func TestOneConversationHasAnOutsideName(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "lead", "scout")
	send := func(runtime string) string {
		return w.from("lead", runtime, "send_message", args{"to": "scout", "client_request_id": "from " + runtime, "content": "hello"})
	}
	id := func(runtime string) string {
		return gjson.Get(w.from("lead", runtime, "get_context", nil), "runtime_id").Str
	}
	first := id("one")
	w.says(send("one"), "stored")
	w.says(send("two"), "runtime_conflict", "reset-runtime lead")
	w.says(w.from("lead", "two", "create_room", args{"room_id": "x"}), "runtime_conflict")
	w.says(w.from("lead", "two", "list_agents", nil), "scout")
	w.says(send(""), "stored")
	w.says(send(strings.Repeat("x", 129)), "invalid_arguments")
	if first == "" || id("one") != first || id("two") == first {
		t.Errorf("the runtimes are %q, %q and %q", first, id("one"), id("two"))
	}
	if _, err := w.Report(w.as("lead"), wire.OutsideReport{Conversation: "two", TakesMail: true}); err == nil {
		t.Error("a refused conversation's hook was let in")
	}

	w.must(w.ResetRuntime(w.owner(), "LEAD"))
	w.says(send("one"), "stale_runtime")
	w.says(send("two"), "stored")
	w.says(send("three"), "runtime_conflict")
}

// listen opens scout's channel. Next gives its next notice, or the error that ended it.
func (w *world) listen(bridge string) (next func() wire.Notice, stop func()) {
	ctx, cancel := context.WithTimeout(team.WithRuntime(w.as("scout"), "one"), time.Minute)
	notices, ended := make(chan wire.Notice, 20), make(chan struct{})
	go func() {
		defer close(ended)
		defer close(notices)
		notices <- wire.Notice{Content: w.Channel(ctx, bridge, func(n wire.Notice) error {
			if n.Event != wire.NoticeAlive {
				notices <- n
			}
			return nil
		}).Error()}
	}()
	stop = func() { cancel(); <-ended }
	w.t.Cleanup(stop)
	w.says((<-notices).Event, wire.NoticeConnected)
	return func() wire.Notice { return <-notices }, stop
}

// confirm tells that a notice has reached scout, and gives its text.
func (w *world) confirm(notice wire.Notice) string {
	w.t.Helper()
	_, err := w.Report(w.as("scout"), wire.OutsideReport{Confirmations: []wire.Confirmation{*notice.Confirmation}})
	w.must(err)
	return notice.Content
}

func TestTheChannelWakesOnlyAfterItsHandshake(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "lead", "scout")
	w.tellScout("early", args{"priority": "important"})
	next, stop := w.listen("first")
	_, nonce, _ := strings.Cut(next().Content, "probe_nonce ")
	nonce, _, _ = strings.Cut(nonce, ".")
	w.says(w.from("scout", "one", "ready", args{"probe_nonce": "guess"}), "invalid_nonce")
	w.says(w.from("scout", "one", "ready", args{"probe_nonce": nonce, "context_revision": 1}), "revision_conflict")
	reach := func() string { return gjson.Get(w.call("lead", "list_agents", nil), `agents.#(agent_id=="scout")`).Raw }
	w.says(reach(), `"connected":true,"ready":false`)
	w.tellScout("second", args{})
	w.says(w.from("scout", "one", "ready", args{"probe_nonce": nonce}), `"ready":true`)
	w.says(w.confirm(next()), "early", "second")

	w.tellScout("aside", args{"kind": "notice"})
	w.tellScout("later", args{})
	w.says(w.confirm(next()), "aside", "later")
	w.tellScout("lost on the way", args{"priority": "important"})
	w.says(next().Content, "lost on the way")

	w.says(reach(), `"connected":true,"ready":true`)
	stop()
	w.says(reach(), `"connected":false,"ready":false`)
	next, _ = w.listen("first") // As after a restart of the daemon.
	w.says(next().Content, "not acknowledged 3 ")
	again := next()
	if w.says(again.Content, "lost on the way"); len(again.Confirmation.Messages) != 1 {
		t.Errorf("what had arrived was announced again: %s", again.Content)
	}

	later, _ := w.listen("second")
	w.says(next().Event, wire.NoticeReplaced)
	w.says(later().Event, wire.NoticeBootstrap)
	w.says(w.from("scout", "one", "ready", args{"probe_nonce": nonce}), "invalid_nonce")
	w.must(w.ResetRuntime(w.owner(), "scout"))
	w.says(later().Content, "stale_runtime")
}

// A bridge that is not told connects again, and takes the channel back from its successor.
func TestABridgeThatIsReplacedIsAlwaysTold(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "scout")
	earlier, _ := w.listen("0")
	for bridge := range 100 {
		later, _ := w.listen(strconv.Itoa(bridge + 1)) // The earlier one is still at its first step.
		notice := earlier()
		if notice.Event == wire.NoticeBootstrap {
			notice = earlier()
		}
		w.says(notice.Event, wire.NoticeReplaced)
		earlier = later
	}
}

func TestMailThatAHookNeverConfirmsIsPushed(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "lead", "scout")
	w.tellScout("into the void", args{})
	taken, err := w.Report(w.as("scout"), wire.OutsideReport{TakesMail: true, Ticket: "a"})
	w.must(err)
	_, err = w.Report(w.as("lead"), wire.OutsideReport{Confirmations: []wire.Confirmation{*taken.Confirmation}}) // It is not lead's to confirm.
	w.must(err)
	next, _ := w.listen("first")
	_, nonce, _ := strings.Cut(next().Content, "probe_nonce ")
	nonce, _, _ = strings.Cut(nonce, ".")
	w.says(w.from("scout", "one", "ready", args{"probe_nonce": nonce}), `"ready":true`)
	w.says(next().Content, "taken for dead")
	next, _ = w.listen("first")
	w.says(next().Content, "into the void")
}

func TestHooksReportAndTakeMailOnce(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "scout", "lead")
	hook := func(activity string, takesMail bool) string {
		t.Helper()
		notice, err := w.Report(w.as("scout"), wire.OutsideReport{Activity: activity, TakesMail: takesMail})
		w.must(err)
		return notice.Content
	}
	shown := func() string {
		members, err := w.Members(w.owner(), time.Now())
		w.must(err)
		all, _ := json.Marshal(members)
		return gjson.GetBytes(all, `#(name=="scout")`).Raw
	}
	pause := func(paused bool) { w.must(w.ChangeMember(w.owner(), "scout", wire.MemberChange{Paused: &paused})) }

	w.tellScout("aside", args{"kind": "notice"})
	none := hook("idle", true) // A notice is not worth a turn.
	w.tellScout("work", args{})
	none += hook("working", false)
	pause(true)
	none += hook("working", true)
	pause(false)
	w.says(hook("idle", true), "aside", "work")
	w.says(shown(), `"activity":"working"`)
	if none += hook("working", true) + hook("failed", false) + hook("idle", false); none != "" {
		t.Errorf("a hook was handed %q", none)
	}

	_, err := w.Report(w.as("scout"), wire.OutsideReport{Model: "opus\x1b[2J", Effort: "high", Windows: []wire.ReportedWindow{
		{Name: "5h", UsedPercent: 99, ResetsAt: time.Now().Add(-time.Hour)}, {Name: "7d", UsedPercent: 90, ResetsAt: time.Now().Add(84 * time.Hour)},
	}})
	w.must(err)
	hook("", false)
	w.says(shown(), `"activity":"failed"`, `"model":"opus"`, `"effort":"high"`, `"windows":[{"name":"7d"`, `"pace":"ahead"`)
	if logged, _ := store.All[string](t.Context(), w.db, `SELECT data ->> 'state' FROM events WHERE type = 'team.activity'`); len(logged) != 3 {
		t.Errorf("the states logged are %q", logged)
	}
}
