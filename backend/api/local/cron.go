package local

import (
	"context"
	"net/http"
	"net/url"

	"belay/backend/api/wire"
)

// CronTasks lists the tasks of the repository around dir, or of every trusted one.
func (c Client) CronTasks(ctx context.Context, dir string) ([]wire.CronTask, error) {
	return call[[]wire.CronTask](ctx, c, http.MethodGet, "/cron?dir="+url.QueryEscape(dir), nil)
}

// CronTask describes one task.
func (c Client) CronTask(ctx context.Context, task wire.CronTarget) (wire.CronTask, error) {
	query := url.Values{"dir": {task.Dir}, "name": {task.Name}}
	return call[wire.CronTask](ctx, c, http.MethodGet, "/cron/task?"+query.Encode(), nil)
}

// RunCronTask runs a task now.
func (c Client) RunCronTask(ctx context.Context, task wire.CronTarget) (wire.CronRun, error) {
	return call[wire.CronRun](ctx, c, http.MethodPost, "/cron/run", task)
}

// SwitchCronTask enables or disables a task.
func (c Client) SwitchCronTask(ctx context.Context, task wire.CronTarget, verb string) (wire.CronTask, error) {
	return call[wire.CronTask](ctx, c, http.MethodPost, "/cron/"+verb, task)
}
