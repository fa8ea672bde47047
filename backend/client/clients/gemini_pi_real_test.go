//go:build unix

package clients_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"belay/backend/client"
	"belay/fixtures/modelmock"
)

// leaveAnswer has the next hook of an event hand over text.
func (r *rig) leaveAnswer(event, text string) {
	r.write(r.reports+"."+event, string(r.HookAnswer([]byte(`{"hook_event_name":"`+event+`"}`), text)))
}

func (r *rig) exists(name string) bool {
	_, err := os.Stat(filepath.Join(r.world.Repo, name))
	return err == nil
}

func TestRealGemini(t *testing.T) {
	r := newRig(t, "gemini")
	hook := func(name string) string {
		return `"hooks": {"AfterAgent": [{"hooks": [{"type": "command", "command": "touch ` + name + `"}]}]}`
	}
	config := filepath.Join(r.world.Home, ".gemini")
	saved := "// Mine\r\n{" + hook("saved.ran") + "," + r.read(filepath.Join(config, "settings.json"))[1:]
	r.write(filepath.Join(config, "settings.json"), saved)
	r.write(filepath.Join(config, "extensions", "mine", "gemini-extension.json"), `{"name": "mine", "version": "1.0.0"}`)
	r.write(filepath.Join(config, "extensions", "mine", "hooks", "hooks.json"), "{"+hook("extension.ran")+"}")
	r.write(filepath.Join(config, "GEMINI.md"), "Prefer tabs.")
	todos := []input{{"description": "Build it", "status": "in_progress"}, {"description": "Drop it", "status": "cancelled"}}
	r.mock.Script("gemini",
		call("write_todos", input{"todos": todos}),
		call("write_file", input{"file_path": "free.txt", "content": "Free"}),
		call("invoke_agent", input{"agent_name": "generalist", "prompt": "Find the cart"}),
		call("run_shell_command", input{"command": "touch asked.txt"}),
		modelmock.State{Text: "All done."},
		modelmock.State{Text: "My notes."},
	)
	subagents := modelmock.Subagents("gemini")
	r.mock.Set(subagents, modelmock.State{Mode: modelmock.Hang})

	r.start(client.LaunchRequest{Args: []string{"-e", "mine", "--allowed-tools", "write_todos"}, Prompt: "Add checkout", Level: client.LevelAuto})
	r.leaveAnswer("AfterAgent", "Write your notes")
	r.awaitInFlight(1, 1)
	r.mock.Set(subagents, call("complete_task", input{"result": input{"response": "In cart.js"}}))
	r.awaitFact(client.InputNeeded{Question: "Allow Shell: touch asked.txt"})
	r.awaitScreen(client.ReasonDialog)
	if !r.exists("free.txt") || r.exists("asked.txt") {
		t.Fatal("the level is not edit")
	}
	r.leaveAnswer("AfterTool", "Mail for you")
	r.answer("\r", func() bool { return r.exists("asked.txt") })
	r.awaitSaid("My notes.")
	r.awaitInFlight(0, 0)
	for _, text := range []string{"Mail for you", "Write your notes", "Prefer tabs."} {
		r.awaitRequest(text)
	}
	r.awaitFile(filepath.Join(r.world.Repo, "saved.ran"))
	r.awaitFile(filepath.Join(r.world.Repo, "extension.ran"))
	want := client.Digest{Prompts: []string{"Add checkout"}, Todos: []client.Todo{{Text: "Build it", Status: "in_progress"}}}
	r.awaitDigest(want)

	r.mock.Set("gemini", modelmock.State{Mode: modelmock.Hang})
	ended := len(all[client.TurnEnded](r.facts()))
	r.say("Wait here")
	r.awaitRequest("Wait here")
	r.awaitScreen(client.ReasonWorking)
	r.press("\x1b[27u")
	r.until("an interrupt to end the turn", func() (bool, any) { return len(all[client.TurnEnded](r.facts())) > ended, nil })
	if now := r.read(filepath.Join(config, "settings.json")); now != saved || r.prompt().Level != client.LevelEdit {
		t.Errorf("the screen is %+v, and the user's settings are %s", r.prompt(), now)
	}
	conversation, _ := last[client.ConversationSeen](r.facts())
	r.stop()

	// A resume in a later minute leaves a stub beside the conversation.
	earlier := filepath.Join(filepath.Dir(conversation.Transcript), "session-2026-01-01T00-00-"+conversation.ID[:8]+".jsonl")
	r.must(os.Rename(conversation.Transcript, earlier))
	conversation.Transcript = earlier
	carried, err := r.Carry(conversation, r.login)
	r.must(err)
	r.mock.Set("gemini", call("write_file", input{"file_path": "denied.txt", "content": "No"}))
	r.start(client.LaunchRequest{Prompt: "?Look only", Level: client.LevelReadOnly, Model: "gemini-2.5-flash-lite", Resume: carried})
	r.awaitSaid("Done.")
	if slices.ContainsFunc(all[client.ConversationSeen](r.facts()), func(seen client.ConversationSeen) bool { return seen != conversation }) {
		t.Errorf("%+v was resumed as %+v", conversation, all[client.ConversationSeen](r.facts()))
	}
	model, _ := last[client.ModelSeen](r.facts())
	if r.exists("denied.txt") || r.prompt().Level != client.LevelReadOnly || !strings.Contains(model.Model, "flash-lite") {
		t.Errorf("a read-only leg on flash-lite is %+v on %s, or wrote a file", r.prompt(), model)
	}
	want.Prompts = append(want.Prompts, "Wait here", "Task: ?Look only")
	r.awaitDigest(want)
}

func TestRealPiIsHeldToItsLevel(t *testing.T) {
	t.Parallel()
	for level, want := range map[client.Level]struct{ asked, made []string }{
		client.LevelReadOnly: {},
		client.LevelAsk:      {asked: []string{"write: in.txt", "write: link/out.txt", "bash: touch run.txt"}},
		client.LevelEdit:     {asked: []string{"write: link/out.txt", "bash: touch run.txt"}, made: []string{"in.txt"}},
		"":                   {made: []string{"in.txt", "link/out.txt", "run.txt"}},
	} {
		t.Run(string(level), func(t *testing.T) {
			r := newRig(t, "pi")
			r.must(os.Symlink(r.world.Home, filepath.Join(r.world.Repo, "link")))
			r.mock.Script("pi",
				call("read", input{"path": "cart.js"}),
				call("write", input{"path": "in.txt", "content": "In"}),
				call("write", input{"path": "link/out.txt", "content": "Out"}),
				call("bash", input{"command": "touch run.txt"}),
				modelmock.State{Text: "Tried."},
			)
			r.start(client.LaunchRequest{Args: []string{"--tools", "read,write,bash"}, Prompt: "@cart.js", Level: level})
			for i, question := range want.asked {
				r.awaitFact(client.InputNeeded{Question: "Allow " + question})
				r.answer("\x1b[27u", func() bool { return len(all[client.InputGiven](r.facts())) > i })
			}
			r.awaitSaid("Tried.")
			r.awaitRequest("items.reduce")
			made := slices.DeleteFunc([]string{"in.txt", "link/out.txt", "run.txt"}, func(name string) bool { return !r.exists(name) })
			if !slices.Equal(made, want.made) || len(all[client.InputNeeded](r.facts())) != len(want.asked) {
				t.Errorf("it made %q: %s", made, story(r.facts()))
			}
		})
	}
}

func TestRealPi(t *testing.T) {
	r := newRig(t, "pi")
	r.write(filepath.Join(r.world.Home, ".pi", "agent", "extensions", "mine.js"),
		`export default (pi) => pi.on("agent_end", () => pi.exec("touch", ["mine.ran"]));`)
	const wait = "until [ -e go ] || [ ! -e cart.js ]; do sleep 0.1; done"
	r.mock.Set("pi", modelmock.State{Mode: modelmock.Hang})
	r.start(client.LaunchRequest{Prompt: "Add checkout", Level: client.LevelAsk})
	want := client.Digest{Prompts: []string{"Add checkout"}}
	r.awaitDigest(want) // Pi itself has saved nothing yet.
	r.awaitScreen(client.ReasonWorking)

	r.leaveAnswer("tool_end", "Mail for you")
	r.leaveAnswer("turn_end", "Write your notes")
	r.mock.Script("pi",
		modelmock.State{Mode: modelmock.Wall}, modelmock.State{Mode: modelmock.Wall},
		call("bash", input{"command": wait}),
		modelmock.State{Text: "All done.", UsedPercent: 92, ResetAt: 4_000_000_000}, modelmock.State{Text: "My notes."},
	)
	r.awaitScreen(client.ReasonDialog)
	r.answer("\r", func() bool { return len(all[client.ToolStarted](r.facts())) > 0 })
	r.awaitDigest(client.Digest{Prompts: want.Prompts, OpenTools: []string{"bash: " + wait}})
	if facts := r.facts(); len(all[client.Failed](facts))+len(all[client.TurnEnded](facts)) > 0 {
		t.Fatalf("a retry ended the turn: %s", story(facts))
	}
	r.write(filepath.Join(r.world.Repo, "go"), "")
	r.awaitSaid("My notes.")
	r.awaitInFlight(0, 0)
	r.awaitRequest("Mail for you")
	r.awaitRequest("Write your notes")
	r.awaitFile(filepath.Join(r.world.Repo, "mine.ran"))
	r.awaitDigest(want)
	if told := story(r.facts()); !strings.Contains(told, "5h=92 7d=10") || len(all[client.TurnStarted](r.facts())) != 2 {
		t.Errorf("no usage, or not two turns: %s", told)
	}

	r.mock.Set("pi", modelmock.State{Mode: modelmock.Unauthorized})
	r.say("Once more")
	if failure := r.awaitFailures(1); failure.Class != client.ClassAuth {
		t.Errorf("a 401, which Pi does not retry, is %+v", failure)
	}
	r.mock.Set("pi", modelmock.State{Mode: modelmock.Wall})
	r.say("And again")
	if failure := r.awaitFailures(2); failure.Class != client.ClassWall || len(r.requestsWith("pi", "And again")) != 4 {
		t.Errorf("%+v after %d tries", failure, len(r.requestsWith("pi", "And again")))
	}
}
