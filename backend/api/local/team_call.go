package local

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
)

// TeamCall runs one of the team's operations as the caller's member.
func (c Client) TeamCall(ctx context.Context, operation string, arguments any) (json.RawMessage, error) {
	name := strings.ReplaceAll(url.PathEscape(operation), ".", "%2E") // A model may write any name, and ".." would leave the route.
	return call[json.RawMessage](ctx, c, http.MethodPost, "/team/call/"+name, arguments)
}
