package codex

import (
	"math"
	"time"

	"github.com/tidwall/gjson"

	"belay/backend/client"
	"belay/backend/client/internal/errtext"
	"belay/backend/foreign"
)

// record is one line of a rollout.
type record struct {
	// kind is the line's type, and its payload's if that has one: "event_msg/task_complete".
	kind    string
	at      time.Time
	ordinal int64
	payload gjson.Result
}

func parseRecord(line []byte) record {
	if !foreign.ValidBytes(line) {
		return record{}
	}
	whole := gjson.ParseBytes(line)
	r := record{kind: whole.Get("type").Str, at: foreign.Time(whole.Get("timestamp")), payload: whole.Get("payload")}
	r.ordinal = whole.Get("ordinal").Int()
	if r.kind == "event_msg" || r.kind == "response_item" {
		r.kind += "/" + r.payload.Get("type").Str
	}
	return r
}

// ReadRecord implements client.TranscriptReader.
func (c Client) ReadRecord(line []byte, zone *time.Location) (time.Time, []client.Fact) {
	r := parseRecord(line)
	facts := subagentFacts(r)
	switch r.kind {
	case "turn_context":
		level := levelOf(r.payload.Get("sandbox_policy.type").Str, r.payload.Get("approval_policy").Str)
		if r.payload.Get("collaboration_mode.mode").Str == "plan" {
			level = client.LevelReadOnly
		}
		facts = append(facts, client.LevelSeen{Level: level})
		if effort := r.payload.Get("collaboration_mode.settings.reasoning_effort").Str; effort != "" {
			facts = append(facts, client.ModelSeen{Model: r.payload.Get("model").Str, Effort: effort})
		}
	case "event_msg/task_started":
		// The hook announces a person's turn, with their words.
		if r.payload.Get("turn_attribution.turn_trigger").Str != "user" {
			facts = append(facts, client.TurnStarted{})
		}
	case "event_msg/task_complete", "event_msg/turn_aborted":
		if failed := r.payload.Get("error"); failed.IsObject() {
			facts = append(facts, client.Failed{Failure: c.failure(failed, r.at.In(zone))})
		}
		facts = append(facts, client.TurnEnded{})
	case "event_msg/token_count":
		used, size := r.payload.Get("info.last_token_usage.total_tokens"), r.payload.Get("info.model_context_window").Num
		if used.Type == gjson.Number && size > 0 {
			facts = append(facts, client.ContextSeen{UsedPercent: min(100, math.Round(foreign.Amount(100*used.Num/size)))})
		}
		if windows := windowsOf(r.payload.Get("rate_limits")); windows != nil {
			facts = append(facts, client.UsageSeen{Windows: windows})
		}
	case "response_item/message":
		if r.payload.Get("role").Str == "assistant" {
			facts = append(facts, client.Replied{})
		}
	case "response_item/function_call", "response_item/custom_tool_call":
		// No hook follows a call that was denied, or a command that outlives its call.
		facts = append(facts, client.Replied{}, client.ToolStarted{ID: r.payload.Get("call_id").Str})
	case "response_item/function_call_output", "response_item/custom_tool_call_output":
		facts = append(facts, client.ToolEnded{ID: r.payload.Get("call_id").Str})
	case "response_item/reasoning":
		facts = append(facts, client.Replied{})
	}
	return r.at, facts
}

// failure trusts Codex's own code for an error over its wording, which changes more often.
func (c Client) failure(failed gjson.Result, at time.Time) client.Failure {
	failure := c.ClassifyError(failed.Get("message").Str, at)
	info := failed.Get("codex_error_info")
	other := func(class client.Class) client.Failure { return client.Failure{Class: class, Text: failure.Text} }
	switch {
	case info.Str == "usage_limit_exceeded":
		failure.Class, failure.ResetsAt = client.ClassWall, errtext.ResetTime(failure.Text, at)
	case info.Str == "context_window_exceeded":
		return other(client.ClassContext)
	case info.Str == "unauthorized", info.Get("*.http_status_code").Int() == 401:
		return other(client.ClassAuth)
	case info.Str == "server_overloaded", info.Str == "internal_server_error", info.Str == "rate_limit_exceeded",
		info.Get("response_*").Exists():
		return other(client.ClassTransient)
	}
	return failure
}

// windowsOf names each window by its length, since some plans put the weekly one first. The limits of a single
// model are left out: they are not the login's.
func windowsOf(limits gjson.Result) []client.Window {
	if id := limits.Get("limit_id").Str; id != "" && id != "codex" {
		return nil
	}
	return slotWindows(limits, "", "used_percent", "window_minutes", "resets_at")
}

// slotWindows takes the names of the fields, which differ between a rollout and the app server.
func slotWindows(limits gjson.Result, model, usedField, minutesField, resetField string) []client.Window {
	var windows []client.Window
	for _, slot := range []string{"primary", "secondary"} {
		limit := limits.Get(slot)
		used, minutes := limit.Get(usedField), limit.Get(minutesField).Int()
		if used.Type != gjson.Number || minutes <= 0 {
			continue
		}
		windows = append(windows, client.Window{
			Name: client.WindowName(minutes), UsedPercent: foreign.Amount(used.Num), Model: model, ResetsAt: foreign.Seconds(limit.Get(resetField).Int()),
		})
	}
	return windows
}
