package team

import (
	"context"
	"time"

	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/store"
)

// checkpoint is a member's note to its later conversations. What it acknowledged since is in its reconciliation.
type checkpoint struct {
	Revision int64      `json:"revision" see:"all"`
	Content  string     `json:"content" see:"all,verbatim"`
	Covered  int64      `json:"covered_receipt_seq" see:"all" db:"covered_receipt_seq"`
	SavedAt  *time.Time `json:"saved_at" see:"all" db:"-"`
	Saved    store.Time `json:"-" db:"saved_at"`
}

type checkpointInput struct {
	ExpectedRevision int64    `json:"expected_revision" jsonschema:"0 at first"`
	Content          string   `json:"content"`
	Covered          *int64   `json:"covered_receipt_seq,omitempty" jsonschema:"the receipt_snapshot that content accounts for"`
	Acknowledge      []string `json:"acknowledge_message_ids,omitempty"`
}

func checkpointOf(ctx context.Context, q store.Querier, member string) (checkpoint, error) {
	c, _, err := store.One[checkpoint](ctx, q, `SELECT revision, content, covered_receipt_seq, saved_at FROM checkpoints WHERE member = ?`, member)
	c.SavedAt = c.Saved.OrNil()
	return c, err
}

func (s *Service) saveCheckpoint(ctx context.Context, caller Member, in checkpointInput) (saved checkpoint, err error) {
	if err := atMost("content", 1, 32000, in.Content); err != nil {
		return saved, err
	}
	err = s.agents.DB.Write(ctx, func(tx *store.Tx) error {
		if saved, err = checkpointOf(ctx, tx, caller.Name); err != nil {
			return err
		} else if saved.Revision != in.ExpectedRevision {
			return Refuse(fault.Failed, "revision_conflict", "your checkpoint is at revision %d; read it with get_context, and save again", saved.Revision)
		}
		before, err := receiptSnapshot(ctx, tx, caller.Name)
		if err != nil {
			return err
		} else if in.Covered != nil {
			if *in.Covered < saved.Covered || *in.Covered > before {
				return Invalid("covered_receipt_seq must be from %d to %d", saved.Covered, before)
			}
			saved.Covered = *in.Covered
		}
		after, err := s.acknowledge(ctx, tx, caller, in.Acknowledge)
		if err != nil {
			return err
		} else if saved.Covered == before { // With no gap, it also covers what it acknowledges.
			saved.Covered = after.ReceiptSnapshot
		}
		tx.Exec(ctx, `REPLACE INTO checkpoints VALUES (?, ?, ?, ?, ?)`, caller.Name, saved.Revision+1, in.Content, saved.Covered, store.Now())
		s.agents.Events.Append(ctx, tx, event.Entry{Type: "team.checkpoint", Agent: caller.Name, Text: "It saved a checkpoint"})
		saved, err = checkpointOf(ctx, tx, caller.Name)
		return err
	})
	return saved, err
}
