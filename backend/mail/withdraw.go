package mail

import (
	"context"

	"belay/backend/store"
)

// Withdraw recalls the held messages that were posted with a Supersedes, since they are no longer true.
func (s *Service) Withdraw(ctx context.Context, tx *store.Tx, supersedes string) error {
	held, err := store.All[Message](ctx, tx, `SELECT * FROM messages WHERE resolved_at IS NULL AND status = ? AND supersedes = ?`, Held, supersedes)
	for i := 0; err == nil && i < len(held); i++ {
		_, err = s.Recall(ctx, tx, held[i], Superseded)
	}
	return err
}
