//go:build unix

package clients_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"belay/backend/client"
	"belay/fixtures/modelmock"
)

type input = map[string]any

func eachClient(t *testing.T, test func(r *rig)) {
	t.Parallel()
	for name := range both() {
		t.Run(name, func(t *testing.T) { test(newRig(t, name)) })
	}
}

func (r *rig) awaitFailures(count int) client.Failure {
	r.Helper()
	r.until(fmt.Sprint(count, " failures"), func() (bool, any) { return len(all[client.Failed](r.facts())) == count, r.facts() })
	failed, _ := last[client.Failed](r.facts())
	return failed.Failure
}

func TestRealLegFromPromptToWall(t *testing.T) {
	eachClient(t, func(r *rig) {
		reset := time.Now().Add(2 * time.Hour).Truncate(time.Second)
		r.login.Env = r.login.Env.With("CLAUDE_CODE_MAX_RETRIES=0")
		r.mock.Set(r.Name(), modelmock.State{Text: "You've hit your usage limit.", UsedPercent: 93, ResetAt: reset.Unix(), InputTokens: 129_180})
		r.start(client.LaunchRequest{Prompt: "/clear the cart", Level: client.LevelAsk})
		r.awaitFact(client.TurnStarted{Prompt: "Task: /clear the cart"})
		r.awaitFact(client.LevelSeen{Level: client.LevelAsk})
		r.awaitFact(client.Replied{})
		r.awaitFact(client.TurnEnded{})
		r.awaitFact(client.ContextSeen{UsedPercent: map[string]float64{"claude": 13, "codex": 50}[r.Name()]})
		r.until("usage", func() (bool, any) {
			usage, seen := last[client.UsageSeen](r.facts())
			return seen && usage.Windows[0] == client.Window{Name: "5h", UsedPercent: 93, ResetsAt: reset.UTC()}, usage
		})
		r.awaitScreen(client.ReasonEmpty)
		r.awaitFailures(0)

		r.mock.Set(r.Name(), map[string]modelmock.State{
			"claude": call("Bash", input{"command": "touch cart.txt"}),
			"codex":  call("exec_command", input{"cmd": "touch cart.txt", "sandbox_permissions": "require_escalated", "justification": "May I?"}),
		}[r.Name()])
		r.say("Make the file")
		r.awaitFact(client.InputNeeded{Question: "Allow Bash: touch cart.txt"})
		r.awaitScreen(client.ReasonDialog)
		r.awaitInFlight(1, 0)
		ended := len(all[client.TurnEnded](r.facts()))
		r.answer("\x1b[27u", func() bool { return r.prompt().Clear() && len(all[client.TurnEnded](r.facts())) > ended })
		r.awaitInFlight(0, 0)

		r.mock.Set(r.Name(), modelmock.State{Mode: modelmock.Throttled})
		r.say("Try again")
		if failure := r.awaitFailures(1); failure.Class != client.ClassTransient {
			r.Errorf("a plain 429 is %+v", failure)
		}
		r.awaitScreen(client.ReasonEmpty)

		r.mock.Set(r.Name(), modelmock.State{Mode: modelmock.Wall, ResetAt: reset.Unix()})
		r.say("Now add checkout")
		if failure := r.awaitFailures(2); failure.Class != client.ClassWall || reset.Sub(failure.ResetsAt).Abs() >= time.Minute {
			r.Errorf("a wall until %v is %+v", reset, failure)
		}
		r.awaitScreen(client.ReasonEmpty)
		r.awaitDigest(client.Digest{Prompts: []string{"Task: /clear the cart", "Make the file", "Try again", "Now add checkout"}})
	})
}

func TestRealClientsTakeEachLevel(t *testing.T) {
	eachClient(t, func(r *rig) {
		for _, level := range []client.Level{client.LevelReadOnly, client.LevelEdit, client.LevelAuto} {
			request := client.LaunchRequest{Prompt: "--version " + string(level), Level: level}
			if level == client.LevelEdit { // A resumed conversation takes the new level, and the hooks.
				request.Args = map[string][]string{"claude": {"--continue"}, "codex": {"resume", "--last"}}[r.Name()]
			}
			r.start(request)
			r.awaitRequest(request.Prompt)
			if r.Name() == "codex" && level == client.LevelAuto {
				level = client.LevelEdit
			}
			r.awaitFact(client.LevelSeen{Level: level})
			r.awaitFact(client.Replied{})
			r.stop()
		}
	})
}

func (r *rig) awaitFile(path string) {
	r.Helper()
	r.until(path, func() (bool, any) {
		_, err := os.Stat(path)
		return err == nil, err
	})
}

func TestRealClaudeKeepsTheUsersSettings(t *testing.T) {
	r := newRig(t, "claude")
	hook := func(name string) string {
		return `"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "touch ` + name + `"}]}]}`
	}
	saved := `{"statusLine": {"type": "command", "command": "echo my own line"}, ` + hook("saved.ran") + `}`
	savedPath := r.write(filepath.Join(r.world.Home, ".claude", "settings.json"), saved)
	r.write(filepath.Join(r.world.Repo, "conf", "mine.json"),
		"\ufeff{\r\n"+hook("flag.ran")+",\r\n"+`"permissions": {"deny": ["Read(/private/**)"]}}`+"\r\n")
	private := r.write(filepath.Join(r.world.Repo, "conf", "private", "plan.txt"), "the private plan")
	r.mock.Set("claude", call("Read", input{"file_path": private}))

	r.start(client.LaunchRequest{Args: []string{"--settings=conf/mine.json", "Read the plan"}, Level: client.LevelAsk})
	r.awaitFact(client.TurnEnded{})
	r.awaitFile(filepath.Join(r.world.Repo, "saved.ran"))
	r.awaitFile(filepath.Join(r.world.Repo, "flag.ran"))
	r.awaitText("my own line")
	for _, request := range r.mock.Requests("claude") {
		if strings.Contains(request.Body, "the private plan") {
			t.Error("a deny rule lost its meaning")
		}
	}
	if now, err := os.ReadFile(savedPath); err != nil || string(now) != saved {
		t.Errorf("the user's settings are now %s (%v)", now, err)
	}
}

func TestRealCodexKeepsTheUsersHooks(t *testing.T) {
	r := newRig(t, "codex")
	hook := func(name string) string { return `Stop=[{hooks=[{type="command",command="touch ` + name + `"}]}]` }
	path := filepath.Join(r.world.Home, ".codex", "config.toml")
	config, err := os.ReadFile(path)
	r.must(err)
	r.write(path, string(config)+"\n[hooks]\n"+hook("saved.ran")+"\n")
	request := client.LaunchRequest{Args: []string{"-c", "hooks." + hook("flag.ran")}}

	// Codex asks about the user's own two hooks, once.
	r.start(request)
	r.awaitText("2 hooks are new")
	r.awaitScreen(client.ReasonDialog)
	r.answer("2\r", func() bool {
		config, err := os.ReadFile(path)
		return err == nil && strings.Count(string(config), "trusted_hash") == 2
	})
	r.stop()

	request.Prompt = "!rm cart.js"
	r.start(request)
	r.awaitFact(client.TurnStarted{Prompt: "Task: !rm cart.js"})
	r.awaitFile(filepath.Join(r.world.Repo, "saved.ran"))
	r.awaitFile(filepath.Join(r.world.Repo, "flag.ran"))
}

func TestRealClaudeDigest(t *testing.T) {
	r := newRig(t, "claude")
	r.login.Env = r.login.Env.With("CLAUDE_CODE_ENABLE_TODO_TOOLS=1")
	r.write(filepath.Join(r.world.Home, ".claude", "commands", "audit.md"), "Audit $ARGUMENTS")
	subagents := modelmock.Subagents("claude")
	r.mock.Set(subagents, modelmock.State{Mode: modelmock.Hang})
	r.mock.Script("claude",
		call("Bash", input{"command": "sleep 120", "run_in_background": true}),
		call("Bash", input{"command": "true", "run_in_background": true}),
		call("TaskCreate", input{"subject": "Build it", "description": "The page"}),
		call("TaskUpdate", input{"taskId": "1", "status": "in_progress"}),
		call("Agent", input{"description": "Scan", "prompt": "Find the cart", "subagent_type": "general-purpose"}),
		call("Bash", input{"command": "sh wait.sh"}),
		modelmock.State{Text: "All started."},
	)
	r.write(filepath.Join(r.world.Repo, "wait.sh"), "until [ -e go ] || [ ! -e wait.sh ]; do sleep 0.1; done")
	r.start(client.LaunchRequest{Args: []string{"--allowedTools", "Bash"}, Prompt: "Add checkout", Level: client.LevelAsk})
	want := client.Digest{
		Prompts: []string{"Add checkout"}, OpenTools: []string{"Bash: sh wait.sh"}, Subagents: []string{"Scan: Find the cart"},
		BackgroundJobs: []string{"sleep 120"}, Todos: []client.Todo{{Text: "Build it", Status: "in_progress"}},
	}
	r.awaitDigest(want)
	r.awaitInFlight(1, 1)
	r.awaitScreen(client.ReasonWorking)
	r.say("Use SQLite")
	want.Prompts = append(want.Prompts, "Use SQLite")
	r.awaitDigest(want)

	r.write(filepath.Join(r.world.Repo, "go"), "")
	r.awaitText("All started.")
	r.mock.Set("claude", modelmock.State{Mode: modelmock.Hang, Text: "Noted."})
	r.mock.Set(subagents, modelmock.State{Mode: modelmock.Wall})
	want.OpenTools, want.Subagents = nil, []string{"Scan: Find the cart (stopped by an error)"}
	r.awaitDigest(want)
	r.awaitInFlight(0, 0)
	r.mock.Release("claude")
	want.Subagents = nil
	r.awaitDigest(want)
	r.awaitScreen(client.ReasonEmpty)
	r.awaitFailures(0)

	r.mock.Set("claude", modelmock.State{Text: "Audited."})
	r.say("/audit the cart")
	r.awaitText("Audited.")
	r.awaitScreen(client.ReasonEmpty)
	r.say("/compact keep it short")
	r.awaitText("Compacted")
	r.awaitScreen(client.ReasonEmpty)

	r.mock.Set("claude", modelmock.State{Mode: modelmock.Hang})
	r.say("Drop the database")
	r.awaitRequest("Drop the database")
	r.press("\x1b[27u")
	r.until("the prompt to come back", func() (bool, any) { return r.prompt().Draft == "Drop the database", r.prompt() })
	r.press(" never")
	r.awaitText("database never")
	r.press("\r")
	want.Prompts = append(want.Prompts, "/audit the cart", "Drop the database never")
	r.awaitDigest(want)
	r.stop()
	r.awaitDigest(want)
}

func TestRealCodexDigest(t *testing.T) {
	t.Parallel()
	// The test does not depend on this machine letting Codex build its sandbox.
	args := []string{"-c", "tools.update_plan.enabled=true", "--sandbox", "danger-full-access"}
	const wait = "until [ -e go ] || [ ! -e cart.js ]; do sleep 0.1; done"
	script := func(source string) modelmock.State {
		return modelmock.State{Tool: &modelmock.Tool{Name: "exec", Source: source}}
	}
	spawn := func(namespace string, arguments input) modelmock.State {
		return modelmock.State{Tool: &modelmock.Tool{Namespace: namespace, Name: "spawn_agent", Input: arguments}}
	}
	for model, style := range map[string]struct {
		calls                  []modelmock.State
		open, subagent, failed string
	}{
		"mock-model": {open: "exec_command: " + wait, subagent: "Find the cart", failed: " (stopped by an error)", calls: []modelmock.State{
			call("exec_command", input{"cmd": "sleep 120", "yield_time_ms": 250}),
			call("exec_command", input{"cmd": "sleep 1", "yield_time_ms": 250}),
			call("update_plan", input{"plan": []input{{"step": "Build it", "status": "in_progress"}}}),
			spawn("multi_agent_v1", input{"message": "Find the cart"}),
			call("exec_command", input{"cmd": wait, "yield_time_ms": 30_000}),
		}},
		"gpt-6-sol": {subagent: "/root/scan: Find the cart", calls: []modelmock.State{
			script(`await tools.exec_command({cmd: "sleep 120", yield_time_ms: 250})`),
			script(`await tools.exec_command({cmd: 'sleep 1', yield_time_ms: 250}); await tools.exec_command({cmd: "echo \"a\""})`),
			script(`throw 1; await tools.exec_command({cmd: "never"})`),
			script(`await tools.update_plan({plan: [{step: "Build it", status: "in_progress"}]})`),
			spawn("collaboration", input{"message": "Find the cart", "task_name": "scan"}),
		}},
	} {
		t.Run(model, func(t *testing.T) {
			r := newRig(t, "codex")
			subagents := modelmock.Subagents("codex")
			r.mock.Set(subagents, modelmock.State{Mode: modelmock.Hang})
			r.mock.Script("codex", append(style.calls, modelmock.State{Text: "All started."})...)
			r.start(client.LaunchRequest{Args: append([]string{"-m", model}, args...), Prompt: "Add checkout"})
			want := client.Digest{
				Prompts: []string{"Add checkout"}, Subagents: []string{style.subagent},
				BackgroundJobs: []string{"sleep 120"}, Todos: []client.Todo{{Text: "Build it", Status: "in_progress"}},
			}
			if style.open != "" {
				want.OpenTools = []string{style.open}
			}
			r.awaitDigest(want)
			r.write(filepath.Join(r.world.Repo, "go"), "")
			r.awaitReply("All started.") // Until its turn has ended, the model would be told of the failure at once.
			r.awaitInFlight(0, 1)
			r.mock.Set(subagents, modelmock.State{Mode: modelmock.Wall})
			r.awaitText("5h limit")
			r.awaitInFlight(0, 0)
			want.OpenTools, want.Subagents = nil, []string{style.subagent + style.failed}
			r.awaitDigest(want)
			r.awaitScreen(client.ReasonEmpty)
			r.awaitFailures(0)

			r.say("/compact")
			r.awaitText("Context compacted")
			r.awaitScreen(client.ReasonEmpty)
			r.say("Use SQLite")
			want.Prompts, want.Subagents = append(want.Prompts, "Use SQLite"), nil
			r.awaitDigest(want)
			r.stop()

			r.start(client.LaunchRequest{Args: []string{"fork", "--last"}, Prompt: "Go on"})
			want.Prompts = append(want.Prompts, "Go on")
			r.awaitDigest(want)
		})
	}
}

func TestRealConversationGoesToAnotherLoginAndBack(t *testing.T) {
	eachClient(t, func(r *rig) {
		isClaude := r.Name() == "claude"
		r.login.Env = r.login.Env.With("CLAUDE_CODE_ENABLE_TODO_TOOLS=1")
		first, second := r.login, r.secondLogin("work")
		second.Env = second.Env.With("CLAUDE_CODE_ENABLE_TODO_TOOLS=1")
		r.mock.Set(modelmock.Subagents(r.Name()), modelmock.State{Text: "The scan found a cart."})
		opening := []modelmock.State{{Tool: &modelmock.Tool{Namespace: "multi_agent_v1", Name: "spawn_agent", Input: input{"message": "Scan"}}}}
		if isClaude {
			opening = []modelmock.State{
				call("TaskCreate", input{"subject": "Build it", "description": "The page"}),
				call("Agent", input{"description": "Scan", "prompt": "Scan", "subagent_type": "general-purpose"}),
			}
		}
		r.mock.Script(r.Name(), append(opening, modelmock.State{Text: "First reply."})...)
		r.start(client.LaunchRequest{Prompt: "Add checkout", Level: client.LevelAsk})
		conversation := r.awaitReply("First reply.")
		r.awaitInFlight(0, 0)
		r.stop()
		r.expectSubagent(conversation.ID, "assistant: The scan found a cart.")
		earlier := []string{"Add checkout", "First reply."}
		if !isClaude { // A fork's rollout holds only what is new.
			r.mock.Set("codex", modelmock.State{Text: "Forked reply."})
			r.start(client.LaunchRequest{Args: []string{"fork", conversation.ID}, Prompt: "Try another way"})
			conversation, earlier = r.awaitReply("Forked reply."), append(earlier, "Forked reply.")
			r.stop()
		}
		if same, err := r.Carry(conversation, first); same != conversation || err != nil {
			r.Errorf("within one login it became %+v (%v)", same, err)
		}

		resume := func(login client.Login, account string, request client.LaunchRequest, reply string) string {
			r.Helper()
			var err error
			request.Resume, err = r.Carry(conversation, login)
			r.must(err)
			before := len(r.mainRequests(account))
			r.login, request.Level = login, client.LevelAsk
			r.start(request)
			if request.Prompt == "" {
				r.awaitText(earlier[len(earlier)-1])
				r.awaitScreen(client.ReasonEmpty)
				r.say("And then?")
			}
			if seen := r.awaitReply(reply); seen != request.Resume || seen.ID != conversation.ID {
				r.Fatalf("resumed %+v as %+v, and hooks report %+v", conversation, request.Resume, seen)
			}
			r.stop()
			body := r.mainRequests(account)[before].Body
			for _, text := range append(earlier, request.Model) {
				if !strings.Contains(body, text) {
					r.Errorf("the first request of %s lacks %q", account, text)
				}
			}
			conversation, earlier = request.Resume, append(earlier, reply)
			return r.mainRequests(account)[len(r.mainRequests(account))-1].Body
		}
		script := []modelmock.State{{Text: "Second reply."}}
		if isClaude {
			script = append([]modelmock.State{call("TaskList", nil)}, script...)
		}
		r.mock.Script("work", script...)
		model := map[string]string{"claude": "claude-opus-5-5", "codex": "other-model"}[r.Name()]
		body := resume(second, "work", client.LaunchRequest{Prompt: "Belay: go on", Model: model}, "Second reply.")
		if isClaude && !strings.Contains(body, "[pending] Build it") {
			r.Error("the to-do stayed behind")
		}
		subagent := map[string]string{"claude": "projects/*/*/subagents/*.jsonl", "codex": "sessions/*/*/*/*.jsonl"}[r.Name()]
		carried, _ := filepath.Glob(filepath.Join(r.root, "lögins", "work", subagent))
		if want := map[string]int{"claude": 1, "codex": 3}[r.Name()]; len(carried) != want {
			r.Errorf("carried %q", carried)
		}

		first.Dir = filepath.Join(r.world.Repo, "web")
		r.must(os.Mkdir(first.Dir, 0o700))
		r.mock.Set(r.Name(), modelmock.State{Text: "Third reply."})
		resume(first, r.Name(), client.LaunchRequest{}, "Third reply.")
		r.awaitTokens(second)

		r.must(os.Remove(conversation.Transcript))
		if _, err := r.Carry(conversation, second); !errors.Is(err, fs.ErrNotExist) {
			r.Errorf("carrying what is gone: %v", err)
		}
	})
}

func TestRealCodexComesBackAfterARewind(t *testing.T) {
	r := newRig(t, "codex")
	first, second := r.login, r.secondLogin("work")
	r.mock.Script("codex", modelmock.State{Text: "Reply one."}, modelmock.State{Text: "Reply four."})
	r.mock.Script("work", modelmock.State{Text: "Reply two."}, modelmock.State{Text: "Reply three."})
	moveTo := func(login client.Login, conversation client.ConversationSeen, prompt string) {
		r.stop()
		carried, err := r.Carry(conversation, login)
		r.must(err)
		r.login = login
		r.start(client.LaunchRequest{Prompt: prompt, Resume: carried})
	}
	r.start(client.LaunchRequest{Prompt: "Say one"})
	moveTo(second, r.awaitReply("Reply one."), "Say two")
	r.awaitReply("Reply two.")
	r.press("\x1b[27u")
	r.awaitText("esc again")
	r.press("\x1b[27u\r")
	r.until("the prompt to come back", func() (bool, any) { return r.prompt().Draft == "Say two", r.prompt() })
	r.press("\r")
	moveTo(first, r.awaitReply("Reply three."), "Say four")
	r.awaitReply("Reply four.")
	r.awaitTokens(second)
	body := r.mainRequests("codex")[1].Body
	if got := regexp.MustCompile(`Reply \w+\.`).FindAllString(body, -1); fmt.Sprint(got) != "[Reply one. Reply three.]" {
		t.Errorf("the conversation came back with %q", got)
	}
}

func TestRealHookAnswersReachTheModel(t *testing.T) {
	t.Parallel()
	unconfined := []string{"--sandbox", "danger-full-access"}
	for name, each := range map[string]struct {
		client string
		args   []string
		tool   modelmock.State
	}{
		"claude": {"claude", []string{"--allowedTools", "Bash"}, call("Bash", input{"command": "true"})},
		"codex":  {"codex", unconfined, call("exec_command", input{"cmd": "true"})},
		"codex with scripts": {
			"codex", append([]string{"-m", "gpt-6-sol"}, unconfined...),
			modelmock.State{Tool: &modelmock.Tool{Name: "exec", Source: `await tools.exec_command({cmd: "true"})`}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, each.client)
			r.mock.Script(each.client, each.tool, modelmock.State{Text: "Ready."})
			r.start(client.LaunchRequest{Args: each.args, Prompt: "Get ready", Level: client.LevelAsk})
			r.awaitReply("Ready.")
			texts := map[client.Moment]string{client.MidTurn: "[Belay] Mail has come", client.TurnEnd: "Belay asks for your notes"}
			long := "\n" + strings.Repeat("Say \"why\" <é>. ", 500) + "That is all"
			for line := range strings.Lines(r.read(r.reports)) {
				payload := []byte(strings.TrimPrefix(line, "hook "))
				if moment := r.HookMoment(payload); moment != client.NoMoment {
					r.write(r.reports+"."+gjson.GetBytes(payload, "hook_event_name").Str, string(r.HookAnswer(payload, texts[moment]+long)))
				}
			}
			r.mock.Script(each.client, each.tool, modelmock.State{Text: "Finished."}, modelmock.State{Text: "My notes."})
			r.say("Add checkout")
			r.awaitReply("My notes.")
			requests := r.mainRequests(each.client)
			for i, text := range []string{texts[client.MidTurn], texts[client.TurnEnd]} {
				if body := requests[3+i].Body; !strings.Contains(body, text) || strings.Count(body, "why") < 500*(i+1) {
					t.Errorf("the next request lacks %q, or part of it", text)
				}
			}
			facts := r.facts()
			if got := fmt.Sprint(all[client.Said](facts), all[client.TurnStarted](facts)); got != "[{Ready.} {Finished.} {My notes.}] [{Get ready} {Add checkout}]" {
				t.Errorf("replies and prompts are %s", got)
			}
			r.awaitDigest(client.Digest{Prompts: []string{"Get ready", "Add checkout"}})
		})
	}
}

func TestRealClaudeEndsWhatThePersonStops(t *testing.T) {
	r := newRig(t, "claude")
	r.mock.Set(modelmock.Subagents("claude"), modelmock.State{Mode: modelmock.Hang})
	r.mock.Script("claude",
		call("Read", input{"file_path": filepath.Join(r.world.Repo, "missing")}),
		call("Agent", input{"description": "Scan", "prompt": "Scan", "subagent_type": "general-purpose"}),
		call("Bash", input{"command": "tail -f cart.js"}),
		modelmock.State{Mode: modelmock.Hang},
	)
	r.start(client.LaunchRequest{Args: []string{"--allowedTools", "Bash"}, Prompt: "Add checkout", Level: client.LevelAsk})
	r.awaitText("tail -f")
	r.awaitInFlight(1, 1)
	r.press("\x1b[27u")
	r.awaitInFlight(0, 1)
	r.press("\x18\x0b")
	r.awaitText("again")
	r.press("\x18\x0b")
	r.awaitInFlight(0, 0)
	r.awaitFact(client.TurnStarted{})
}

func TestRealCodexFollowsASubagentGivenMoreWork(t *testing.T) {
	r := newRig(t, "codex")
	subagents := modelmock.Subagents("codex")
	ask := func(tool string, arguments input, running int) {
		r.Helper()
		r.mock.Set(subagents, modelmock.State{Mode: modelmock.Hang})
		r.mock.Script("codex",
			modelmock.State{Tool: &modelmock.Tool{Namespace: "collaboration", Name: tool, Input: arguments}},
			modelmock.State{Text: "Called " + tool})
		r.say("Use " + tool)
		r.awaitReply("Called " + tool)
		r.awaitInFlight(0, running)
	}
	r.start(client.LaunchRequest{Model: "gpt-6-sol"})
	r.awaitScreen(client.ReasonEmpty)
	ask("spawn_agent", input{"message": "Scan", "task_name": "scan"}, 1)
	r.mock.Release(subagents)
	r.awaitFact(client.SubagentEnded{ID: "/root/scan"})
	ask("send_message", input{"message": "Thanks", "target": "scan"}, 0)
	ask("followup_task", input{"message": "Scan again", "target": "scan"}, 1)
	ask("interrupt_agent", input{"target": "scan"}, 0)
}
