package local

import (
	"context"
	"net/http"
	"strconv"

	"belay/backend/api/wire"
)

// Diff compares an agent's checkout with its base. Stat leaves the patches out.
func (c Client) Diff(ctx context.Context, agent string, stat bool) (wire.Diff, error) {
	return call[wire.Diff](ctx, c, http.MethodGet, agentPath(agent)+"/diff?stat="+strconv.FormatBool(stat), nil)
}
