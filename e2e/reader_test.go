package e2e

import (
	"bufio"
	"context"
	"encoding/json"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"belay/backend/api/local"
	"belay/backend/api/wire"
	"belay/fixtures/modelmock"
	"belay/fixtures/rig"
)

type shownConversation struct {
	ID       string
	Branches []wire.Branch
	Parts    []wire.Part
}

// outline gives what was said, and the kinds of calls and markers.
func outline(parts []wire.Part) (text string) {
	for _, part := range parts {
		switch kind := wire.Or(part.Marker, part.Role); kind {
		case "user", "assistant":
			text += strings.Fields(part.Text)[0] + " "
		case "tool-call", "tool-result", "compaction", "hand-off", "malformed", "forked", "unavailable":
			text += "[" + kind + "] "
		}
	}
	return strings.TrimSpace(text)
}

func untilShown(r *rig.Rig, want string, args ...string) (shown shownConversation) {
	r.T.Helper()
	last := ""
	r.Until("the reader shows "+want, func() bool {
		shown = rig.JSON[shownConversation](r, append([]string{"history", "show"}, args...)...)
		if got := outline(shown.Parts); got != last {
			last = got
			r.T.Log(got)
		}
		return last == want
	})
	return shown
}

// followThread gives the parts of an agent's stream until one says a text.
func followThread(r *rig.Rig, name string) (until func(text string) []wire.Part) {
	ctx, cancel := context.WithTimeout(r.T.Context(), 5*time.Minute)
	r.T.Cleanup(cancel)
	page, err := local.Client{Home: r.State}.Thread(ctx, name, "")
	r.Must(err)
	address, err := os.ReadFile(r.State.DaemonAddress())
	r.Must(err)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, string(address)+wire.Prefix+"/agents/"+name+"/thread/stream?cursor="+*page.Follow, nil)
	r.Must(err)
	request.Header.Set("Authorization", "Bearer "+strings.TrimSpace(r.Run("token")))
	response, err := http.DefaultClient.Do(request)
	r.Must(err)
	r.T.Cleanup(func() { _ = response.Body.Close() })
	stream := bufio.NewReader(response.Body)
	return func(text string) (parts []wire.Part) {
		for !strings.Contains(outline(parts), text) {
			line, err := stream.ReadString('\n')
			if err != nil {
				r.T.Fatalf("the stream ended (%v) after %s", err, outline(parts))
			} else if data, ok := strings.CutPrefix(line, "data: "); ok {
				var growth wire.Growth
				r.Must(json.Unmarshal([]byte(data), &growth))
				parts = append(parts, growth.Parts...)
			}
		}
		return parts
	}
}

func TestTheReaderFollowsRealClientsThroughRewindsAndAHandoff(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Mock.Script("claude", modelmock.State{Tool: &modelmock.Tool{Name: "Bash", Input: map[string]any{"command": "true"}}},
		modelmock.State{Text: "One. \x1b]0;title\a\x1b[31m" + plantedSecret}, modelmock.State{Text: "Two."}, modelmock.State{Text: "Three."})
	r.Start("claude", "shop", "--permission-mode", "default", "--allowedTools", "Bash")
	streamed := followThread(r, "shop")
	r.Converse("shop", "claude", "first prompt")
	const first = "first [tool-call] [tool-result] One."
	if got := outline(streamed("One.")); got != first {
		t.Errorf("the stream gave %s", got)
	}
	if text := r.Run("history", "show", "shop"); strings.ContainsAny(text, "\x1b\a") || !strings.Contains(text, "  One. [redacted]") {
		t.Errorf("the text form is %q", text)
	}

	r.Converse("shop", "claude", "second prompt")
	untilShown(r, first+" second Two.", "shop")
	r.Submit("shop", "/rewind")
	r.UntilScreen("shop", "(current)")
	r.Run("type", "shop", "\x1b[A")
	r.UntilScreen("shop", "❯ second prompt\n")
	r.Run("type", "shop", "\r")
	r.UntilScreen("shop", "Restore conversation")
	r.Run("type", "shop", "\r")
	r.Until("the prompt is back", func() bool { return !strings.Contains(r.Run("screen", "shop"), "Restore conversation") })
	r.Converse("shop", "claude", " again")
	shown := untilShown(r, first+" second Three.", "shop")
	if len(shown.Branches) != 2 {
		t.Fatalf("the branches are %+v", shown.Branches)
	}
	untilShown(r, first+" second Two.", shown.ID, "--branch", shown.Branches[1].ID)
	untilShown(r, "Three.", "shop", "--last", "1")

	streamed = followThread(r, "shop")
	r.Submit("shop", "/compact")
	untilShown(r, first+" second Three. [compaction]", "shop")
	r.UntilState("shop", "idle")
	r.Mock.Script("codex", modelmock.State{Text: "Four."}, modelmock.State{Text: "Five."}, modelmock.State{Text: "Six."})
	r.Run("handoff", "shop", "--to", "codex")
	takeover := outline(streamed("Four."))
	if !strings.HasPrefix(takeover, "[compaction] [hand-off] ") {
		t.Errorf("the stream gave %s", takeover)
	}
	r.UntilState("shop", "idle")
	r.Converse("shop", "codex", "fifth prompt")
	untilShown(r, first+" second Three. "+takeover+" fifth Five.", "shop", "--thread")

	// Codex's rewind starts a rollout that has only what is new.
	r.Run("type", "shop", "\x1b[27u")
	r.UntilScreen("shop", "esc again")
	r.Run("type", "shop", "\x1b[27u\r")
	r.Until("the reply is taken back", func() bool { return !strings.Contains(r.Run("screen", "shop"), "Five.") })
	r.Converse("shop", "codex", " again")
	untilShown(r, first+" second Three. "+takeover+" fifth Six.", "shop", "--thread")
	r.Contains("the thread", r.Run("history", "show", "shop", "--thread"), "Handed off from Claude Code to Codex: The user asked")
}
