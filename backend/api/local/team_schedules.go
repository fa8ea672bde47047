package local

import (
	"context"
	"net/http"
	"net/url"

	"belay/backend/api/wire"
)

// Schedules lists the agents' reminders and schedules.
func (c Client) Schedules(ctx context.Context) ([]wire.Schedule, error) {
	return call[[]wire.Schedule](ctx, c, http.MethodGet, "/team/schedules", nil)
}

// CancelSchedule cancels one of them.
func (c Client) CancelSchedule(ctx context.Context, id string) (wire.Cancellation, error) {
	return call[wire.Cancellation](ctx, c, http.MethodPost, "/team/schedules/"+url.PathEscape(id)+"/cancel", nil)
}
