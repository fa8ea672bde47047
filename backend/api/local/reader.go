package local

import (
	"context"
	"net/http"
	"net/url"

	"belay/backend/api/wire"
)

// Page reads a branch of a conversation: its end, or the page that a cursor names.
func (c Client) Page(ctx context.Context, id, branch, cursor string) (wire.Page, error) {
	query := url.Values{"branch": {branch}, "cursor": {cursor}}
	return call[wire.Page](ctx, c, http.MethodGet, "/conversations/"+url.PathEscape(id)+"/page?"+query.Encode(), nil)
}

// Thread reads an agent's legs: their end, or the page that a cursor names.
func (c Client) Thread(ctx context.Context, name, cursor string) (wire.Page, error) {
	return call[wire.Page](ctx, c, http.MethodGet, "/agents/"+url.PathEscape(name)+"/thread?cursor="+url.QueryEscape(cursor), nil)
}
