package memory

import (
	"cmp"
	"context"
	"time"

	"belay/backend/api/wire"
	"belay/backend/clock"
	"belay/backend/event"
	"belay/backend/plain"
	"belay/backend/secret"
	"belay/backend/store"
)

type run struct {
	ID, Room              int64
	RoomName              string `db:"room_name"`
	Actor, Summary, Error string
	ByHand                bool `db:"by_hand"`
	Facts                 store.JSON[wire.RunFacts]
	Changes               store.JSON[wire.RunChanges]
	EndedAt               store.Time `db:"ended_at"`
}

const selectRuns = withRoomName + `memory_runs `

func (r run) wire() wire.MemoryRun {
	c := r.Changes.V
	for _, ids := range []*[]int64{&c.Added, &c.Updated, &c.Verified, &c.Archived, &c.Disputed, &c.Accepted, &c.Refused, &c.Landed} {
		*ids = orEmpty(*ids)
	}
	return wire.MemoryRun{
		ID: r.ID, Room: r.RoomName, By: actorName(r.Actor), ByHand: r.ByHand, Summary: r.Summary, Error: wire.OrNil(r.Error),
		Changes: c, EndedAt: r.EndedAt.UTC(), RunFacts: r.Facts.V,
	}
}

func (r run) insert(ctx context.Context, tx *store.Tx, in room) wire.MemoryRun {
	r.Room, r.RoomName, r.Actor, r.EndedAt = in.ID, in.Name, event.Actor(ctx), store.At(clock.Now().Truncate(time.Millisecond))
	r.ID = tx.Save(ctx, `INSERT INTO memory_runs (room, actor, by_hand, summary, error, facts, changes, ended_at)
		VALUES (:room, :actor, :by_hand, :summary, :error, :facts, :changes, :ended_at)`, r)
	return r.wire()
}

// RecordFailure records a curator's run that changed nothing, even if the cause is that it is the curator no more.
func (s *Service) RecordFailure(ctx context.Context, name string, facts wire.RunFacts, cause error) (recorded wire.MemoryRun, err error) {
	record := run{Error: cmp.Or(plain.Line(secret.Scrub(cause.Error(), nil), maxReason), "failed"), Facts: store.JSON[wire.RunFacts]{V: facts}}
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		r, err := roomNamed(event.WithActor(ctx, event.Belay), tx, name)
		if err == nil {
			recorded = record.insert(ctx, tx, r)
			s.log(ctx, tx, "failed", r.Name, "A curation of the memory of "+r.Name+" ended in an error")
		}
		return err
	})
	return recorded, err
}

// MarkCurating shows a room's curator as at work, until the function that it returns is called.
func (s *Service) MarkCurating(ctx context.Context, name string) (unmark func()) {
	tell := func(what string) {
		_ = s.db.Write(ctx, func(tx *store.Tx) error { // The event only makes a board look again.
			s.log(ctx, tx, "curating", name, "The curator of "+name+" has "+what)
			return nil
		})
	}
	s.curating.Store(name, true)
	tell("started")
	return func() {
		s.curating.Delete(name)
		tell("stopped")
	}
}

// RunsSince lists the runs that ended after an instant, oldest first.
func (s *Service) RunsSince(ctx context.Context, name string, since time.Time) ([]wire.MemoryRun, error) {
	r, err := roomNamed(ctx, s.db, name)
	if err != nil {
		return nil, err
	}
	return shown[run](ctx, s.db, selectRuns+`WHERE room = ? AND ended_at > ? ORDER BY id`, r.ID, since.UnixMilli())
}
