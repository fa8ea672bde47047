package local

import (
	"context"
	"net/http"
	"net/url"

	"belay/backend/api/wire"
)

// Handoff asks for a hand-off, and returns without waiting for it.
func (c Client) Handoff(ctx context.Context, agent string, request wire.HandoffRequest) (wire.Handoff, error) {
	return call[wire.Handoff](ctx, c, http.MethodPost, agentPath(agent)+"/handoffs", request)
}

// Handoffs lists an agent's hand-offs, latest first.
func (c Client) Handoffs(ctx context.Context, agent string) ([]wire.Handoff, error) {
	return call[[]wire.Handoff](ctx, c, http.MethodGet, agentPath(agent)+"/handoffs", nil)
}

// CancelHandoff withdraws a hand-off that is still waiting for a clean boundary.
func (c Client) CancelHandoff(ctx context.Context, agent string) error {
	return c.do(ctx, http.MethodDelete, agentPath(agent)+"/handoffs/pending", nil)
}

// HandoffPlan says what a hand-off would do, and changes nothing.
func (c Client) HandoffPlan(ctx context.Context, agent, to string) (wire.HandoffPlan, error) {
	return call[wire.HandoffPlan](ctx, c, http.MethodGet, agentPath(agent)+"/handoff-plan?to="+url.QueryEscape(to), nil)
}
