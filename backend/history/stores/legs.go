package stores

import (
	"context"
	"path/filepath"
	"time"

	"belay/backend/git"
	"belay/backend/login"
	"belay/backend/store"
)

// Leg says that an agent took up a conversation. A leg has several if its client was cleared, and a conversation has
// several if it was resumed.
type Leg struct {
	Agent string
	Leg   int
	Login login.ID
	// Conversation is the client's own id.
	Conversation string
	Since        store.Time
}

// Key is the conversation's id in history.
func (l Leg) Key() string { return l.Login.ClientName() + ":" + l.Conversation }

// RecordLeg keeps a leg's conversation for good.
func RecordLeg(ctx context.Context, tx *store.Tx, leg Leg) {
	tx.Save(ctx, `INSERT INTO leg_conversations (agent, leg, login, conversation, since)
		VALUES (:agent, :leg, :login, :conversation, :since)`, leg)
}

const selectLegs = `SELECT agent, leg, login, conversation, since FROM leg_conversations `

// Legs lists every agent's, oldest first, removed agents' too.
func (s *Service) Legs(ctx context.Context) ([]Leg, error) {
	return store.All[Leg](ctx, s.DB, selectLegs+`ORDER BY id`)
}

// LegsOf lists one agent's, oldest first. The time of its creation tells it from an earlier one of the same name.
func (s *Service) LegsOf(ctx context.Context, agent string, created time.Time) ([]Leg, error) {
	return store.All[Leg](ctx, s.DB, selectLegs+`WHERE agent = ? AND since >= ? ORDER BY id`, agent, store.At(created))
}

// Repos finds the repositories of folders without git, and remembers them for one scan.
type Repos map[string]string

// Of is the main checkout of a folder that a client recorded. Outside git, or on a network share, it is the folder.
func (r Repos) Of(dir string) string {
	if _, known := r[dir]; !known {
		if r[dir] = dir; filepath.IsAbs(dir) && !OnNetwork(dir) {
			r[dir] = git.Repository(dir)
		}
	}
	return r[dir]
}
