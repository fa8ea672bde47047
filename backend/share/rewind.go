package share

import (
	"context"

	"belay/backend/store"
)

// Rewound is for a database that has gone back in time. It may know people who were removed since, so sharing is off
// until the owner has looked. It reports whether it was on.
func Rewound(ctx context.Context, tx *store.Tx) bool {
	return tx.Exec(ctx, `UPDATE sharing SET enabled = FALSE WHERE enabled`)
}
