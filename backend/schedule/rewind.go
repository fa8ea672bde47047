package schedule

import (
	"context"

	"belay/backend/store"
)

// Rewound is for a database that has gone back in time. The runs that fell due since may have been made.
func Rewound(ctx context.Context, tx *store.Tx) error {
	tx.Exec(ctx, `UPDATE cron_tasks SET covered = ?`, store.Now())
	return nil
}
