package local

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"belay/backend/api/wire"
)

// Events lists the latest events, oldest first, of one agent or of all.
func (c Client) Events(ctx context.Context, agent string, limit int) ([]wire.Event, error) {
	query := url.Values{"agent": {agent}, "limit": {strconv.Itoa(limit)}}
	return call[[]wire.Event](ctx, c, http.MethodGet, "/events?"+query.Encode(), nil)
}

// Follow calls each for every event after the given id, until ctx ends or the connection breaks.
func (c Client) Follow(ctx context.Context, after int64, each func(wire.Event)) error {
	response, err := c.send(ctx, http.MethodGet, fmt.Sprintf("/events/stream?after=%d", after), nil)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	reader := bufio.NewReader(response.Body)
	for {
		line, err := reader.ReadString('\n')
		if err != nil {
			return fmt.Errorf("the event stream ended: %w", err)
		}
		if data, ok := strings.CutPrefix(line, "data: "); ok {
			var event wire.Event
			if err := json.Unmarshal([]byte(data), &event); err != nil {
				return fmt.Errorf("read an event: %w", err)
			}
			each(event)
		}
	}
}
