package gemini

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"strings"

	"github.com/tidwall/gjson"

	"belay/backend/client"
	"belay/backend/client/internal/digest"
)

// noReply is what AfterAgent has for the reply of a turn that failed.
const noReply = "[no response text]"

// ReadHook implements client.Reporter.
func (Client) ReadHook(payload []byte) []client.Fact {
	hook := gjson.ParseBytes(payload)
	var facts []client.Fact
	if id, transcript := hook.Get("session_id").Str, hook.Get("transcript_path").Str; id != "" && transcript != "" {
		facts = append(facts, client.ConversationSeen{ID: id, Transcript: original(id, transcript)})
	}
	tool, input := hook.Get("tool_name").Str, hook.Get("tool_input")
	switch hook.Get("hook_event_name").Str {
	case "BeforeAgent":
		facts = append(facts, client.TurnStarted{Prompt: ownWords(hook.Get("prompt").Str)})
	case "AfterAgent":
		if reply := replyOf(hook); reply != "" {
			facts = append(facts, client.Said{Text: reply})
		}
		facts = append(facts, client.TurnEnded{})
	case "BeforeTool":
		facts = append(facts, client.ToolStarted{ID: callID(tool, input)})
		if tool == subagentTool {
			facts = append(facts, client.SubagentStarted{ID: callID(tool, input)})
		}
	case "AfterTool":
		facts = append(append(facts, client.InputGiven{}), callEnded(tool, input)...)
	case "Notification":
		if hook.Get("notification_type").Str == "ToolPermission" {
			facts = append(facts, client.InputNeeded{Question: question(hook)})
		}
	}
	return facts
}

// ReadStatusLine implements client.Reporter. Gemini CLI has no status line command.
func (Client) ReadStatusLine([]byte) []client.Fact { return nil }

func replyOf(hook gjson.Result) string {
	if reply := hook.Get("prompt_response").Str; reply != noReply {
		return strings.TrimSpace(reply)
	}
	return ""
}

const subagentTool = "invoke_agent"

// callID stands in for the id that hooks lack.
func callID(tool string, input gjson.Result) string {
	sum := fnv.New64a()
	_, _ = sum.Write([]byte(input.Raw)) // A hash takes every write.
	return fmt.Sprintf("%s-%x", tool, sum.Sum64())
}

func callEnded(tool string, input gjson.Result) []client.Fact {
	facts := []client.Fact{client.ToolEnded{ID: callID(tool, input)}}
	if tool == subagentTool {
		facts = append(facts, client.SubagentEnded{ID: callID(tool, input)})
	}
	return facts
}

func question(hook gjson.Result) string {
	details := hook.Get("details")
	switch details.Get("type").Str {
	case "exec":
		return digest.Line("Allow Shell: " + details.Get("command").Str)
	case "edit":
		return digest.Line("Allow Edit: " + details.Get("filePath").Str)
	case "mcp":
		return digest.Line("Allow " + details.Get("serverName").Str + ": " + details.Get("toolName").Str)
	case "exit_plan_mode":
		return "Approve the plan?"
	}
	return digest.Line(cmp.Or(details.Get("title").Str, hook.Get("message").Str))
}

// HookMoment implements client.HookAnswerer. A tool's hook does not say whose tool it is, and a subagent's would take
// the text away with it. Only the main conversation starts subagents.
func (Client) HookMoment(payload []byte) client.Moment {
	hook := gjson.ParseBytes(payload)
	switch event := hook.Get("hook_event_name").Str; {
	case event == "AfterTool" && hook.Get("tool_name").Str == subagentTool:
		return client.MidTurn
	case event == "AfterAgent" && replyOf(hook) != "":
		return client.TurnEnd
	}
	return client.NoMoment
}

// HookAnswer implements client.HookAnswerer. At the end of a turn the text becomes a prompt, so it is marked as a hook's.
func (Client) HookAnswer(payload []byte, text string) []byte {
	answer := map[string]any{"hookSpecificOutput": map[string]string{"hookEventName": "AfterTool", "additionalContext": text}}
	if gjson.GetBytes(payload, "hook_event_name").Str == "AfterAgent" {
		answer = map[string]any{"decision": "deny", "reason": "<hook_context>" + text + "</hook_context>", "systemMessage": text}
	}
	output, _ := json.Marshal(answer) // Strings always encode.
	return output
}
