package worktree

import (
	"context"
	"strings"

	"belay/backend/store"
)

// Owned lists the worktrees of a main checkout that an agent or a card still has.
func Owned(ctx context.Context, q store.Querier, repo string) ([]Tree, error) {
	return store.All[Tree](ctx, q, `SELECT * FROM worktrees WHERE repo = ? AND owner != '' ORDER BY id`, repo)
}

// OwnedBy finds the tree of "agent:NAME" or "card:ID".
func OwnedBy(ctx context.Context, q store.Querier, owner string) (Tree, bool, error) {
	return store.One[Tree](ctx, q, `SELECT * FROM worktrees WHERE owner = ? ORDER BY id DESC`, owner)
}

// Orphan records that an owner has gone.
func Orphan(ctx context.Context, tx *store.Tx, owner string) {
	tx.Exec(ctx, `UPDATE worktrees SET owner = '' WHERE owner = ?`, owner)
}

// Give passes a tree to another owner.
func Give(ctx context.Context, tx *store.Tx, tree Tree, owner string) {
	tx.Exec(ctx, `UPDATE worktrees SET owner = ? WHERE id = ?`, owner, tree.ID)
}

func (t Tree) owningAgent() string {
	if name, isAgent := strings.CutPrefix(t.Owner, "agent:"); isAgent {
		return name
	}
	return ""
}
