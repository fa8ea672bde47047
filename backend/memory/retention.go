package memory

import (
	"cmp"
	"context"
	"time"

	"belay/backend/clock"
	"belay/backend/loop"
	"belay/backend/store"
)

const (
	day           = 24 * time.Hour
	keepFragments = 30 * day
	keepHistory   = 90 * day
	keepArchived  = 365 * day
)

// ServeRetention prunes every hour, and finishes an erase that was cut short.
func (s *Service) ServeRetention(ctx context.Context) {
	loop.New().Run(ctx, "memory retention", func(ctx context.Context) (time.Time, error) {
		return clock.Now().Add(time.Hour), cmp.Or(s.Prune(ctx, clock.Now()), s.FinishErasing(ctx))
	})
}

// Prune forgets what has been kept long enough. Active entries and pending fragments never expire.
func (s *Service) Prune(ctx context.Context, now time.Time) error {
	return s.db.Write(ctx, func(tx *store.Tx) error {
		tx.Exec(ctx, `DELETE FROM memory_fragments WHERE decided_at < ?`, store.At(now.Add(-keepFragments)))
		tx.Exec(ctx, `DELETE FROM memory_versions WHERE replaced_at < ?`, store.At(now.Add(-keepHistory)))
		tx.Exec(ctx, `DELETE FROM memory_runs WHERE ended_at < ?`, store.At(now.Add(-keepHistory)))
		tx.Exec(ctx, `DELETE FROM memory_entries WHERE archived_at < ?`, store.At(now.Add(-keepArchived)))
		return nil
	})
}
