package mail

import (
	"context"
	"time"

	"belay/backend/clock"
	"belay/backend/loop"
	"belay/backend/store"
)

// followClock dates from now the messages that were stored before the clock was set back, which would otherwise wait
// for it to catch up, behind later ones. A delay begins again; a letter that names its time keeps it.
func (s *Service) followClock(ctx context.Context) error {
	return s.agents.DB.Write(ctx, func(tx *store.Tx) error {
		tx.Exec(ctx, `UPDATE messages SET created_at = ?1, stuck_since = min(stuck_since, ?1),
			not_before = iif(letter != 0 AND not_before > created_at, not_before, ?1 + not_before - created_at)
			WHERE created_at > ?1 AND (resolved_at IS NULL OR unseen)`, store.Now())
		return nil
	})
}

// watchClock is for the mail that has no courier, and waits for a member to fetch it.
func (s *Service) watchClock(ctx context.Context) {
	var last time.Time
	loop.New().Run(ctx, "mail's clock", func(ctx context.Context) (time.Time, error) {
		now := clock.Now()
		if last.IsZero() || now.Before(last) {
			if err := s.followClock(ctx); err != nil {
				return time.Time{}, err
			}
		}
		last = now
		return loop.NextCheck(), nil
	})
}
