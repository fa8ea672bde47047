package team_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"belay/backend/api/wire"
	"belay/backend/store"
)

// did puts a change of activity in the log, at an instant of the test's choosing.
func (w *world) did(member, state string, at time.Time) {
	w.must(w.db.Write(w.owner(), func(tx *store.Tx) error {
		tx.Exec(w.owner(), `INSERT INTO events (at, type, agent, actor, text, data) VALUES (?, 'team.activity', ?, 'belay', '', json_object('state', ?))`,
			store.At(at), member, state)
		return nil
	}))
}

func TestTheStripCountsTheWorkOfADay(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "ana")
	first := time.Now().Add(2 * time.Hour).Truncate(15 * time.Minute)
	w.did("ana", "working", time.Now().Add(-time.Hour)) // An earlier member of the name.
	members, err := w.Members(w.owner(), time.Now())
	if w.must(err); members[0].Activity != nil || members[0].ActiveSeconds != 0 {
		t.Errorf("it has inherited %+v", members[0])
	}
	for minute, state := range map[int]string{-60: "working", 20: "needs-input", 40: "working", 47: "idle", 95*15 + 1: "working"} {
		w.did("ana", state, first.Add(time.Duration(minute)*time.Minute))
	}
	members, err = w.Members(w.owner(), first.Add((95*15+4)*time.Minute))
	w.must(err)
	want := make([]int, 96)
	want[0], want[1], want[2], want[3], want[95] = 900, 300, 300, 120, 180
	if got := members[0]; !slices.Equal(got.Strip, want) || got.ActiveSeconds != 1800 || *got.Activity != "working" {
		t.Errorf("got %+v", got)
	}
}

func TestACoordinatorHearsOnceOfALongTurnThatNothingFollowed(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "lead", "long", "short", "resumed", "asking")
	start := time.Now().Add(time.Minute).Truncate(time.Second)
	at := func(seconds int) time.Time { return start.Add(time.Duration(seconds) * time.Second) }
	for member, states := range map[string]map[int]string{
		"lead":    {0: "working", 90: "idle"},
		"long":    {0: "working", 50: "needs-input", 60: "working", 90: "idle"},
		"short":   {0: "working", 59: "idle"},
		"resumed": {0: "working", 90: "idle", 200: "working"},
		"asking":  {0: "working", 90: "needs-input"},
	} {
		for second, state := range states {
			w.did(member, state, at(second))
		}
	}
	next, err := w.TellOfQuiet(w.t.Context(), at(389))
	if w.must(err); !next.Equal(at(390)) {
		t.Errorf("it is due at %v, want %v", next, at(390))
	}
	w.shows(w.call("lead", "get_messages", args{"mode": "pending"}), "items", `[]`)
	for _, second := range []int{390, 500} {
		_, err = w.TellOfQuiet(w.t.Context(), at(second))
		w.must(err)
	}
	w.shows(w.call("lead", "get_messages", args{"mode": "pending"}), "items.#.[from,content]",
		`[["belay","long stopped 5m ago (idle) after a turn of 2m, and has begun no other."]]`)
}

func TestTheOwnerDecidesWhoIsAMember(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "ana", "bo", "cy")
	for _, name := range []string{"ANA", "Owner", "belay", "", "../x"} {
		if _, err := w.Admit(w.owner(), name, wire.MemberChange{}); err == nil {
			t.Errorf("%q was admitted", name)
		}
	}
	if _, err := w.Admit(w.owner(), "dan", wire.MemberChange{AllowedRecipients: &[]string{"nobody"}}); err == nil {
		t.Error("an allow-list took an unknown name")
	}
	note := func(to string) args { return args{"to": to, "client_request_id": to, "content": "Hello"} }
	w.must(w.ChangeMember(w.owner(), "ana", wire.MemberChange{AllowedRecipients: &[]string{"BO"}}))
	w.must(w.ChangeMember(w.owner(), "ana", wire.MemberChange{Role: new("Tests")}))
	w.call("ana", "send_message", note("bo"))
	w.refused("forbidden", "ana", "send_message", note("cy"))
	w.must(w.ChangeMember(w.owner(), "ana", wire.MemberChange{AllowedRecipients: &[]string{}}))
	w.call("ana", "send_message", note("cy"))

	w.must(w.ChangeMember(w.owner(), "cy", wire.MemberChange{Enabled: new(false)}))
	w.refused("agent_disabled", "cy", "list_agents", nil)
	if _, found, err := w.ByToken(w.owner(), w.tokens["cy"]); found || err == nil || !strings.Contains(err.Error(), "agent_disabled") {
		t.Errorf("a disabled member's token gave %v, %v", found, err)
	}
	w.shows(w.call("bo", "list_agents", nil), "agents.#.[agent_id,role]", `[["ana","Tests"],["bo"]]`)
	members, err := w.Members(w.owner(), time.Now())
	if w.must(err); members[1].Unseen != 1 || members[1].LastMessageAt == nil {
		t.Errorf("bo is %+v", members[1])
	}

	w.must(w.RemoveMember(w.owner(), "bo"))
	_, err = w.Admit(w.owner(), "bo", wire.MemberChange{})
	w.must(err)
	w.shows(w.call("bo", "get_messages", args{"mode": "pending"}), "items", `[]`)
}
