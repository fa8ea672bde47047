package agent

import (
	"context"

	"belay/backend/api/wire"
	"belay/backend/event"
	"belay/backend/store"
)

// Footprint is what an agent has changed in its repository, and where that meets the work of others.
type Footprint struct {
	Changes  *wire.Counted  `json:"changes,omitempty"`
	Overlaps []wire.Overlap `json:"overlaps,omitempty"`
}

// SetFootprint stores a footprint, and logs it if it is another than before.
func (s *Service) SetFootprint(ctx context.Context, tx *store.Tx, a Agent, now Footprint) {
	if !tx.Exec(ctx, `UPDATE agents SET footprint = ?1 WHERE id = ?2 AND footprint != ?1`, store.JSON[Footprint]{V: now}, a.ID) {
		return
	}
	text := "Its changes are not counted"
	if now.Changes != nil {
		text = "Its diff: " + now.Changes.String()
	}
	if len(now.Overlaps) > 0 {
		text += "; it " + now.Overlaps[0].String()
	}
	s.Events.Append(ctx, tx, event.Entry{Type: "agent.updated", Agent: a.Name, Text: text})
}

// worked passes on the end of a turn or a tool call. Those are too many for the event log.
func (l learner) worked() {
	if name := l.a.Name; l.Worked != nil {
		l.tx.AfterCommit(func() { l.Worked(name) })
	}
}
