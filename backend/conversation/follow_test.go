package conversation_test

import (
	"fmt"
	"os"
	"testing"
	"time"

	"belay/backend/api/wire"
	"belay/backend/conversation"
	"belay/backend/history/stores"
	"belay/backend/store"
)

func stint(id string, second int, marker string) conversation.Stint {
	return conversation.Stint{Conversation: id, Since: instant(second), Marker: marker, Note: "Why"}
}

func (w *world) reconciles(growth wire.Growth, reason string) {
	w.t.Helper()
	if growth.Reconcile == nil || growth.Reconcile.Reason != reason || len(growth.Parts) > 0 {
		w.t.Fatalf("want to reconcile as %s, got %+v", reason, growth)
	}
}

func TestAStreamSendsEachNewPartOnce(t *testing.T) {
	w := newWorld(t)
	path := w.put("pi:a", piChat("a"))
	next := w.follow("pi:a")
	line := at(7, pi("b", "a", "assistant", "b"))
	w.add(path, line[:20])
	w.equal(next().Parts, "[incomplete]")
	w.add(path, line[20:])
	growth := next()
	if w.equal(growth.Parts, "b"); !growth.UpdatedAt.Equal(instant(7)) {
		t.Errorf("last active at %v", growth.UpdatedAt)
	}
	var burst []string
	for i := range 250 {
		burst = append(burst, pi(fmt.Sprint(i), "?", "user", fmt.Sprint(i)))
	}
	w.add(path, burst...)
	for seen := 0; seen < 250; {
		for _, part := range next().Parts {
			if part.Marker == nil && part.Text != fmt.Sprint(seen) {
				t.Fatalf("part %d is %q", seen, part.Text)
			} else if part.Marker == nil {
				seen++
			}
		}
	}
	w.add(path, pi("x", "b", "user", "x"))
	w.reconciles(next(), "rewound")

	next = w.follow("pi:a")
	w.must(os.Rename(w.put("pi:b", piChat("z")), path))
	w.reconciles(next(), "replaced")
}

func TestAStreamSendsWhatANewVersionOfAMessageAdds(t *testing.T) {
	w := newWorld(t)
	path := w.put("gemini:a", `{"id":"1","type":"gemini","content":"Looking."}`+"\n")
	next := w.follow("gemini:a")
	w.add(path, `{"id":"1","type":"gemini","content":"Looking.","toolCalls":[{"id":"c","name":"ls","args":{},"status":"error"}]}`+"\n")
	w.equal(next().Parts, "[ls]|[failed]")
}

func TestAViewStaysWhenItsAgentMovesOn(t *testing.T) {
	w := newWorld(t)
	path := w.put("pi:a", piChat("a"))
	leg := func(agent, id string, since time.Time) stores.Leg {
		return stores.Leg{Agent: agent, Login: "pi:default", Conversation: id, Since: store.At(since)}
	}
	w.legs = []stores.Leg{leg("old", "a", instant(0)), leg("old", "left long ago", instant(1))}
	next := w.follow("pi:a")
	w.add(path, pi("b", "a", "assistant", "b"))
	w.equal(next().Parts, "b")
	w.change(func() { w.legs = append(w.legs, leg("shop", "a", instant(2)), leg("shop", "b", time.Now())) })
	growth := next()
	if w.reconciles(growth, "moved"); *growth.Reconcile.Successor != "pi:b" {
		t.Errorf("it moved to %s", *growth.Reconcile.Successor)
	}
}

func TestAThreadSharesOutAResumedConversation(t *testing.T) {
	w := newWorld(t)
	w.shows("thread", "")
	w.put("pi:a", piHeader, at(1, pi("a", "", "user", "a")), at(2, pi("b", "a", "assistant", "b")), at(21, pi("e", "b", "user", "e")))
	w.put("pi:b", piHeader, at(11, pi("c", "", "user", "c")), at(12, pi("d", "c", "assistant", "d")))
	w.stints = []conversation.Stint{
		stint("pi:a", 5, ""), stint("pi:b", 10, "hand-off"), stint("pi:gone", 15, "cleared"), stint("pi:a", 20, "hand-off"), stint("pi:new", 30, "cleared"),
	}
	for limit := 1; limit < 5; limit++ {
		w.equal(w.all("thread", limit), "> a|b|[hand-off]|> c|d|[cleared]|[unavailable]|[hand-off]|> e|[cleared]")
	}
}

func TestAThreadsStreamCrossesHandoffs(t *testing.T) {
	w := newWorld(t)
	next := w.follow("thread")
	first := piHeader + at(1, pi("a", "", "user", "a"))
	w.put("pi:a", first)
	w.change(func() { w.stints = append(w.stints, stint("pi:a", 0, "")) })
	w.equal(next().Parts, "> a")
	w.change(func() { w.stints = append(w.stints, stint("pi:a", 10, "hand-off")) })
	w.equal(next().Parts, "[hand-off]")
	w.putAt("pi:a", "another login/a.jsonl", first, at(11, pi("b", "a", "assistant", "b")))
	w.equal(next().Parts, "b")
	w.change(func() { w.stints = append(w.stints, stint("pi:b", 20, "hand-off")) })
	w.equal(next().Parts, "[hand-off]")
	w.put("pi:b", piChat("c"))
	w.equal(next().Parts, "> c")
}
