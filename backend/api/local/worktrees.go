package local

import (
	"context"
	"fmt"
	"net/http"
	"net/url"

	"belay/backend/api/wire"
)

// RemoveAgent forgets an agent that has ended, and removes its worktree.
func (c Client) RemoveAgent(ctx context.Context, agent string, options wire.RemovalOptions) (wire.RemovedAgent, error) {
	path := fmt.Sprintf("%s?force=%t&keep_worktree=%t", agentPath(agent), options.Force, options.KeepWorktree)
	return call[wire.RemovedAgent](ctx, c, http.MethodDelete, path, nil)
}

// Worktrees lists the checkouts of every known repository.
func (c Client) Worktrees(ctx context.Context, q wire.WorktreeQuery) ([]wire.Worktree, error) {
	return call[[]wire.Worktree](ctx, c, http.MethodGet, fmt.Sprintf("/worktrees?repo=%s&no_dirty=%t", url.QueryEscape(q.Repo), q.NoDirty), nil)
}

// RemoveWorktree removes an orphan that Belay made.
func (c Client) RemoveWorktree(ctx context.Context, path string, force bool) (wire.RemovedWorktree, error) {
	return call[wire.RemovedWorktree](ctx, c, http.MethodDelete, fmt.Sprintf("/worktrees?path=%s&force=%t", url.QueryEscape(path), force), nil)
}

// Rescues lists what was saved from removed worktrees.
func (c Client) Rescues(ctx context.Context) ([]wire.Rescue, error) {
	return call[[]wire.Rescue](ctx, c, http.MethodGet, "/worktrees/rescued", nil)
}
