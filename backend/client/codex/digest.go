package codex

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"belay/backend/client"
	"belay/backend/client/internal/digest"
	"belay/backend/files"
)

// Digest implements client.TranscriptReader. The rollout does not exist until the first prompt.
func (Client) Digest(_ client.Login, conversation client.ConversationSeen) (client.Digest, error) {
	var d digester
	_, err := files.Lines(conversation.Transcript, 0, func(line []byte) { d.read(parseRecord(line)) })
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return client.Digest{}, fmt.Errorf("read Codex's rollout: %w", err)
	}
	return d.Digest(), nil
}

type digester struct {
	digest.Builder
	// commands are the shell commands that have neither answered nor ended.
	commands digest.Table[string]
}

func (d *digester) read(r record) {
	switch r.kind {
	case "event_msg/item_completed":
		d.item(r.payload.Get("item"))
	case "event_msg/user_message": // Rollouts from before paginated history have these two instead.
		d.Prompt(r.payload.Get("message").Str)
	case "event_msg/agent_message":
		d.Say("assistant", r.payload.Get("message").Str)
	case "response_item/function_call", "response_item/custom_tool_call":
		d.call(r.payload)
	case "response_item/function_call_output", "response_item/custom_tool_call_output":
		d.output(r.payload.Get("call_id").Str, r.payload.Get("output").String())
	case "response_item/message":
		if notice, ok := strings.CutPrefix(r.payload.Get("content.0.text").Str, "<subagent_notification>"); ok {
			news := gjson.Parse(notice)
			d.subagentIs(news.Get("agent_path").Str, news.Get("status"))
		}
	}
}

func (d *digester) item(item gjson.Result) {
	switch item.Get("type").Str {
	case "UserMessage":
		d.Prompt(textOf(item))
	case "AgentMessage":
		d.Say("assistant", textOf(item))
	case "Plan":
		d.Say("assistant", item.Get("text").Str)
	case "CommandExecution":
		d.commands.Take(item.Get("id").Str)
		d.Jobs.Take(item.Get("process_id").String())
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
		d.Todos.Clear()
		for i, step := range input.Get("plan").Array() {
			d.Todos.Put(strconv.Itoa(i), client.Todo{Text: digest.Line(step.Get("step").Str), Status: step.Get("status").Str})
		}
	}
}

// output takes a command that was still running when its call returned for a background job.
func (d *digester) output(id, output string) {
	d.Tools.Take(id)
	header, _, _ := strings.Cut(output, "\nOutput:")
	_, rest, running := strings.Cut(header, "Process running with session ID ")
	if command, ok := d.commands.Take(id); ok && running {
		process, _, _ := strings.Cut(rest, "\n")
		d.Jobs.Put(process, command)
	}
}

func (d *digester) subagentIs(id string, status gjson.Result) {
	if !slices.Contains([]string{"pending_init", "running"}, status.Str) {
		d.Subagents.Take(id)
	}
}
