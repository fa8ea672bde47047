package local

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
)

// TeamCall runs one of the team's operations as the caller's member.
func (c Client) TeamCall(ctx context.Context, operation string, arguments any) (json.RawMessage, error) {
	return call[json.RawMessage](ctx, c, http.MethodPost, "/team/call/"+url.PathEscape(operation), arguments)
}
