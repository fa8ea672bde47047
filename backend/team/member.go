package team

import (
	"context"

	"belay/backend/fault"
	"belay/backend/store"
)

// Member is an agent, Belay's or an outside one, with its rights.
type Member struct {
	Name            string
	Outside         bool
	TokenHash       *string `db:"token_hash"`
	Role            string
	Coordinator     bool
	CanBroadcast    bool `db:"can_broadcast"`
	Enabled, Paused bool
	// AllowedRecipients is nil when it may write to everyone.
	AllowedRecipients store.JSON[[]string] `db:"allowed_recipients"`
	CreatedAt         store.Time           `db:"created_at"`
}

// MemberNamed reads a member, in any letter case.
func MemberNamed(ctx context.Context, q store.Querier, name string) (Member, error) {
	m, found, err := store.One[Member](ctx, q, `SELECT * FROM members WHERE name = ?`, name)
	if err == nil && !found {
		err = Refuse(fault.NotFound, "unknown_agent", "there is no agent %.60q; list_agents names them", name)
	}
	return m, err
}
