package team

import (
	"context"
	"slices"

	"belay/backend/agent"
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
	m, found, err := store.One[Member](ctx, q, `SELECT * FROM members WHERE name = ?`, agent.NormalName(name))
	if err == nil && !found {
		err = Refuse(fault.NotFound, "unknown_agent", "there is no agent %.60q; %s names them", name, lister(ctx, "list_agents", "team"))
	}
	return m, err
}

// memberNames spells names as they are stored, once each. It is nil for none.
func memberNames(ctx context.Context, q store.Querier, names []string) (stored []string, err error) {
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		m, err := MemberNamed(ctx, q, name)
		if err != nil {
			return nil, err
		} else if !slices.Contains(stored, m.Name) {
			stored = append(stored, m.Name)
		}
	}
	return stored, nil
}
