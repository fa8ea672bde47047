package claude

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"belay/backend/client"
	"belay/backend/client/internal/errtext"
	"belay/backend/foreign"
)

// synthetic is the model of the assistant records that Claude Code writes itself.
const synthetic = "<synthetic>"

// ReadRecord implements client.TranscriptReader.
func (c Client) ReadRecord(line []byte, zone *time.Location) (time.Time, []client.Fact) {
	record, ok := mainRecord(line)
	if !ok {
		return time.Time{}, nil
	}
	at := foreign.Time(record.Get("timestamp"))
	switch record.Get("type").Str {
	case "assistant":
		if record.Get("isApiErrorMessage").Bool() {
			return at, []client.Fact{client.Failed{Failure: c.failure(record, at.In(zone))}, client.TurnEnded{}}
		}
		if record.Get("message.model").Str != synthetic {
			facts := []client.Fact{client.Replied{}}
			for _, id := range record.Get(`message.content.#(type=="tool_use")#.id`).Array() {
				facts = append(facts, client.ToolStarted{ID: id.Str})
			}
			return at, facts
		}
	case "user":
		return at, userFacts(record)
	case "queue-operation":
		if record.Get("operation").Str == "enqueue" {
			return at, subagentEnds(textOf(record.Get("content")))
		}
	case "attachment":
		return at, subagentEnds(textOf(record.Get("attachment.prompt")))
	case "system":
		switch record.Get("subtype").Str {
		case "turn_duration":
			return at, []client.Fact{client.TurnEnded{}}
		case "agents_killed":
			return at, []client.Fact{client.SubagentsSeen{}}
		}
	}
	return at, nil
}

// subagentEnds also names shells that have ended, since a notification does not say which a task was.
func subagentEnds(text string) (facts []client.Fact) {
	for id := range endedTasks(text) {
		facts = append(facts, client.SubagentEnded{ID: id})
	}
	return facts
}

func mainRecord(line []byte) (gjson.Result, bool) {
	record := gjson.ParseBytes(line)
	return record, foreign.ValidBytes(line) && !record.Get("isSidechain").Bool()
}

// userFacts takes the end of a tool from its result, since no hook follows a call that was denied or interrupted.
func userFacts(record gjson.Result) []client.Fact {
	text := textOf(record.Get("message.content"))
	facts := subagentEnds(text)
	for _, id := range record.Get(`message.content.#(type=="tool_result")#.tool_use_id`).Array() {
		facts = append(facts, client.ToolEnded{ID: id.Str})
	}
	return append(facts, turnFacts(record, text)...)
}

func turnFacts(record gjson.Result, text string) []client.Fact {
	switch {
	case strings.HasPrefix(text, interruption) && !record.Get("origin").Exists():
		return []client.Fact{client.TurnEnded{}}
	case record.Get("promptSource").Str == "queued":
		// Its hook ran when it was queued, before the last turn ended.
		return []client.Fact{client.TurnStarted{Prompt: ownWords(text)}}
	case record.Get("turnOrigin").Exists() && !record.Get("origin").Exists():
		// No hook runs when the output of a shell command or of /plan starts a turn.
		return []client.Fact{client.TurnStarted{}}
	}
	return nil
}

// failure trusts the record's fields over its wording, which changes more often.
func (c Client) failure(record gjson.Result, at time.Time) client.Failure {
	failure := c.ClassifyError(textOf(record.Get("message.content")), at)
	switch kind := record.Get("error").Str; {
	case record.Get("apiError").Str == "usage_limit_reached":
		failure.Class, failure.ResetsAt = client.ClassWall, errtext.ResetTime(failure.Text, at)
	case kind == "server_error":
		return client.Failure{Class: client.ClassTransient, Text: failure.Text}
	case kind == "authentication_failed":
		return client.Failure{Class: client.ClassAuth, Text: failure.Text}
	case kind == "rate_limit" && failure.Class == client.ClassOther && !record.Get("apiError").Exists():
		failure.Class = client.ClassTransient
	}
	if failure.Class != client.ClassWall {
		return failure
	}
	if stated := instant(record.Get("quotaLimits.resetsAt")); !stated.IsZero() {
		failure.ResetsAt = stated
	}
	if model, ok := strings.CutPrefix(record.Get("quotaLimits.rateLimitType").Str, "seven_day_"); ok && (model == "opus" || model == "sonnet") {
		failure.Model = model
	}
	return failure
}
