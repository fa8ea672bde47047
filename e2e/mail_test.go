package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"belay/backend/api/wire"
	"belay/fixtures/modelmock"
	"belay/fixtures/rig"
)

func send(r *rig.Rig, args ...string) wire.Message {
	r.T.Helper()
	return rig.JSON[wire.Message](r, append([]string{"send"}, args...)...)
}

func message(r *rig.Rig, id int64) wire.WholeMessage {
	r.T.Helper()
	return rig.JSON[wire.WholeMessage](r, "inbox", "show", fmt.Sprint(id))
}

func untilStatus(r *rig.Rig, id int64, status string) {
	r.T.Helper()
	r.Until(fmt.Sprint("message ", id, " is ", status), func() bool { return message(r, id).Status == status })
}

func wantOnce(r *rig.Rig, account, text string) {
	r.T.Helper()
	r.UntilAsked(account, text)
	r.UntilState("shop", "idle")
	if n := len(r.Asked(account, text)); n != 1 {
		r.T.Errorf("the model got %.40q %d times", text, n)
	}
}

func TestAMessageArrivesOnceAndNeverOnADraft(t *testing.T) {
	for _, client := range []string{"claude", "codex", "gemini", "pi"} {
		t.Run(client, func(t *testing.T) {
			t.Parallel()
			r := rig.New(t)
			r.Start(client, "shop")
			long := strings.TrimSpace(strings.Repeat("A long line, with a café in it, that goes on and on.\n", 800))
			for _, body := range []string{"/exit is only a word here\n\n!and so is this\\", long} {
				if m := send(r, "shop", body); m.Status != "delivered" {
					t.Fatalf("to an idle agent it is %s: %s", m.Status, wire.Or(m.Detail, ""))
				}
				wantOnce(r, client, body)
			}

			r.Run("type", "shop", "half a thought")
			r.UntilScreen("shop", "half a thought")
			held := send(r, "shop", "Rebase on main")
			if held.Status != "held" || *held.Reason != "busy" || strings.Contains(r.Run("inbox", "--json")+r.Run("events", "--json"), "Rebase") {
				t.Fatalf("on a draft it is %+v, or its body is in a list", held)
			}
			r.KillDaemon()
			r.Run("type", "shop", ", finished", "--enter")
			if draft := r.UntilAsked(client, "half a thought, finished").UserText; strings.Contains(draft, "Rebase") {
				t.Errorf("the draft was sent as %q", draft)
			}
			untilStatus(r, held.ID, "delivered")
			wantOnce(r, client, "Rebase on main")
			wantTeamTools(r, client)

			r.UntilState("shop", "idle")
			// The screen that it leaves is no prompt. The end is not awaited: on its way out, Codex can wait for a key.
			untilStatus(r, send(r, "shop", "--raw", "/quit").ID, "delivered")
		})
	}
}

func TestKillingTheDaemonInMidDeliveryLosesAndRepeatsNothing(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Start("claude", "shop")
	for _, wait := range []time.Duration{15, 30, 45, 60, 90, 140} {
		body := fmt.Sprint("Killed after ", int(wait), " ms.")
		pid := *rig.JSON[wire.Status](r, "up").PID
		r.Run("type", "shop", "x")
		r.UntilScreen("shop", "❯\u00a0x")
		m := send(r, "shop", body)
		r.Run("type", "shop", "\x7f")
		time.Sleep(300*time.Millisecond + time.Duration(int(wait))*time.Millisecond) // It aims at the delivery, and any moment will do.
		r.Kill(pid)
		r.Until("the daemon has gone", func() bool { return !r.Alive(pid) })
		untilStatus(r, m.ID, "delivered")
		wantOnce(r, "claude", body)
	}
}

func TestMailGoesWithAToolsResultAndNeverAnswersADialog(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Env = r.Env.With("BELAY_MAILBOX_ESCALATION_SECONDS=1")
	r.Mock.Script("claude", modelmock.State{Mode: modelmock.Hang})
	r.Run("claude", "--detach", "--name", "shop", "--permission-mode", "default", task)
	r.UntilAsked("claude", task)
	first := send(r, "shop", later)
	if first.Status != "held" || *first.Detail != "a turn is running" {
		t.Fatalf("in mid-turn it is %+v", first)
	}
	r.Mock.Script("claude", modelmock.State{Tool: &modelmock.Tool{Name: "Read", Input: map[string]any{"file_path": filepath.Join(r.Repo, "cart.js")}}},
		modelmock.State{Tool: &modelmock.Tool{Name: "Bash", Input: map[string]any{"command": "touch approved"}}})
	untilStatus(r, first.ID, "delivered")
	r.UntilState("shop", "needs-input")
	r.Contains("the request after the tool", r.Asked("claude", "")[1].Body, later)
	r.Contains("the bundle", r.Run("handoff", "shop", "--dry-run"), "Later instructions", later)

	second := send(r, "shop", "yes")
	r.Contains("the attention item", r.UntilAttention("held").Detail, "a dialog is open")
	if r.Agent("shop").State != "needs-input" || !message(r, second.ID).Escalated {
		t.Error("want an escalated message, and the dialog still open")
	}
	r.Run("inbox", "dismiss", fmt.Sprint(second.ID))
	r.Refuses(1, "already dismissed", "inbox", "dismiss", fmt.Sprint(second.ID))
	if items := rig.JSON[[]wire.Attention](r, "attention"); len(items) != 1 {
		t.Errorf("want only the dialog's item, got %+v", items)
	}
}

func TestMailFollowsTheAgentAcrossAHandoff(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Start("claude", "shop")
	r.Mock.Set("claude", modelmock.State{Mode: modelmock.Hang})
	send(r, "shop", task)
	delayed, held := send(r, "shop", "Delayed", "--delay", "3600"), send(r, "shop", later)
	r.Mock.Set("claude", walled(inTwoHours()))
	if takeover := r.UntilAsked("codex", task).UserText; strings.Contains(takeover, "[Belay message") || delayed.Status != "scheduled" {
		t.Errorf("the task is not in the owner's own words:\n%s", takeover)
	}
	untilStatus(r, held.ID, "delivered")
	r.Until("Codex has the message", func() bool { return len(r.Asked("codex", later)) > 0 })
	if len(r.Asked("claude", later)) > 0 {
		t.Error("it was typed at the wall")
	}
}

func TestAnInterruptEndsOnlyATurnAndKeepsAPromptThatComesBack(t *testing.T) {
	for _, client := range []string{"claude", "codex"} {
		t.Run(client, func(t *testing.T) {
			t.Parallel()
			r := rig.New(t)
			r.Start(client, "shop")
			if rig.JSON[wire.Interruption](r, "interrupt", "shop").Interrupted || send(r, "shop", "Hello", "--interrupt").Status != "delivered" {
				t.Fatal("an idle agent was interrupted")
			}
			wantOnce(r, client, "Hello")
			r.Mock.Script(client, modelmock.State{Mode: modelmock.Hang})
			r.Submit("shop", task)
			r.UntilAsked(client, task)
			ordinary := send(r, "shop", "Ordinary", "--no-enter")
			if m := send(r, "shop", "Stop that", "--interrupt"); m.Status != "delivered" {
				t.Fatalf("it is %s: %s", m.Status, wire.Or(m.Detail, ""))
			}
			if got := r.UntilAsked(client, "Stop that").UserText; strings.Contains(got, "Ordinary") {
				t.Errorf("the model got %q", got)
			}
			if saved := r.Events("mail.saved"); client == "claude" && (len(saved) != 1 || message(r, int64(saved[0].Data["id"].(float64))).Body != task) {
				t.Errorf("the prompt was not saved: %+v", saved)
			}
			r.Mock.Release(client)
			untilStatus(r, ordinary.ID, "delivered")
			r.UntilScreen("shop", "Ordinary")
			if len(r.Asked(client, "Ordinary")) > 0 {
				t.Error("--no-enter pressed Enter")
			}
		})
	}
}

func TestRefusedMessagesStoreNothing(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Run("run", "--detach", "--", "cat")
	r.Write("big.txt", strings.Repeat("x", 1<<20))
	r.Refuses(3, "48 KiB", "send", "shop", strings.Repeat("x", 48<<10+1))
	r.Refuses(3, "48 KiB", "send", "shop", "--file", "big.txt")
	r.Refuses(1, `no agent named "nobody"`, "send", "nobody", "hello")
	r.Refuses(2, "empty", "send", "shop", " \x1b[0m")
	for _, delay := range []string{"0", "-1", "3601"} {
		r.Refuses(2, "from 1 to 3600", "send", "shop", "hello", "--delay", delay)
	}
	r.Refuses(2, "--delay", "send", "shop", "hello", "--delay", "1.5")
	if stored := r.Run("inbox", "--all", "--json"); strings.TrimSpace(stored) != "[]" {
		t.Errorf("stored %s", stored)
	}
	r.Write("note.txt", "\uFEFFone\r\ntwo\r\n")
	if m := send(r, "shop", "See", "--file", "note.txt"); *m.Reason != "no-profile" || message(r, m.ID).Body != "See\n\none\ntwo" {
		t.Errorf("to a program it is %+v", message(r, m.ID))
	}
	r.Run("end", "shop")
	if m := send(r, "shop", strings.Repeat("x", 48<<10)); *m.Reason != "no-live-pty" {
		t.Errorf("to an ended agent it is %+v", m)
	}
}

func TestTheSenderIsWhoeverTheTokenSays(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Refuses(1, "not an agent's terminal", "whoami")
	child := r.Script("child", `BELAY_AGENT=boss belay send parent Finished; belay send boss /clear --raw; belay send --all Hello; echo sent
		read wait; BELAY_AGENT=boss belay whoami; cat`)
	r.Run("run", "--detach", "--name", "boss", "--", "sh", "-c", `belay run --detach --name scout -- "$0"; cat`, child)
	r.UntilScreen("boss", "Started scout")
	r.UntilScreen("scout", "sent")
	inbox := rig.JSON[[]wire.Message](r, "inbox")
	if len(inbox) != 2 || inbox[0].From != "scout" || inbox[0].To != "boss" || inbox[1].To != "boss" {
		t.Errorf("the inbox is %+v", inbox)
	}
	person := r.Terminal("attach", "scout")
	person.Until("only the owner may send a raw message")
	r.KillDaemon()
	person.Type("\r")
	person.Until("parent: boss")
	if !strings.Contains(person.Text(), "name: scout") || rig.JSON[wire.Status](r, "status").Running {
		t.Errorf("with the daemon down it says:\n%s", person.Text())
	}
}

func TestMailThatWaitsPastTheThresholdGoesToTheNextLogin(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Mock.Script("claude", modelmock.State{Mode: modelmock.Hang, UsedPercent: 92})
	r.Run("claude", "--detach", "--name", "shop", task)
	r.UntilAsked("claude", task)
	m := send(r, "shop", later)
	r.Mock.Release("claude")
	untilStatus(r, m.ID, "delivered")
	r.UntilAsked("codex", later)
	if len(r.Asked("claude", later)) > 0 {
		t.Error("the login that was nearly out got it too")
	}
}
