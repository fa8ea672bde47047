package codex

import (
	"github.com/tidwall/gjson"

	"belay/backend/client"
	"belay/backend/client/internal/digest"
)

// ReadHook implements client.Reporter. A hook's permission_mode says nothing of the sandbox, so it gives no level.
func (Client) ReadHook(payload []byte) []client.Fact {
	hook := gjson.ParseBytes(payload)
	event, tool, input := hook.Get("hook_event_name").Str, hook.Get("tool_name").Str, hook.Get("tool_input")
	var facts []client.Fact
	// A subagent's hooks carry the main conversation's id beside its own transcript. Only its dialogs count.
	if hook.Get("agent_id").Str == "" {
		seen := client.ConversationSeen{ID: hook.Get("session_id").Str, Transcript: hook.Get("transcript_path").Str}
		if seen.ID != "" && seen.Transcript != "" {
			facts = append(facts, seen)
		}
		if model := hook.Get("model").Str; model != "" {
			facts = append(facts, client.ModelSeen{Model: model})
		}
	} else if event != "PermissionRequest" {
		return nil
	}
	switch event {
	case "UserPromptSubmit":
		facts = append(facts, client.TurnStarted{Prompt: hook.Get("prompt").Str})
	case "PreToolUse":
		if tool == "request_user_input" {
			facts = append(facts, client.InputNeeded{Question: digest.Line(input.Get("questions.0.question").Str)})
		}
	case "PermissionRequest":
		facts = append(facts, client.InputNeeded{Question: "Allow " + toolLine(tool, input)})
	case "PostToolUse":
		facts = append(facts, client.InputGiven{})
	case "Stop", "Interrupt":
		if reply := hook.Get("last_assistant_message").Str; reply != "" {
			facts = append(facts, client.Said{Text: reply})
		}
		facts = append(facts, client.TurnEnded{})
	}
	return facts
}

// ReadStatusLine implements client.Reporter. Codex's status line runs no command.
func (Client) ReadStatusLine([]byte) []client.Fact { return nil }

func toolLine(tool string, input gjson.Result) string {
	return digest.ToolLine(tool, input, "cmd", "command", "message", "path", "query", "questions.0.question")
}
