package agent

import (
	"bytes"
	"encoding/json"
	"time"

	"belay/backend/client"
	"belay/backend/foreign"
)

// runtimeEvent is one line of the file that a leg's plugins may append to. docs/api.md#runtime-events defines it.
type runtimeEvent struct {
	Type, ID, Model, Window string
	At                      time.Time
	UsedPercent             *float64  `json:"used_percent"`
	ResetsAt                time.Time `json:"resets_at"`
}

// readRuntimeEvent gives no fact for a line that it does not understand.
func readRuntimeEvent(line []byte) (time.Time, client.Fact) {
	var e runtimeEvent
	if json.Unmarshal(bytes.TrimPrefix(line, []byte("\uFEFF")), &e) != nil {
		return e.At, nil
	}
	e.At, e.ResetsAt = foreign.Instant(e.At), foreign.Instant(e.ResetsAt)
	facts := map[string]client.Fact{
		"turn_start": client.TurnStarted{}, "turn_end": client.TurnEnded{},
		"tool_start": client.ToolStarted{ID: e.ID}, "tool_end": client.ToolEnded{ID: e.ID},
		"subagent_start": client.SubagentStarted{ID: e.ID}, "subagent_end": client.SubagentEnded{ID: e.ID},
	}
	if e.Model != "" {
		facts["model"] = client.ModelSeen{Model: e.Model}
	}
	if e.UsedPercent != nil {
		facts["context"] = client.ContextSeen{UsedPercent: *e.UsedPercent}
		if e.Window != "" {
			facts["usage"] = client.UsageSeen{Windows: []client.Window{{Name: e.Window, Model: e.Model, UsedPercent: foreign.Amount(*e.UsedPercent), ResetsAt: e.ResetsAt}}}
		}
	}
	return e.At, facts[e.Type]
}
