package handoff

import (
	"context"
	"errors"

	"belay/backend/store"
)

// Rewound is for a database that has gone back in time. What was under way then may have been finished since, so it
// is called off. An agent that is still at its wall is handed off anew.
func (s *Service) Rewound(ctx context.Context, tx *store.Tx) error {
	const why = "Called off, since a backup was restored"
	handoffs, err := store.All[handoff](ctx, tx, `SELECT * FROM handoffs WHERE step NOT IN ('done', 'failed', 'cancelled')`)
	for _, h := range handoffs {
		s.move(ctx, tx, &h, cancelled, why)
	}
	resets, failure := store.All[reset](ctx, tx, `SELECT * FROM resets WHERE step NOT IN ('done', 'failed')`)
	for _, r := range resets {
		r.Error = "the reset was called off, since a backup was restored"
		err = errors.Join(err, s.moveReset(ctx, tx, &r, failed, why, nil))
	}
	return errors.Join(err, failure)
}
