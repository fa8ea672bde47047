package local

import (
	"context"
	"net/http"

	"belay/backend/api/wire"
)

// SetUpAgent prepares an agent's worktree again.
func (c Client) SetUpAgent(ctx context.Context, name string) (wire.Setup, error) {
	return call[wire.Setup](ctx, c, http.MethodPost, agentPath(name)+"/setup", nil)
}
