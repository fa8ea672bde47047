package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"belay/backend/api/wire"
	"belay/fixtures/modelmock"
	"belay/fixtures/rig"
)

func TestAConversationMadeOutsideBelayListsOpensSearchesAndContinues(t *testing.T) {
	for client, headless := range map[string][]string{"claude": {"-p"}, "codex": {"exec"}, "gemini": {"-p"}, "pi": {"-p"}} {
		t.Run(client, func(t *testing.T) {
			t.Parallel()
			r := rig.New(t)
			r.Run("config", "set", "history.archive", "true")
			r.Mock.Script(client, modelmock.State{Text: "Prices are in quetzal."})
			r.Run(append(append([]string{client}, headless...), task)...) // With no prompt to open, Belay gives way to the client.

			found := rig.JSON[[]wire.Conversation](r, "history", "--search", "quetzal")
			if len(found) != 1 || found[0].Client != client || *found[0].Title != task || *found[0].Dir != r.Repo || found[0].Managed {
				t.Fatalf("the search finds %+v", found)
			}
			id := found[0].ID
			r.Contains("the conversation", r.Run("history", "show", id), task, "Prices are in quetzal.")
			if client == "claude" {
				r.Must(os.RemoveAll(filepath.Join(r.Home, ".claude", "projects")))
			}

			r.Run("history", "continue", id, "--detach", "--name", "again")
			r.UntilState("again", "idle")
			r.Submit("again", later)
			r.Contains("the next request", r.UntilAsked(client, later).Body, task, "quetzal")
			if now := rig.JSON[[]wire.Conversation](r, "history", "--all"); len(now) != 1 || now[0].ID != id || !now[0].Current || *now[0].Agent != "again" {
				t.Errorf("once continued it lists as %+v", now)
			}
			r.Refuses(3, "again is in this conversation", "history", "continue", id, "--detach")
			if client != "pi" {
				return
			}

			r.UntilState("again", "idle")
			r.Run("end", "again")
			r.Run("history", "continue", id, "--to", "codex", "--detach", "--name", "other")
			r.Contains("the takeover", r.UntilAsked("codex", task).UserText, later)
			r.UntilState("other", "idle")
			if next := r.Run("handoff", "other", "--to", "claude", "--dry-run"); !strings.Contains(next, task) {
				t.Errorf("the next bundle has lost the task:\n%s", next)
			}
		})
	}
}
