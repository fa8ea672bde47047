package pi

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"belay/backend/client"
	"belay/backend/client/internal/digest"
	"belay/backend/foreign"
)

// ReadHook implements client.Reporter. The payloads are those of extension.js.
func (c Client) ReadHook(payload []byte) []client.Fact {
	hook := gjson.ParseBytes(payload)
	facts := state(hook)
	switch hook.Get("hook_event_name").Str {
	case "turn_start":
		facts = append(facts, client.TurnStarted{Prompt: ownWords(hook.Get("prompt").Str)})
	case "turn_end":
		if reply := strings.TrimSpace(hook.Get("reply").Str); reply != "" {
			facts = append(facts, client.Said{Text: reply})
		}
		facts = append(facts, client.TurnEnded{})
	case "turn_failed":
		failure := c.ClassifyError(hook.Get("error").Str, foreign.Time(hook.Get("failed_at")))
		facts = append(facts, client.Failed{Failure: failure}, client.TurnEnded{})
	case "permission_request":
		facts = append(facts, client.InputNeeded{Question: "Allow " + toolLine(hook.Get("tool_name").Str, hook.Get("tool_input"))})
	case "permission_answer":
		facts = append(facts, client.InputGiven{})
	case "tool_start":
		facts = append(facts, client.ToolStarted{ID: hook.Get("tool_call_id").Str})
	case "tool_end":
		facts = append(facts, client.ToolEnded{ID: hook.Get("tool_call_id").Str})
	case "usage":
		if windows := windowsOf(hook.Get("headers")); windows != nil {
			facts = append(facts, client.UsageSeen{Windows: windows})
		}
	}
	return facts
}

// state is what every payload tells.
func state(hook gjson.Result) (facts []client.Fact) {
	if id := hook.Get("session_id").Str; id != "" {
		facts = append(facts, client.ConversationSeen{ID: id, Transcript: hook.Get("transcript_path").Str})
	}
	if level := hook.Get("level").Str; level != "" {
		facts = append(facts, client.LevelSeen{Level: client.Level(level)})
	}
	if model := hook.Get("model").Str; model != "" {
		facts = append(facts, client.ModelSeen{Model: model})
	}
	if used := hook.Get("context_percent"); used.Type == gjson.Number {
		facts = append(facts, client.ContextSeen{UsedPercent: min(foreign.Amount(used.Num), 100)})
	}
	return facts
}

// ReadStatusLine implements client.Reporter. Pi has no status line command.
func (Client) ReadStatusLine([]byte) []client.Fact { return nil }

// HookMoment implements client.HookAnswerer.
func (Client) HookMoment(payload []byte) client.Moment {
	hook := gjson.ParseBytes(payload)
	switch event := hook.Get("hook_event_name").Str; {
	case event == "tool_end":
		return client.MidTurn
	case event == "turn_end" && hook.Get("reply").Exists():
		return client.TurnEnd
	}
	return client.NoMoment
}

// HookAnswer implements client.HookAnswerer.
func (Client) HookAnswer(_ []byte, text string) []byte {
	answer, _ := json.Marshal(map[string]string{"text": text}) // Strings always encode.
	return answer
}

func toolLine(tool string, input gjson.Result) string {
	return digest.ToolLine(tool, input, "command", "pattern", "path")
}

// RulesAnswer implements client.RuleAnswerer. The extension asks only when the lines are due.
func (c Client) RulesAnswer(payload []byte, lines string) []byte { return c.HookAnswer(payload, lines) }
