package local

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"

	"belay/backend/api/wire"
)

// Send stores a message, and reports its first outcome for each recipient.
func (c Client) Send(ctx context.Context, message wire.NewMessage) ([]wire.Message, error) {
	return call[[]wire.Message](ctx, c, http.MethodPost, "/messages", message)
}

// Messages lists the open messages of one agent or of all. History adds the latest of the rest.
func (c Client) Messages(ctx context.Context, agent string, history bool) ([]wire.Message, error) {
	query := url.Values{"agent": {agent}, "history": {strconv.FormatBool(history)}}
	return call[[]wire.Message](ctx, c, http.MethodGet, "/messages?"+query.Encode(), nil)
}

// Message reads a message with its body.
func (c Client) Message(ctx context.Context, id int64) (wire.WholeMessage, error) {
	return call[wire.WholeMessage](ctx, c, http.MethodGet, fmt.Sprint("/messages/", id), nil)
}

// ActOnMessage dismisses or resends a message.
func (c Client) ActOnMessage(ctx context.Context, id int64, verb string) (wire.Message, error) {
	return call[wire.Message](ctx, c, http.MethodPost, fmt.Sprintf("/messages/%d/%s", id, verb), nil)
}

// Interrupt ends an agent's turn.
func (c Client) Interrupt(ctx context.Context, agent string) (wire.Interruption, error) {
	return call[wire.Interruption](ctx, c, http.MethodPost, agentPath(agent)+"/interrupt", nil)
}

// Reset begins a reset, and returns without waiting for it.
func (c Client) Reset(ctx context.Context, agent string, request wire.ResetRequest) (wire.Reset, error) {
	return call[wire.Reset](ctx, c, http.MethodPost, agentPath(agent)+"/resets", request)
}

// Resets lists an agent's resets, latest first.
func (c Client) Resets(ctx context.Context, agent string) ([]wire.Reset, error) {
	return call[[]wire.Reset](ctx, c, http.MethodGet, agentPath(agent)+"/resets", nil)
}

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
