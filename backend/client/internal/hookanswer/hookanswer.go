// Package hookanswer speaks the hook output that Claude Code defined and other clients took up.
package hookanswer

import (
	"encoding/json"

	"github.com/tidwall/gjson"

	"belay/backend/client"
)

// Moment leaves out a subagent's hooks, whose answers would reach only the subagent.
func Moment(payload []byte) client.Moment {
	hook := gjson.ParseBytes(payload)
	if hook.Get("agent_id").Str != "" || hook.Get("is_interrupt").Bool() {
		return client.NoMoment
	}
	switch hook.Get("hook_event_name").Str {
	case "PostToolUse", "PostToolUseFailure":
		return client.MidTurn
	case "Stop":
		return client.TurnEnd
	}
	return client.NoMoment
}

// Context adds text to what the model reads next.
func Context(payload []byte, text string) []byte {
	event := gjson.GetBytes(payload, "hook_event_name").Str
	return encode(map[string]any{"hookSpecificOutput": map[string]string{"hookEventName": event, "additionalContext": text}})
}

// GoOn refuses the end of a turn, and gives text as the reason.
func GoOn(text string) []byte { return encode(map[string]any{"decision": "block", "reason": text}) }

func encode(answer map[string]any) []byte {
	line, _ := json.Marshal(answer) // Strings always encode.
	return append(line, '\n')
}
