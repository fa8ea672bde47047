package history

import (
	"context"

	"belay/backend/store"
)

// Whereabout is where a conversation ran.
type Whereabout struct {
	Key, Dir, Repo string
	Updated        store.Time
}

// Whereabouts covers every conversation that names a folder, newest first, but no subagent's thread.
func (s *Service) Whereabouts(ctx context.Context) ([]Whereabout, error) {
	return store.All[Whereabout](ctx, s.db, `SELECT key, dir, repo, updated FROM conversations c
		WHERE `+newestCopy+` AND dir != '' AND parent = '' ORDER BY updated DESC`, "")
}
