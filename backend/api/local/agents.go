package local

import (
	"context"
	"net/http"
	"net/url"
	"strconv"

	"belay/backend/api/wire"
)

func agentPath(name string) string { return "/agents/" + url.PathEscape(name) }

// Agents lists every agent, oldest first.
func (c Client) Agents(ctx context.Context) ([]wire.Agent, error) {
	return call[[]wire.Agent](ctx, c, http.MethodGet, "/agents", nil)
}

// StartAgent starts a client or a program under a new holder.
func (c Client) StartAgent(ctx context.Context, request wire.NewAgent) (wire.StartedAgent, error) {
	return call[wire.StartedAgent](ctx, c, http.MethodPost, "/agents", request)
}

// Holder says where to attach to an agent.
func (c Client) Holder(ctx context.Context, agent string) (wire.Holder, error) {
	return call[wire.Holder](ctx, c, http.MethodGet, agentPath(agent)+"/holder", nil)
}

// Screen reads an agent's terminal.
func (c Client) Screen(ctx context.Context, agent string) (wire.Screen, error) {
	return call[wire.Screen](ctx, c, http.MethodGet, agentPath(agent)+"/screen", nil)
}

// Type sends keys to an agent's terminal.
func (c Client) Type(ctx context.Context, agent string, keys wire.Keys) error {
	return c.do(ctx, http.MethodPost, agentPath(agent)+"/keys", keys)
}

// EndAgent returns once the agent's whole process tree is gone.
func (c Client) EndAgent(ctx context.Context, agent string) (wire.Agent, error) {
	return call[wire.Agent](ctx, c, http.MethodPost, agentPath(agent)+"/end", nil)
}

// RestoreAgent gives an agent a terminal again.
func (c Client) RestoreAgent(ctx context.Context, agent string, caller wire.Caller) (wire.Agent, error) {
	return call[wire.Agent](ctx, c, http.MethodPost, agentPath(agent)+"/restore", caller)
}

// Agent describes one agent.
func (c Client) Agent(ctx context.Context, agent string) (wire.Agent, error) {
	return call[wire.Agent](ctx, c, http.MethodGet, agentPath(agent), nil)
}

// SetOrder gives an agent an order of its own.
func (c Client) SetOrder(ctx context.Context, agent string, order []string) (wire.Agent, error) {
	return call[wire.Agent](ctx, c, http.MethodPut, agentPath(agent)+"/order", wire.Order{Order: order})
}

// GiveAgent makes an agent a person's, or the owner's.
func (c Client) GiveAgent(ctx context.Context, agent, person string) (wire.Agent, error) {
	return call[wire.Agent](ctx, c, http.MethodPut, agentPath(agent)+"/person", wire.Gift{Person: person})
}

// SetUpAgent prepares an agent's worktree again.
func (c Client) SetUpAgent(ctx context.Context, name string) (wire.Setup, error) {
	return call[wire.Setup](ctx, c, http.MethodPost, agentPath(name)+"/setup", nil)
}

// Diff compares an agent's checkout with its base. Stat leaves the patches out.
func (c Client) Diff(ctx context.Context, agent string, stat bool) (wire.Diff, error) {
	return call[wire.Diff](ctx, c, http.MethodGet, agentPath(agent)+"/diff?stat="+strconv.FormatBool(stat), nil)
}
