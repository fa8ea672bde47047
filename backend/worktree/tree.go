// Package worktree makes, prepares and removes the checkouts that keep parallel work apart.
package worktree

import (
	"context"

	"belay/backend/event"
	"belay/backend/login"
	"belay/backend/store"
)

// Service owns the worktrees that Belay made.
type Service struct {
	DB     *store.DB
	Events *event.Log
	Logins *login.Service
}

// Tree is a worktree that Belay made. Its paths have no link in them.
type Tree struct {
	ID int64
	// Repo is the main checkout, and Source the one that it was cut from.
	Path, Repo, Source string
	// Base is the branch that it was cut from, or "" from a detached HEAD.
	Branch, Base string
	BaseCommit   string `db:"base_commit"`
	// Owner is "agent:NAME" or "card:ID", or "" once that has gone.
	Owner     string
	CreatedAt store.Time `db:"created_at"`
}

// At finds the tree whose top is a folder, as git.Root gives it. It runs no git.
func At(ctx context.Context, q store.Querier, root string) (Tree, bool, error) {
	return store.One[Tree](ctx, q, `SELECT * FROM worktrees WHERE path = ?`, root)
}
