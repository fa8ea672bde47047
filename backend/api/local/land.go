package local

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"

	"belay/backend/api/wire"
)

// Land queues an agent's work, and returns without waiting for it.
func (c Client) Land(ctx context.Context, agent string, request wire.LandRequest) (wire.Landing, error) {
	return call[wire.Landing](ctx, c, http.MethodPost, agentPath(agent)+"/landings", request)
}

// Landing describes one landing.
func (c Client) Landing(ctx context.Context, id int64) (wire.Landing, error) {
	return call[wire.Landing](ctx, c, http.MethodGet, fmt.Sprint("/landings/", id), nil)
}

// Landings lists landings, latest first.
func (c Client) Landings(ctx context.Context, q wire.LandingQuery) ([]wire.Landing, error) {
	query := url.Values{"agent": {q.Agent}, "repo": {q.Repo}, "status": {q.Status}, "limit": {strconv.Itoa(q.Limit)}}
	return call[[]wire.Landing](ctx, c, http.MethodGet, "/landings?"+query.Encode(), nil)
}
