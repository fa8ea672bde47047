package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"belay/backend/api/wire"
	"belay/backend/files"
	"belay/fixtures/modelmock"
	"belay/fixtures/rig"
)

// addWorkLogin makes claude:work, whose account in the mock is "work".
func addWorkLogin(r *rig.Rig) wire.Login {
	r.Env = r.Env.With("WORK_TOKEN=dummy-token-for-work")
	return rig.JSON[wire.Login](r, "login", "add", "claude", "Work",
		"--env", "CLAUDE_CODE_OAUTH_TOKEN=$WORK_TOKEN", "--env", "ANTHROPIC_BASE_URL="+r.Mock.URL("work"))
}

func TestASecondLoginKeepsTheWholeConversation(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Write(filepath.Join(r.Home, ".claude", "CLAUDE.md"), "Always count in cents.")
	if added := addWorkLogin(r); added.Login != "claude:work" || !added.SignedIn {
		t.Fatalf("added %+v", added)
	}
	r.Mock.Script("claude", modelmock.State{Text: "An earlier reply."}, walled(inTwoHours()))
	r.Start("claude", "shop")
	r.Converse("shop", "claude", task)
	r.Submit("shop", later)
	r.Contains("the second login's first request", r.UntilAsked("work", "").Body, task, "An earlier reply.", later, "Always count in cents.")
	r.UntilAttention("handoff")
	r.Refuses(3, "shop is on claude:work", "login", "rm", "claude:work")
	if *r.Agent("shop").Login != "claude:work" || len(r.Mock.Requests("codex")) > 0 {
		t.Error("it did not go to the second login")
	}
	expectTokensByLogin(r, "shop", map[string]string{"claude:default": "claude", "claude:work": "work"})
}

func TestLoginsKeepTheirCredentialsApart(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Write(filepath.Join(r.Home, ".claude", ".credentials.json"), `{"claudeAiOauth": {"accessToken": "the-default-logins-token"}}`)
	if bare := rig.JSON[wire.Login](r, "login", "add", "claude", "bare"); bare.SignedIn || !strings.Contains(*bare.Problem, "belay login signin claude:bare") {
		t.Errorf("a new home is %+v", bare)
	}
	addWorkLogin(r)
	r.Must(filepath.WalkDir(string(r.State), func(path string, _ os.DirEntry, err error) error {
		if content, _ := os.ReadFile(path); strings.Contains(string(content), "the-default-logins-token") || strings.Contains(string(content), "dummy-token-for-work") {
			t.Errorf("%s holds a token", path)
		}
		return err
	}))
	r.Refuses(1, "exists", "login", "add", "claude", "work")
	r.Refuses(2, "cannot be a login's name", "login", "add", "claude", "../up")
	r.Refuses(2, "no folder", "login", "add", "codex", "old", "--home", "missing")
	r.Refuses(3, "default login cannot be removed", "login", "rm", "claude")
	r.Env = r.Env.Without("WORK_TOKEN")
	r.Refuses(1, "$WORK_TOKEN, which is not set", "claude", "--login", "work", "--detach")
	r.Run("login", "rm", "claude:work")
	r.Refuses(1, "there is no login claude:work", "claude", "--order", "claude:work", "--detach")
}

func TestPastTheThresholdOnlyAnAgentWithWorkLeftMovesAndOnlyBetweenTurns(t *testing.T) {
	for status, moves := range map[string]bool{"in_progress": true, "completed": false} {
		t.Run(status, func(t *testing.T) {
			t.Parallel()
			r := rig.New(t)
			r.Env = r.Env.With("CLAUDE_CODE_ENABLE_TODO_TOOLS=1", "CLAUDE_CODE_ENABLE_TASKS=0")
			todos := modelmock.Tool{Name: "TodoWrite", Input: map[string]any{
				"todos": []map[string]string{{"content": "Write the tests", "status": status, "activeForm": "Writing the tests"}},
			}}
			r.Mock.Script("claude", modelmock.State{Tool: &todos, UsedPercent: 92}, modelmock.State{Mode: modelmock.Hang, UsedPercent: 92},
				modelmock.State{Text: "I ruled out floats.", UsedPercent: 92})
			r.Run("claude", "--detach", "--name", "shop", "--permission-mode", "default", task)
			r.Contains("the warning", r.UntilAttention("usage").Title, "92% of its 5h window")
			r.Until("the turn is held", func() bool { return len(r.Asked("claude", "")) == 2 })
			if moves {
				r.Until("the board says what it waits for", func() bool {
					return strings.Contains(wire.Or(r.Agent("shop").Outlook, ""), "waiting for the turn to end")
				})
			}
			if len(r.Events("handoff.ending")) > 0 {
				t.Fatal("it moved in mid-turn")
			}
			r.Mock.Release("claude")
			if moves {
				r.UntilAsked("codex", task)
				_, notes, _ := strings.Cut(bundleOf(r, "shop"), "## Notes")
				r.Contains("the bundle's notes", notes[:min(len(notes), 120)], "I ruled out floats.")
				r.Contains("the bundle", bundleOf(r, "shop"), "(in progress) Write the tests")
				return
			}
			r.UntilState("shop", "idle")
			r.Converse("shop", "claude", later)
			if len(r.Events("handoff.ending"))+len(r.Events("leg.told")) > 0 {
				t.Error("an agent that had finished was not left alone")
			}
		})
	}
}

func TestWhenAllAreOutTheTaskResumesOnceAtTheReset(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Env = r.Env.With("BELAY_HANDOFF_WAIT_MINUTES=off")
	addWorkLogin(r)
	r.Start("claude", "shop", "--order", "claude,claude:work")
	reset := time.Now().Add(40 * time.Second).Truncate(time.Second)
	r.Mock.Script("claude", walled(reset), modelmock.State{Text: "Back at work."})
	r.Mock.Set("work", walled(inTwoHours()))
	r.Submit("shop", task)
	item := r.UntilAttention("wall")
	if agent := r.Agent("shop"); time.Now().Before(reset) && (agent.State != "waiting" || !agent.ResumesAt.Equal(*item.Until) || item.Until.Sub(reset).Abs() > 5*time.Second) {
		t.Errorf("want a wait until %s, got %+v and %+v", reset, agent, item)
	}
	r.KillDaemon()
	r.UntilScreen("shop", "Back at work.")
	r.UntilState("shop", "idle")
	asked := r.Asked("claude", "")
	if len(asked) != 2 || asked[1].At.Before(reset) || !strings.Contains(asked[1].Body, task) || len(r.Asked("work", "")) != 1 {
		t.Errorf("the first login was asked %d times, the second %d", len(asked), len(r.Asked("work", "")))
	}
}

func TestANearResetIsWaitedOutAndQuittingTheWaitExits3(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Mock.Set("claude", walled(time.Now().Add(9*time.Minute)))
	person := r.Terminal("claude", "--name", "shop", task)
	r.Contains("the attention item", r.UntilAttention("wall").Detail, "waited out")
	person.Until("resumes in")
	person.Type("\x03")
	if code := person.Wait(); code != 3 || len(r.Mock.Requests("codex")) > 0 {
		t.Errorf("the exit code is %d", code)
	}
}

func TestTheWayBackResumesTheOldConversation(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Mock.Script("claude", modelmock.State{Text: "An earlier reply."}, walled(inTwoHours()), modelmock.State{})
	r.Mock.Set("codex", modelmock.State{Text: "Codex wrote checkout.js."})
	r.Start("claude", "shop")
	r.Converse("shop", "claude", task)
	r.Submit("shop", later)
	r.UntilAttention("handoff")
	r.UntilScreen("shop", "Codex wrote checkout.js.")
	r.Run("login", "retry", "claude")
	if offer := r.UntilAttention("hand-back"); *offer.Login != "claude:default" || *r.Agent("shop").Client != "codex" {
		t.Fatalf("the offer is %+v", offer)
	}
	r.Run("config", "set", "handoff.back", "true")
	r.Contains("the request on the way back", r.UntilAsked("claude", "Codex wrote checkout.js.").Body, "An earlier reply.")
	r.Until("the offer is gone", func() bool {
		return !slices.ContainsFunc(rig.JSON[[]wire.Attention](r, "attention"), func(item wire.Attention) bool { return item.Kind == "hand-back" })
	})
}

func TestAModelsWallMovesDownTheLadderOnOneLogin(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Mock.Script("claude", modelmock.State{Mode: modelmock.Wall, Window: modelmock.SevenDayOpus}, modelmock.State{})
	r.Run("claude", "--detach", "--name", "shop", "--order", "claude/opus,claude/sonnet,codex", "--model", "opus", task)
	r.Contains("the next request", r.UntilAsked("claude", "Belay hand-off").Body, `"model":"claude-sonnet`, task)
	if quota := usageOf(r, "claude:default"); wire.Or(quota.Model, "") != "opus" {
		t.Errorf("the wall's scope is %+v", quota)
	}
}

func TestRestoreBringsAgentsBackInTheirConversations(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	clients := []string{"claude", "codex"}
	for _, name := range clients {
		r.Start(name, name)
		r.Converse(name, name, task)
	}
	// The login shell can run Claude Code, and lacks the key of Codex.
	profile := filepath.Join(r.Home, ".profile")
	exports, err := os.ReadFile(profile)
	r.Must(err)
	r.Write(profile, string(exports)+"unset MOCK_API_KEY\n")
	r.Env = r.Env.Without("CLAUDE_CODE_OAUTH_TOKEN")
	agents := rig.JSON[[]wire.Agent](r, "ls")
	r.KillDaemon()
	for _, agent := range agents {
		r.Kill(*agent.HolderPID)
		r.Until("the holder has gone", func() bool { return !r.Alive(*agent.HolderPID) })
	}
	if restored := rig.JSON[[]wire.Agent](r, "restore"); len(restored) != 2 {
		t.Fatalf("restored %+v", restored)
	}
	for _, name := range clients {
		r.UntilState(name, "idle")
		r.Submit(name, later)
		r.Contains("the request after the restore", r.UntilAsked(name, later).Body, task)
	}
	if items := rig.JSON[[]wire.Attention](r, "attention"); len(items) > 0 {
		t.Errorf("left %+v", items)
	}
}

func TestAChainOfFourClientsKeepsTheTaskWordForWord(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	const task = "Add a checkout; keep `total()` as it is.\n\nPrices are in \"cents\" & never floats — café rules."
	for _, name := range []string{"claude", "codex", "gemini"} {
		r.Mock.Set(name, walled(inTwoHours()))
	}
	r.Run("claude", "--detach", "--name", "shop", "--order", "claude,codex,gemini,pi", task)
	sizes := map[string]int{}
	for _, name := range []string{"codex", "gemini", "pi"} {
		sizes[name] = len(r.UntilAsked(name, task).UserText)
	}
	if bundle := bundleOf(r, "shop"); strings.Count(bundle, task) > 2 || strings.Contains(bundle, "Belay hand-off") || sizes["pi"] > sizes["codex"]+300 {
		t.Errorf("the prompts are %v bytes, and the last bundle is:\n%s", sizes, bundle)
	}
}

func TestRuntimeEventsGiveAnyProgramItsTurns(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Run("run", "--detach", "--", "sh", "-c", `echo "$BELAY_EVENTS_FILE" > where; echo ready; cat`)
	r.UntilScreen("shop", "ready")
	path, err := files.ReadText(filepath.Join(r.Repo, "where"))
	r.Must(err)
	events, err := os.OpenFile(strings.TrimSpace(string(path)), os.O_APPEND|os.O_WRONLY, 0)
	r.Must(err)
	defer events.Close()
	_, err = events.WriteString("\uFEFF{\"type\": \"turn_start\"}\r\nbroken\n\n{\"type\": \"context\", \"used_percent\": 84}\n{\"type\": \"turn_")
	r.Must(err)
	r.Until("the advice is given", func() bool { return r.Agent("shop").Advice != nil })
	_, err = events.WriteString("end\"}\n")
	r.Must(err)
	r.UntilState("shop", "idle")
}
