package claude

import (
	"cmp"
	"time"

	"github.com/tidwall/gjson"

	"belay/backend/client"
	"belay/backend/client/internal/digest"
	"belay/backend/foreign"
)

// ReadHook implements client.Reporter.
func (Client) ReadHook(payload []byte) []client.Fact {
	hook := gjson.ParseBytes(payload)
	event := hook.Get("hook_event_name").Str
	if subagent := hook.Get("agent_id").Str; subagent != "" {
		switch event {
		case "PermissionRequest":
			return []client.Fact{client.InputNeeded{Question: question(hook)}}
		case "SubagentStop", "StopFailure":
			return []client.Fact{client.SubagentEnded{ID: subagent}}
		}
		return nil
	}
	facts := conversation(hook)
	if mode := hook.Get("permission_mode").Str; mode != "" {
		facts = append(facts, client.LevelSeen{Level: levelOf(mode)})
	}
	if model := hook.Get("model").Str; model != "" {
		facts = append(facts, client.ModelSeen{Model: model})
	}
	switch event {
	case "UserPromptSubmit":
		facts = append(facts, client.TurnStarted{Prompt: ownWords(hook.Get("prompt").Str)})
	case "PermissionRequest":
		facts = append(facts, client.InputNeeded{Question: question(hook)})
	case "PostToolUse", "PostToolUseFailure":
		facts = append(facts, client.InputGiven{})
		// A subagent in the foreground counts as its tool call: nothing else reports that Esc has ended it.
		if launched := hook.Get("tool_response"); launched.Get("isAsync").Bool() && launched.Get("agentId").Str != "" {
			facts = append(facts, client.SubagentStarted{ID: launched.Get("agentId").Str})
		}
	case "Stop":
		facts = append(facts, stopFacts(hook)...)
	case "StopFailure":
		facts = append(facts, client.TurnEnded{})
	case "Notification":
		switch hook.Get("notification_type").Str {
		case "idle_prompt":
			facts = append(facts, client.TurnEnded{})
		case "elicitation_dialog", "elicitation_url_dialog":
			facts = append(facts, client.InputNeeded{Question: digest.Line(hook.Get("message").Str)})
		}
	}
	return facts
}

func stopFacts(hook gjson.Result) (facts []client.Fact) {
	if tasks := hook.Get("background_tasks"); tasks.IsArray() {
		var running client.SubagentsSeen
		for _, task := range tasks.Array() {
			if kind := task.Get("type").Str; kind == "subagent" || kind == "workflow" {
				running.IDs = append(running.IDs, task.Get("id").Str)
			}
		}
		facts = append(facts, running)
	}
	if reply := hook.Get("last_assistant_message").Str; reply != "" {
		facts = append(facts, client.Said{Text: reply})
	}
	return append(facts, client.TurnEnded{})
}

// ReadStatusLine implements client.Reporter.
func (Client) ReadStatusLine(payload []byte) []client.Fact {
	status := gjson.ParseBytes(payload)
	facts := conversation(status)
	if model := status.Get("model.id").Str; model != "" {
		facts = append(facts, client.ModelSeen{Model: model, Effort: status.Get("effort.level").Str})
	}
	if used := status.Get("context_window.used_percentage"); used.Type == gjson.Number {
		facts = append(facts, client.ContextSeen{UsedPercent: foreign.Amount(used.Num)})
	}
	var windows []client.Window
	for _, each := range []struct{ key, name string }{{"five_hour", "5h"}, {"seven_day", "7d"}} {
		limit := status.Get("rate_limits." + each.key)
		if used := limit.Get("used_percentage"); used.Type == gjson.Number {
			windows = append(windows, client.Window{Name: each.name, UsedPercent: foreign.Amount(used.Num), ResetsAt: instant(limit.Get("resets_at"))})
		}
	}
	if windows != nil {
		facts = append(facts, client.UsageSeen{Windows: windows})
	}
	return facts
}

func conversation(report gjson.Result) []client.Fact {
	seen := client.ConversationSeen{ID: report.Get("session_id").Str, Transcript: report.Get("transcript_path").Str}
	if seen.ID == "" || seen.Transcript == "" {
		return nil
	}
	return []client.Fact{seen}
}

func question(hook gjson.Result) string {
	tool, input := hook.Get("tool_name").Str, hook.Get("tool_input")
	if tool == "ExitPlanMode" {
		return "Approve the plan?"
	}
	return cmp.Or(digest.Line(input.Get("questions.0.question").Str), "Allow "+toolLine(tool, input))
}

func toolLine(tool string, input gjson.Result) string {
	return digest.ToolLine(tool, input,
		"command", "file_path", "notebook_path", "pattern", "url", "query", "subject", "description", "questions.0.question")
}

// instant reads Unix seconds.
func instant(seconds gjson.Result) time.Time {
	return foreign.Seconds(seconds.Int())
}
