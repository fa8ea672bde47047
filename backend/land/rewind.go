package land

import (
	"context"

	"belay/backend/store"
)

// Rewound is for a database that has gone back in time. A landing that was under way then may have landed since, so
// it bounces, and no agent is told to land again.
func (s *Service) Rewound(ctx context.Context, tx *store.Tx) error {
	open, err := store.All[Landing](ctx, tx, `SELECT * FROM landings WHERE finished_at IS NULL`)
	for _, l := range open {
		l.Step, l.FinishedAt = bounced, store.Now()
		l.Work.V.Bounce = bounceFor(TrunkMoved, nil, "A backup was restored, and the work may have landed since it was made.")
		s.save(ctx, tx, l)
	}
	return err
}
