package team

import (
	"context"

	"belay/backend/clock"
	"belay/backend/store"
)

// Rewound is for a database that has gone back in time. The slots that fell due since may have been sent.
func Rewound(ctx context.Context, tx *store.Tx) error {
	now := clock.Now()
	due, err := store.All[schedule](ctx, tx, `SELECT * FROM schedules WHERE next_at <= ?`, store.At(now))
	for _, row := range due {
		plan, err := row.Request.V.plan()
		if err != nil {
			return err
		}
		tx.Exec(ctx, `UPDATE schedules SET next_at = ? WHERE id = ?`, store.At(plan.Next(now)), row.ID)
	}
	return err
}
