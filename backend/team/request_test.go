package team_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"belay/backend/api/wire"
)

// asking checks how many requests are open, each with its attention item, and gives them.
func (w *world) asking(want int) []wire.OwnerRequest {
	w.t.Helper()
	requests, err := w.OwnerRequests(w.owner())
	w.must(err)
	items, err := w.agents.Attention.Open(w.owner())
	w.must(err)
	if len(requests) != want || len(items) != want {
		w.t.Fatalf("the requests are %v and the items %v, want %d of each", requests, items, want)
	}
	return requests
}

func TestARequestStandsUntilItIsClearedOrAnswered(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "ana", "bo")
	ask := args{"count": 1, "text": "Ship\r\nit?\x1b[2J", "options": []string{"Yes", "No"}}
	first := w.call("ana", "set_owner_requests", ask)
	id := w.asking(1)[0].ID
	if again := w.call("ana", "set_owner_requests", ask); again != first || w.asking(1)[0].ID != id {
		t.Errorf("the same request became %s from %s", again, first)
	}
	w.shows(w.call("bo", "list_agents", nil), `agents.#(agent_id=="ana").owner_requests.text`, `"Ship it?"`)
	for _, bad := range []args{{}, {"count": 21, "text": "x"}, {"count": 1}, {"count": 1, "text": strings.Repeat("é", 301)}} {
		w.refused("invalid_arguments", "ana", "set_owner_requests", bad)
	}

	ask["text"] = "Drop the table?"
	w.call("ana", "set_owner_requests", ask)
	if w.Answer(w.owner(), id, "Yes") == nil {
		t.Error("an answer to the old wording was taken for the new")
	}
	id = w.asking(1)[0].ID
	if w.Answer(w.owner(), id, " \n") == nil {
		t.Error("an empty answer was taken")
	}
	w.must(w.Answer(w.owner(), id, "No"))
	w.asking(0)
	w.shows(w.call("ana", "get_messages", args{"mode": "pending"}), "items.#.[from,content]", `[["owner","You asked: Drop the table?\nThe owner answers: No"]]`)

	for _, clear := range []func(){
		func() { w.shows(w.call("ana", "set_owner_requests", args{"count": 0}), "owner_requests", "null") },
		func() { w.must(w.ResetRuntime(w.owner(), "ana")) },
		func() { w.must(w.RemoveMember(w.owner(), "ana")) },
	} {
		w.call("ana", "set_owner_requests", ask)
		w.asking(1)
		clear()
		w.asking(0)
	}
}

func TestAQuestionToTheOwnerIsARequest(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "ana")
	ask := func(n int) args {
		return args{"to": "owner", "client_request_id": fmt.Sprint(n), "content": "Which?", "kind": "question", "options": []string{"A", "B"}, "recommendation": "B"}
	}
	w.call("ana", "send_message", args{"to": "owner", "client_request_id": "done", "content": "Done.", "kind": "report"})
	first := gjson.Get(w.call("ana", "send_message", ask(0)), "message.id").Raw
	w.call("ana", "send_message", ask(0))
	w.call("ana", "set_owner_requests", args{"count": 0})
	request := w.asking(1)[0]
	if fmt.Sprint(request.Options, *request.Recommendation) != "[A B]B" {
		t.Errorf("the request is %+v", request)
	}
	w.must(w.Answer(w.owner(), request.ID, "A"))
	w.shows(w.call("ana", "get_messages", args{"mode": "pending"}), "items.0.reply_to", first)

	second := gjson.Get(w.call("ana", "send_message", ask(1)), "message.id").Str
	_, err := w.PostAsOwner(w.owner(), wire.NewLetter{To: "ana", Content: "B", ReplyTo: second})
	w.must(err)
	w.asking(0)
	for n := range 20 {
		w.call("ana", "send_message", ask(n+2))
	}
	w.refused("inbox_full", "ana", "send_message", ask(99))
}
