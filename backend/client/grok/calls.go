package grok

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"belay/backend/client"
	"belay/backend/client/internal/shelf"
	"belay/backend/foreign"
)

// tally needs no memory: the end of each turn has that turn's figures for each model.
type tally struct{}

// Tally implements client.Counter. A subagent's figures are included in the turn that started it.
func (Client) Tally(known client.Summary) client.Tally {
	if known.Parent != "" {
		return nil
	}
	return &tally{}
}

func (*tally) Read(line []byte) (calls []client.Call) {
	if !bytes.Contains(line, []byte(`"turn_completed"`)) || !foreign.ValidBytes(line) {
		return nil
	}
	record := shelf.View(line).Get("params")
	// A fork's copy has a new time outside, and keeps this one.
	update, written := record.Get("update"), record.Get("_meta.agentTimestampMs")
	add := func(model, used gjson.Result) bool {
		call := client.Call{
			Key: cmp.Or(update.Get("prompt_id").Str, written.Raw) + " " + model.Str, Model: strings.Clone(model.Str),
			Tokens: client.SplitInput(used.Get("inputTokens").Int(), used.Get("outputTokens").Int(), used.Get("cachedReadTokens").Int(), used.Get("cacheCreationTokens").Int()),
		}
		if written.Exists() {
			call.At = foreign.Milliseconds(written.Int())
		}
		calls = append(calls, call)
		return true
	}
	if update.Get("usage.modelUsage").ForEach(add); calls == nil {
		add(gjson.Result{}, update.Get("usage"))
	}
	return calls
}
