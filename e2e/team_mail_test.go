package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"belay/backend/api/local"
	"belay/backend/api/wire"
	"belay/backend/environ"
	"belay/fixtures/modelmock"
	"belay/fixtures/rig"
)

func TestTeamMailWakesOnceGoesByHookAndFollowsAHandoff(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Env = r.Env.With("BELAY_MAILBOX_ESCALATION_SECONDS=1")
	_, ada := credentialOf(r, "ada")
	write := func(to, kind, content string) {
		_, err := ada.Client().TeamCall(t.Context(), "send_message", fields{"to": to, "kind": kind, "content": content, "client_request_id": content})
		r.Must(err)
	}
	pause := func(paused bool) {
		r.Must(local.Client{Home: r.State}.ChangeMember(t.Context(), "shop", wire.MemberChange{Paused: &paused}))
	}
	r.Run("run", "--detach", "--name", "plain", "--", "cat")
	plainsToken, _ := filepath.Glob(filepath.Join(string(r.State), "agents", "*", "token"))
	write("plain", "request", "Nobody types this")
	r.Start("claude", "shop")

	r.Must(local.Client{Home: r.State}.ChangeMember(t.Context(), "plain", wire.MemberChange{AllowedRecipients: &[]string{"ada"}}))
	barred := r.Command("send", "shop", "Past the allow-list")
	barred.Env = r.Env.With(environ.AgentVar+"=plain", environ.TokenFileVar+"="+plainsToken[0])
	if result := r.Finish(barred); result.Code != 3 || !strings.Contains(result.Stderr, "allow-list") {
		t.Errorf("belay send past an allow-list gave %+v", result)
	}

	// A notice alone starts no turn, so it goes with the burst.
	write("shop", "notice", "The build is green")
	send(r, "shop", task)
	wantOnce(r, "claude", task)
	pause(true)
	for i := range 3 {
		write("shop", "request", fmt.Sprint("Step ", i))
	}
	r.KillDaemon()
	r.Run("up")
	r.Mock.Set("claude", modelmock.State{Mode: modelmock.Hang})
	pause(false)
	r.Contains("the wake-up", r.UntilAsked("claude", "Step 0").UserText, "The build is green", "Step 0", "Step 1", "Step 2", "send_message to=ada reply_to=m5")

	write("shop", "notice", "Lunch is here")
	r.Until("the notice is offered", func() bool {
		offers, _ := filepath.Glob(filepath.Join(string(r.State), "agents", "*", "leg-*", "offers", "m*.offer"))
		return len(offers) > 0
	})
	r.Mock.Script("claude", modelmock.State{Tool: &modelmock.Tool{Name: "Read", Input: fields{"file_path": filepath.Join(r.Repo, "cart.js")}}},
		modelmock.State{Mode: modelmock.Hang})
	untilModelReads(r, "claude", "Lunch is here")

	write("shop", "request", "Sent before the wall")
	r.Mock.Set("claude", walled(inTwoHours()))
	r.Until("the hand-off has begun", func() bool {
		return r.Agent("shop").State == "handing-off" || wire.Or(r.Agent("shop").Client, "") == "codex"
	})
	write("shop", "request", "Sent during the hand-off")
	untilModelReads(r, "codex", "Sent during the hand-off")
	r.Until("only the mail of plain is open", func() bool { return len(rig.JSON[[]wire.Message](r, "inbox")) == 1 })
	r.UntilState("shop", "idle")
	asked := r.Asked("codex", "")
	for _, text := range []string{"Sent before the wall", "Sent during the hand-off"} {
		if n := strings.Count(asked[len(asked)-1].Body, text); n != 1 || len(r.Asked("claude", text)) > 0 {
			t.Errorf("the next leg has %q %d times, or the last one got it", text, n)
		}
	}
	for _, item := range rig.JSON[[]wire.Attention](r, "attention") {
		if item.Kind == "held" || item.Kind == "message" {
			t.Errorf("team mail called the owner: %+v", item)
		}
	}
}
