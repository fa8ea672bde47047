package gemini

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"belay/backend/client"
	"belay/backend/foreign"
)

// ReadRecord implements client.TranscriptReader.
func (c Client) ReadRecord(line []byte, zone *time.Location) (time.Time, []client.Fact) {
	if !foreign.ValidBytes(line) {
		return time.Time{}, nil
	}
	record := gjson.ParseBytes(line)
	at, text := foreign.Time(record.Get("timestamp")), record.Get("content").Str
	switch record.Get("type").Str {
	case "gemini":
		return at, replyFacts(record)
	case "error":
		// Errors of commands and hooks are recorded too, and end no turn.
		if strings.HasPrefix(text, "[API Error") {
			return at, []client.Fact{client.Failed{Failure: c.ClassifyError(text, at.In(zone))}, client.TurnEnded{}}
		}
	case "info":
		if text == "Request cancelled." {
			return at, []client.Fact{client.TurnEnded{}}
		}
	}
	return at, nil
}

// replyFacts reads a reply, which is written again when its calls have ended. A refused call has no hook for that.
func replyFacts(record gjson.Result) (facts []client.Fact) {
	for _, call := range record.Get("toolCalls").Array() {
		facts = append(facts, callEnded(call.Get("name").Str, call.Get("args"))...)
	}
	model := record.Get("model").Str
	if facts != nil || model == "" {
		return facts
	}
	facts = append(facts, client.ModelSeen{Model: model}, client.Replied{})
	if used := record.Get("tokens.input").Num; used > 0 {
		facts = append(facts, client.ContextSeen{UsedPercent: min(100*used/contextWindow(model), 100)})
	}
	return facts
}

// contextWindow is the size that Gemini CLI itself assumes.
func contextWindow(model string) float64 {
	if strings.HasPrefix(model, "gemma-4") {
		return 256_000
	}
	return 1 << 20
}
