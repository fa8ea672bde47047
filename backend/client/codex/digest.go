package codex

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"belay/backend/client"
	"belay/backend/client/internal/digest"
)

// Digest implements client.TranscriptReader.
func (Client) Digest(login client.Login, conversation client.ConversationSeen) (client.Digest, error) {
	var d digester
	if err := readHistory(homeDir(login), conversation.Transcript, d.read); err != nil {
		return client.Digest{}, fmt.Errorf("read Codex's rollout: %w", err)
	}
	return d.Digest(), nil
}

type digester struct {
	digest.Builder
	// commands are the shell commands that have neither answered nor ended.
	commands digest.Table[string]
	// scripts have the commands of each script that has not answered.
	scripts digest.Table[[]string]
	goal    string
	// turns has the number of prompts that came before each turn.
	turns []int
}

func (d *digester) turn(prompt string) {
	d.turns = append(d.turns, len(d.Prompts))
	d.Prompt(prompt)
}

func (d *digester) read(r record) {
	switch r.kind {
	case "event_msg/item_completed":
		d.item(r.payload.Get("item"))
	case "event_msg/user_message": // Rollouts from before paginated history have these two instead.
		d.turn(r.payload.Get("message").Str)
	case "event_msg/agent_message":
		d.Reply(r.payload.Get("message").Str)
	case "event_msg/thread_rolled_back":
		if kept := turnsKept(r, len(d.turns)); kept < len(d.turns) {
			d.Rewind(d.turns[kept])
			d.turns = d.turns[:kept]
		}
	case "event_msg/thread_goal_updated":
		if goal := r.payload.Get("goal.objective").Str; goal != d.goal && goal != "" {
			d.goal = goal
			d.Prompt("/goal " + goal)
		}
	case "response_item/function_call", "response_item/custom_tool_call":
		d.call(r.payload)
	case "response_item/function_call_output", "response_item/custom_tool_call_output":
		output := r.payload.Get("output")
		d.output(r.payload.Get("call_id").Str, cmp.Or(output.Str, output.Get("0.text").Str))
	case "response_item/agent_message":
		// One that succeeded was reported as completed before this.
		if strings.HasPrefix(r.payload.Get("content.0.text").Str, finalAnswer) {
			d.SubagentFailed(r.payload.Get("author").Str)
		}
	case "response_item/message":
		if notice, ok := strings.CutPrefix(r.payload.Get("content.0.text").Str, subagentNotice); ok {
			news := gjson.Parse(notice)
			d.subagentIs(news.Get("agent_path").Str, news.Get("status"))
		}
	}
}

func (d *digester) item(item gjson.Result) {
	switch item.Get("type").Str {
	case "UserMessage":
		d.turn(textOf(item))
	case "AgentMessage":
		d.Reply(textOf(item))
	case "Plan":
		d.Reply(item.Get("text").Str)
	case "CommandExecution":
		d.commands.Take(item.Get("id").Str)
		d.Jobs.Take(item.Get("process_id").String())
		d.Jobs.Take(scriptJob(item.Get("command.@reverse.0").Str))
	case "SubAgentActivity":
		call, _ := d.Tools.Get(item.Get("id").Str)
		tool, task, _ := strings.Cut(call, ": ")
		switch path := item.Get("agent_path").Str; {
		case tool == "spawn_agent" || tool == "followup_task":
			d.Subagents.Put(path, path+": "+task)
		case tool != "send_message":
			d.Subagents.Take(path)
		}
	case "CollabAgentToolCall":
		tool := item.Get("tool").Str
		for id, status := range item.Get("agents_states").Map() {
			switch tool {
			case "spawn_agent", "send_input":
				d.Subagents.Put(id, digest.Line(item.Get("prompt").Str))
			case "close_agent":
				d.Subagents.Take(id)
			default:
				d.subagentIs(id, status)
			}
		}
	}
}

func textOf(item gjson.Result) string {
	var parts []string
	for _, text := range item.Get("content.#.text").Array() {
		parts = append(parts, text.Str)
	}
	return strings.Join(parts, "\n")
}

func (d *digester) call(call gjson.Result) {
	id, tool := call.Get("call_id").Str, call.Get("name").Str
	input := call.Get("input")
	if !input.Exists() {
		input = gjson.Parse(call.Get("arguments").Str)
	}
	d.Call(id, toolLine(tool, input))
	switch tool {
	case "exec_command":
		d.commands.Put(id, digest.Line(input.Get("cmd").Str))
	case "update_plan":
		var plan []client.Todo
		for _, step := range input.Get("plan").Array() {
			plan = append(plan, client.Todo{Text: step.Get("step").Str, Status: step.Get("status").Str})
		}
		d.SetTodos(plan)
	case "exec":
		commands := scriptCommands(input.Str)
		d.scripts.Put(id, commands)
		for _, command := range commands {
			d.Jobs.Put(scriptJob(command), digest.Line(command))
		}
		if plan := scriptPlan(input.Str); plan != nil {
			d.SetTodos(plan)
		}
	}
}

// scriptJob is the key of a command that a script started, whose process is not named until it ends.
func scriptJob(command string) string { return "script " + command }

// output takes a command that was still running when its call returned for a background job.
func (d *digester) output(id, output string) {
	d.Tools.Take(id)
	commands, _ := d.scripts.Take(id)
	if !strings.HasPrefix(output, "Script completed") && !strings.HasPrefix(output, "Script running") {
		for _, command := range commands {
			d.Jobs.Take(scriptJob(command))
		}
	}
	header, _, _ := strings.Cut(output, "\nOutput:")
	_, rest, running := strings.Cut(header, "Process running with session ID ")
	if command, ok := d.commands.Take(id); ok && running {
		process, _, _ := strings.Cut(rest, "\n")
		d.Jobs.Put(process, command)
	}
}

func (d *digester) subagentIs(id string, status gjson.Result) {
	if status.Get("errored").Exists() {
		d.SubagentFailed(id)
	}
	if !isRunning(status) {
		d.Subagents.Take(id)
	}
}
