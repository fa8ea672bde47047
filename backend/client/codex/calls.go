package codex

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"belay/backend/client"
	"belay/backend/client/internal/shelf"
)

// figures are Codex's own, in which the input includes what was cached, and the output includes reasoning.
type figures struct{ Input, Output, Cached, Written int64 }

func figuresOf(usage gjson.Result) figures {
	return figures{
		usage.Get("input_tokens").Int(), usage.Get("output_tokens").Int(),
		cmp.Or(usage.Get("cached_input_tokens").Int(), usage.Get("cache_read_input_tokens").Int()), usage.Get("cache_write_input_tokens").Int(),
	}
}

// tally follows a rollout's running total. A call has no id, so it is known by its thread and its figures.
type tally struct {
	Thread, Model string
	Ancestors     []string
	Total         figures
	// Runs counts the times that the total started again, and Steps the times that it moved.
	Runs, Steps int
	// Headed is set after the first header, and Own once a call is known to be this thread's, which ends any replay.
	Headed, Own bool
	// Rewound is when this rollout began, if it goes on from the middle of another, whose totals it may reach again.
	Rewound string
}

// Tally implements client.Counter.
func (Client) Tally(known client.Summary) client.Tally { return &tally{Thread: known.ID} }

func (t *tally) Read(line []byte) []client.Call {
	switch record := shelf.View(line); record.Get("type").Str {
	case "session_meta":
		t.readHeader(parseRecord(line).payload)
	case "turn_context":
		shelf.Set(&t.Model, record.Get("payload.model").Str)
	case "token_usage_record":
		t.Own = t.Own || record.Get("payload.thread_id").Str == t.Thread
	case "event_msg":
		if !bytes.Contains(line, []byte(`ken_count"`)) {
			return nil
		}
		if r := parseRecord(line); r.kind == "event_msg/token_count" {
			return t.readCount(r)
		}
	}
	return nil
}

// readHeader takes the thread from the first header. A fork goes on to repeat those of its ancestors.
func (t *tally) readHeader(meta gjson.Result) {
	if !t.Headed && meta.Exists() {
		t.Headed = true
		shelf.Set(&t.Thread, meta.Get("id").Str)
		if meta.Get("history_base").IsObject() {
			t.Rewound = meta.Get("timestamp").Str
		}
	}
	for _, path := range []string{"id", "forked_from_id", "parent_thread_id", "source.subagent.thread_spawn.parent_thread_id", "history_base.thread_id"} {
		if id := meta.Get(path).Str; id != "" && id != t.Thread && !slices.Contains(t.Ancestors, id) {
			t.Ancestors = append(t.Ancestors, id)
		}
	}
}

func (t *tally) readCount(r record) []client.Call {
	running, latest := r.payload.Get("info.total_token_usage"), r.payload.Get("info.last_token_usage")
	before, total, last := t.Total, figuresOf(running), figuresOf(latest)
	if !running.IsObject() {
		total = figures{before.Input + last.Input, before.Output + last.Output, before.Cached + last.Cached, before.Written + last.Written}
	}
	if total == before {
		return nil
	}
	t.Total = total
	spent := figures{total.Input - before.Input, total.Output - before.Output, total.Cached - before.Cached, total.Written - before.Written}
	if min(spent.Input, spent.Output, spent.Cached, spent.Written) < 0 || total == last && t.Steps > 0 {
		t.Runs, spent = t.Runs+1, total
	}
	// A rise in the total also covers a count that was lost. It cannot be trusted where the total may have been
	// inherited, or where two processes take turns to write theirs.
	if latest.IsObject() && (t.Steps == 0 || t.Runs > 0 || t.Ancestors != nil) {
		spent = last
	}
	t.Steps++
	step := &client.Step{Thread: t.Thread, Ancestors: t.Ancestors, Figures: fmt.Sprint(total, last)}
	key := fmt.Sprint(cmp.Or(t.Thread, r.at.String()), " ", t.Runs, total)
	if t.Own {
		key += t.Rewound
	} else if t.Ancestors != nil {
		step.Place = t.Steps
	}
	return []client.Call{{
		Key: key, At: r.at, Model: cmp.Or(t.Model, r.payload.Get("info.model").String()),
		Tokens: client.SplitInput(spent.Input, spent.Output, spent.Cached, spent.Written), Step: step,
	}}
}
