package mail

import (
	"context"
	"errors"

	"belay/backend/store"
)

// Rewound is for a database that has gone back in time. A message that has been due may have been delivered since,
// so it is left to the owner to send it again.
func (s *Service) Rewound(ctx context.Context, tx *store.Tx) error {
	due, err := store.All[Message](ctx, tx, `SELECT * FROM messages WHERE resolved_at IS NULL AND status = ? AND not_before <= ?`, Held, store.Now())
	for _, m := range due {
		m.Attempt.V = attempt{Number: m.Attempt.V.Number + skippedAttempts}
		err = errors.Join(err, s.resolve(ctx, tx, &m, Unconfirmed, "it was still waiting in the backup, and may have been delivered since"))
	}
	return err
}

// A holder does each act once, so a message that is sent again must not take the number of a forgotten attempt.
const skippedAttempts = 1_000_000
