package harness

import (
	"context"

	"belay/backend/api/wire"
	"belay/backend/store"
)

// Rewound is for a database that has gone back in time. Consent may have been withdrawn since, so it must be given
// again. It reports whether the harness was on.
func Rewound(ctx context.Context, tx *store.Tx) bool {
	return tx.Exec(ctx, `UPDATE harness SET policy = ?1 WHERE policy != ?1`, wire.HarnessOff)
}
