package team_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"belay/backend/api/wire"
	"belay/backend/store"
)

// everyDay is a schedule whose first time is hours away, so that only a test's own clock reaches it.
func everyDay(id string, more args) args {
	at := time.Now().UTC().Add(6 * time.Hour).Format("15:04")
	in := args{"client_request_id": id, "content": "Stand-up " + id, "repeat": args{"time_zone": "UTC", "times": []string{at}}}
	maps.Copy(in, more)
	return in
}

func (w *world) gives(member, operation string, arguments args, path, want string) {
	w.t.Helper()
	if out := w.call(member, operation, arguments); gjson.Get(out, path).String() != want {
		w.t.Errorf("%s of %s gave %s, want %s at %s", operation, member, out, want, path)
	}
}

func (w *world) change(query string, arguments ...any) {
	w.t.Helper()
	w.must(w.db.Write(w.t.Context(), func(tx *store.Tx) error {
		tx.Exec(w.t.Context(), query, arguments...)
		return nil
	}))
}

func (w *world) sendDue(now time.Time) time.Time {
	w.t.Helper()
	next, err := w.SendDue(w.t.Context(), now)
	w.must(err)
	return next
}

func TestAScheduleSendsEachSlotOnceAndOnlyTheLatestMissed(t *testing.T) {
	t.Parallel()
	w, day := newWorld(t, "ada", "bob"), 24*time.Hour
	first := gjson.Get(w.call("ada", "schedule_message", everyDay("1", args{"to": "BOB"})), "schedule.next_at").Time()
	w.gives("ada", "schedule_message", everyDay("2", args{"to": "ada"}), "schedule.id", "s2")
	w.gives("ada", "cancel_scheduled", args{"id": "s2"}, "[cancelled,already_cancelled]", "[true,false]")
	w.gives("ada", "cancel_scheduled", args{"id": "S2"}, "already_cancelled", "true")
	w.sendDue(first.Add(-time.Second))
	w.gives("bob", "get_messages", nil, "items.#", "0")

	w.change(`CREATE TRIGGER breakdown BEFORE INSERT ON messages BEGIN SELECT RAISE(ABORT, 'disk full'); END`)
	if _, err := w.SendDue(t.Context(), first); err == nil {
		t.Error("a breakdown in the middle of a send went unnoticed")
	}
	w.change(`DROP TRIGGER breakdown`)
	for range 2 {
		if next := w.sendDue(first.Add(time.Minute)); !next.Equal(first.Add(day)) {
			t.Errorf("after %v comes %v", first, next)
		}
	}
	w.sendDue(first.Add(9*day + 61*time.Second))
	w.gives("bob", "get_messages", nil, "[items.#.content,items.#(late==true)#.id]", `[["Stand-up 1","Stand-up 1"],["m2"]]`)
	w.gives("ada", "get_messages", nil, "items.#", "0")
	w.gives("ada", "list_scheduled", nil, "schedules.#.last_at", fmt.Sprintf("[%q]", first.Add(9*day).Format(time.RFC3339)))
}

func TestAScheduleIsCheckedWhenItIsSet(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "ada", "bob")
	w.room("shop", "bob")
	for code, more := range map[string]args{
		"time zone": {"to": "bob", "repeat": args{}}, "unknown_agent": {"to": "eve"}, "forbidden": {"room": "shop"}, "name one agent": nil,
		"content is empty": {"to": "bob", "content": " "}, "deliver_at": {"to": "bob", "deliver_at": "x"},
		"unknown_attachment": {"to": "bob", "attachments": []string{"abc"}}, "client_request_id": {"to": "bob", "client_request_id": ""},
	} {
		w.refused(code, "ada", "schedule_message", everyDay("0", more))
	}
	var last args
	for i := range 20 {
		last = everyDay(fmt.Sprint(i), args{"to": []string{"bob"}})
		w.call("ada", "schedule_message", last)
	}
	w.gives("ada", "schedule_message", last, "[duplicate,schedule.id]", `[true,"s20"]`)
	w.refused("idempotency_conflict", "ada", "schedule_message", everyDay("0", args{"to": "ada"}))
	w.refused("too_many_scheduled", "ada", "schedule_message", everyDay("20", args{"to": "bob"}))
	w.refused("unknown_schedule", "bob", "cancel_scheduled", args{"id": "s1"})
	w.refused("unknown_schedule", "ada", "cancel_scheduled", args{"id": "1"})
	w.gives("bob", "list_scheduled", nil, "[schedules,messages]", "[[],[]]")
}

func TestASchedulesPermissionIsCheckedEachTime(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "ada", "bob", "lead")
	w.room("shop", "ada", "bob")
	at := gjson.Get(w.call("ada", "schedule_message", everyDay("1", args{"room": "shop"})), "schedule.next_at").Time()
	nextDay := func(want string) {
		t.Helper()
		at = w.sendDue(at)
		all, err := w.Schedules(w.owner())
		w.must(err)
		if code, _, _ := strings.Cut(wire.Or(all[0].LastError, ""), ":"); code != want {
			t.Errorf("the slot ended with %q, want %q", code, want)
		}
	}
	w.call("lead", "remove_room_members", args{"room_id": "shop", "members": []string{"ada"}})
	nextDay("forbidden")
	w.call("lead", "add_room_members", args{"room_id": "shop", "members": []string{"ada"}})
	w.must(w.ChangeMember(w.owner(), "ada", wire.MemberChange{Enabled: new(false)}))
	nextDay("agent_disabled")
	w.must(w.ChangeMember(w.owner(), "ada", wire.MemberChange{Enabled: new(true)}))
	nextDay("")
	w.gives("bob", "get_messages", nil, "items.#.room", `["shop"]`)

	w.room("attic", "ada")
	w.call("ada", "schedule_message", everyDay("2", args{"room": "attic"}))
	w.gives("lead", "delete_room", args{"room_id": "shop"}, "cancelled_schedules", `[{"id":"s1","owner":"ada"}]`)
	w.gives("ada", "list_scheduled", nil, "schedules.#.id", `["s2"]`)
	_, err := w.ArchiveRoom(w.owner(), "attic")
	w.must(err)
	w.gives("ada", "list_scheduled", nil, "schedules", "[]")
}

func TestAReminderWaitsAndCanBeCancelled(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "ada", "bob")
	in := func(id string, wait time.Duration) args {
		return args{"to": "bob", "client_request_id": id, "content": id, "deliver_at": time.Now().Add(wait).Format(time.RFC3339)}
	}
	w.refused("30 days", "ada", "send_message", in("far", 31*24*time.Hour))
	w.refused("30 days", "ada", "send_message", in("past", -6*time.Minute))
	w.call("ada", "send_message", in("later", 2*time.Hour))
	w.call("ada", "send_message", in("sooner", time.Hour))
	w.call("ada", "send_message", in("behind", -2*time.Minute))
	w.gives("ada", "list_scheduled", nil, "[messages.#.id,messages.0.to]", `[["m2","m1"],["bob"]]`)
	w.gives("bob", "get_messages", nil, "[items.#.content,items.0.late]", `[["behind"],true]`)
	w.gives("ada", "get_context", nil, "scheduled", `{"messages":2,"schedules":0}`)
	w.refused("not_yet_delivered", "bob", "acknowledge_messages", args{"message_ids": []string{"m1"}})
	w.refused("unknown_schedule", "bob", "cancel_scheduled", args{"id": "m1"})
	w.refused("already_delivered", "ada", "cancel_scheduled", args{"id": "m3"})
	w.gives("ada", "cancel_scheduled", args{"id": "m1"}, "[cancelled,already_cancelled]", "[true,false]")
	w.gives("ada", "cancel_scheduled", args{"id": "m1"}, "already_cancelled", "true")
	w.gives("ada", "list_scheduled", nil, "messages.#.id", `["m2"]`)

	w.change(`UPDATE messages SET created_at = created_at - ?1, not_before = not_before - ?1`, (3 * time.Hour).Milliseconds())
	w.change(`UPDATE letters SET created_at = created_at - ?1, deliver_at = deliver_at - ?1`, (3 * time.Hour).Milliseconds())
	w.gives("bob", "get_messages", nil, "[items.#.content,items.0.late]", `[["sooner","behind"],true]`)
}
