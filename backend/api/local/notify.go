package local

import (
	"context"
	"net/http"
	"net/url"

	"belay/backend/api/wire"
)

func notifyPath(name string) string { return "/notify/" + url.PathEscape(name) }

// NotifyTargets lists where attention also goes.
func (c Client) NotifyTargets(ctx context.Context) ([]wire.NotifyTarget, error) {
	return call[[]wire.NotifyTarget](ctx, c, http.MethodGet, "/notify", nil)
}

// AddNotifyTarget sends attention to a webhook or a command too.
func (c Client) AddNotifyTarget(ctx context.Context, target wire.NewNotifyTarget) (wire.NotifyTarget, error) {
	return call[wire.NotifyTarget](ctx, c, http.MethodPost, "/notify", target)
}

// RemoveNotifyTarget removes a target.
func (c Client) RemoveNotifyTarget(ctx context.Context, name string) error {
	return c.do(ctx, http.MethodDelete, notifyPath(name), nil)
}

// TestNotifyTarget sends a test, and waits for its outcome.
func (c Client) TestNotifyTarget(ctx context.Context, name string) (wire.NotifyOutcome, error) {
	return call[wire.NotifyOutcome](ctx, c, http.MethodPost, notifyPath(name)+"/test", nil)
}
