package local

import (
	"context"
	"fmt"
	"net/http"

	"belay/backend/api/wire"
)

// Attention lists what waits on a person, oldest first.
func (c Client) Attention(ctx context.Context) ([]wire.Attention, error) {
	return call[[]wire.Attention](ctx, c, http.MethodGet, "/attention", nil)
}

// Acknowledge takes an item off the attention list.
func (c Client) Acknowledge(ctx context.Context, id int64) error {
	return c.do(ctx, http.MethodPost, fmt.Sprintf("/attention/%d/ack", id), nil)
}
