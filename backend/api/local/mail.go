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
