package local

import (
	"context"
	"net/http"
	"net/url"

	"belay/backend/api/wire"
)

// Status describes the daemon.
func (c Client) Status(ctx context.Context) (wire.Status, error) {
	return call[wire.Status](ctx, c, http.MethodGet, "/status", nil)
}

// Shutdown asks the daemon to stop. Agents keep running.
func (c Client) Shutdown(ctx context.Context) error {
	return c.do(ctx, http.MethodPost, "/shutdown", nil)
}

// Link makes an address that signs a browser in. The board then opens at place: an agent's name, a path, or nothing.
func (c Client) Link(ctx context.Context, place string) (wire.Link, error) {
	return call[wire.Link](ctx, c, http.MethodPost, "/links?open="+url.QueryEscape(place), nil)
}
