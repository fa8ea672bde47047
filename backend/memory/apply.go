package memory

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"belay/backend/api/wire"
	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/store"
	"belay/backend/team"
)

const maxOperations = 500

// Apply curates a room as the owner or its curator: every operation and the run's record, or nothing.
// A stale revision is a fault.Reconcile, and the error for an overlong text wraps a TooLongError.
func (s *Service) Apply(ctx context.Context, name string, in wire.Curation) (applied wire.MemoryRun, err error) {
	if in, err = tidyCuration(in); err != nil {
		return applied, err
	}
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		c, err := curate(ctx, tx, name, in)
		if err != nil {
			return err
		}
		record := run{ByHand: in.Model == nil, Summary: in.Summary}
		record.Changes.V, record.Facts.V = c.changes, c.model.RunFacts
		applied = record.insert(ctx, tx, c.room)
		s.log(ctx, tx, "curated", c.room.Name, fmt.Sprintf("The memory of %s was curated: %s", c.room.Name, c.changes))
		return nil
	})
	if err != nil {
		return wire.MemoryRun{}, err
	}
	if err := s.FinishErasing(ctx); err != nil { // The run stands, and retention tries again.
		slog.ErrorContext(ctx, "finish erasing", "error", err)
	}
	return applied, nil
}

// Check says whether Apply would refuse a curation, and changes nothing.
func (s *Service) Check(ctx context.Context, name string, in wire.Curation) (err error) {
	if in, err = tidyCuration(in); err != nil {
		return err
	}
	rollBack := errors.New("only a check")
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		if _, err := curate(ctx, tx, name, in); err != nil {
			return err
		}
		return rollBack
	})
	if errors.Is(err, rollBack) {
		return nil
	}
	return err
}

// curation is a run under way, in a transaction that rolls back if any of it fails.
type curation struct {
	tx      *store.Tx
	room    room
	now     store.Time
	byHand  bool
	model   wire.ModelCuration
	changes wire.RunChanges
}

func curate(ctx context.Context, tx *store.Tx, name string, in wire.Curation) (*curation, error) {
	r, err := roomNamed(ctx, tx, name)
	if err != nil {
		return nil, err
	} else if err := r.checkCurator(ctx, tx); err != nil {
		return nil, err
	} else if in.Revision != r.Revision {
		return nil, team.Refuse(fault.Reconcile, "stale_revision", "the memory of %s is at revision %d, not %d, so nothing was changed; read it again", r.Name, r.Revision, in.Revision)
	}
	c := &curation{tx: tx, room: r, now: store.Now(), byHand: in.Model == nil, model: wire.Or(in.Model, wire.ModelCuration{})}
	for i, op := range in.Operations {
		if err := operations[op.Op].apply(c, ctx, op); err != nil {
			return nil, inOperation(i, op, err)
		}
	}
	for _, id := range union(nil, c.model.Landed...) {
		if !tx.Exec(ctx, `UPDATE memory_fragments SET state = 'landed', note = ?, decided_at = ? WHERE id = ? AND room = ? AND state = 'unlanded'`,
			"Its evidence is on the trunk now; send it again.", c.now, id, r.ID) {
			return nil, team.Invalid("fragment %d was not waiting to land, so nothing was changed", id)
		}
		c.changes.Landed = append(c.changes.Landed, id)
	}
	if len(in.Operations)+len(c.changes.Landed) > 0 {
		tx.Exec(ctx, `UPDATE memories SET revision = revision + 1 WHERE room = ?`, r.ID)
	}
	return c, nil
}

// checkCurator is asked again as a run is applied, since the owner may have changed things while the model worked.
func (r room) checkCurator(ctx context.Context, q store.Querier) error {
	caller := event.ActingAgent(ctx)
	if caller == "" {
		return nil
	}
	m, err := team.MemberNamed(ctx, q, caller)
	if err != nil {
		return err
	} else if !m.Enabled || m.Name != wire.Or(r.Curator, "") {
		return team.Refuse(fault.Refused, "forbidden", "%s is disabled, or is not the curator of %s; `belay memory on --curator NAME` names one", m.Name, r.Name)
	}
	return r.checkOpen()
}

// tidyCuration does all that needs no database, the slow secret scan included, before the transaction starts.
func tidyCuration(in wire.Curation) (wire.Curation, error) {
	if len(in.Operations) > maxOperations {
		return in, team.Refuse(fault.Refused, "too_many", "a run has at most %d operations, and this has %d; split it", maxOperations, len(in.Operations))
	} else if len(in.Operations) == 0 && in.Model == nil {
		return in, team.Invalid("there is no operation to apply")
	}
	var t texts
	in.Summary, in.Operations = t.optional("the summary", in.Summary, maxSummary), orEmpty(in.Operations)
	for i := 0; t.err == nil && i < len(in.Operations); i++ {
		if t.operation(&in.Operations[i]); t.err != nil {
			return in, inOperation(i, in.Operations[i], t.err)
		}
	}
	return in, t.err
}

func inOperation(index int, op wire.MemoryOperation, err error) error {
	name := "unknown"
	if _, known := operations[op.Op]; known {
		name = strings.TrimSuffix(fmt.Sprint(op.Op, " ", max(op.Entry, op.Fragment)), " 0")
	}
	return fmt.Errorf("%w (operation %d, %s; nothing was changed)", err, index+1, name)
}
