package event

import (
	"context"
	"time"

	"belay/backend/clock"
	"belay/backend/store"
)

// Retention says which events stay. The Least latest always do, so a wrong clock cannot empty the log.
type Retention struct {
	Age         time.Duration
	Least, Most int
}

// Kept is the log's retention.
var Kept = Retention{Age: 400 * 24 * time.Hour, Least: 100_000, Most: 2_000_000}

const pruneBatch = 2000

// Prune deletes the oldest events, a batch at a time so that no writer waits long.
func (l *Log) Prune(ctx context.Context, keep Retention) error {
	const beforeLatest = `coalesce((SELECT id FROM events ORDER BY id DESC LIMIT 1 OFFSET ?), 0)`
	through, _, err := store.One[int64](ctx, l.db, `SELECT max(`+beforeLatest+`, min(`+beforeLatest+`,
		coalesce((SELECT id - 1 FROM events WHERE +at >= ? ORDER BY id LIMIT 1), (SELECT max(id) FROM events), 0)))`,
		keep.Most, keep.Least, store.At(clock.Now().Add(-keep.Age)))
	for more := through > 0; more && err == nil; {
		err = l.db.Write(ctx, func(tx *store.Tx) error {
			more = tx.Exec(ctx, `DELETE FROM events WHERE id IN (SELECT id FROM events WHERE id <= ? ORDER BY id LIMIT ?)`, through, pruneBatch)
			return nil
		})
	}
	return err
}
