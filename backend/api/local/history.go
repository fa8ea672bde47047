package local

import (
	"context"
	"fmt"
	"net/http"
	"net/url"

	"belay/backend/api/wire"
)

func historyPath(id string) string { return "/history/" + url.PathEscape(id) }

// History lists or searches the conversations.
func (c Client) History(ctx context.Context, q wire.HistoryQuery) ([]wire.Conversation, error) {
	query := url.Values{}
	for name, value := range map[string]any{
		"client": q.Client, "login": q.Login, "repo": q.Repo, "agent": q.Agent, "search": q.Search, "managed": q.Managed,
		"external": q.External, "live": q.Live, "hidden": q.Hidden, "limit": q.Limit, "offset": q.Offset,
	} {
		query.Set(name, fmt.Sprint(value))
	}
	return call[[]wire.Conversation](ctx, c, http.MethodGet, "/history?"+query.Encode(), nil)
}

// HistoryStatus says how far the index has got.
func (c Client) HistoryStatus(ctx context.Context) (wire.HistoryStatus, error) {
	return call[wire.HistoryStatus](ctx, c, http.MethodGet, "/history/status", nil)
}

// RefreshHistory returns once the index is up to date.
func (c Client) RefreshHistory(ctx context.Context, request wire.HistoryRefresh) error {
	return c.do(ctx, http.MethodPost, "/history/refresh", request)
}

// Conversation describes one.
func (c Client) Conversation(ctx context.Context, id string) (wire.Conversation, error) {
	return call[wire.Conversation](ctx, c, http.MethodGet, historyPath(id), nil)
}

// ForgetConversation deletes one that only the archive has.
func (c Client) ForgetConversation(ctx context.Context, id string) error {
	return c.do(ctx, http.MethodDelete, historyPath(id), nil)
}

// Continue starts an agent on a conversation.
func (c Client) Continue(ctx context.Context, id string, request wire.Continuation) (wire.StartedAgent, error) {
	return call[wire.StartedAgent](ctx, c, http.MethodPost, historyPath(id)+"/continue", request)
}
