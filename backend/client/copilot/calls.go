package copilot

import (
	"bytes"
	"cmp"
	"strings"

	"belay/backend/client"
	"belay/backend/client/internal/shelf"
	"belay/backend/foreign"
)

// figures are one model's in a shutdown record. The input includes what was cached.
type figures struct{ Requests, Input, Output, Read, Written int64 }

// tally reads the totals that Copilot CLI writes as it exits, which are the only whole ones. Versions differ on whether
// a resumed conversation's start again, so totals that have grown in every way are taken to include the last.
type tally struct{ Last map[string]figures }

// Tally implements client.Counter.
func (Client) Tally(client.Summary) client.Tally { return &tally{Last: map[string]figures{}} }

func (t *tally) Read(line []byte) (calls []client.Call) {
	record := shelf.View(line)
	if !bytes.Contains(line, []byte(`"modelMetrics"`)) || record.Get("type").Str != "session.shutdown" || !foreign.ValidBytes(line) {
		return nil
	}
	for name, metrics := range record.Get("data.modelMetrics").ForEach {
		model, used, at := strings.Clone(name.Str), metrics.Get("usage"), record.Get("timestamp")
		last, now := t.Last[model], figures{
			metrics.Get("requests.count").Int(), used.Get("inputTokens").Int(), used.Get("outputTokens").Int(),
			used.Get("cacheReadTokens").Int(), used.Get("cacheWriteTokens").Int(),
		}
		if t.Last[model] = now; now.Requests < last.Requests || now.Input < last.Input || now.Output < last.Output || now.Read < last.Read || now.Written < last.Written {
			last = figures{}
		}
		calls = append(calls, client.Call{
			Key: cmp.Or(record.Get("id").Str, at.Str) + " " + model, At: foreign.Time(at), Model: model,
			Tokens: client.SplitInput(now.Input-last.Input, now.Output-last.Output, now.Read-last.Read, now.Written-last.Written),
		})
	}
	return calls
}
