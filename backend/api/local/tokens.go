package local

import (
	"context"
	"net/http"

	"belay/backend/api/wire"
)

// Tokens brings the count up to date, and adds it up.
func (c Client) Tokens(ctx context.Context, query wire.TokenQuery) (wire.TokenReport, error) {
	return call[wire.TokenReport](ctx, c, http.MethodPost, "/tokens", query)
}
