package pi

import (
	"bytes"
	"fmt"
	"strings"

	"belay/backend/client"
	"belay/backend/client/internal/shelf"
	"belay/backend/foreign"
)

// tally needs no memory. Replies on abandoned branches were paid for too.
type tally struct{}

// Tally implements client.Counter.
func (Client) Tally(client.Summary) client.Tally { return &tally{} }

func (*tally) Read(line []byte) []client.Call {
	if !bytes.Contains(line, []byte(`"usage"`)) || !foreign.ValidBytes(line) {
		return nil
	}
	record := shelf.View(line)
	message, at := record.Get("message"), foreign.Time(record.Get("timestamp"))
	if message.Get("role").Str != "assistant" {
		return nil
	}
	used := message.Get("usage")
	tokens := client.Tokens{
		Input: used.Get("input").Int(), Output: used.Get("output").Int(), CacheRead: used.Get("cacheRead").Int(), CacheWrite: used.Get("cacheWrite").Int(),
	}
	// A fork keeps all of this. An entry's id will not do: it is short, and an old file gets ids when Pi opens it.
	key := fmt.Sprint(at.UnixMilli(), message.Get("timestamp").Int(), tokens, message.Get("responseId").Str)
	return []client.Call{{Key: key, At: at, Model: strings.Clone(message.Get("model").Str), Tokens: tokens}}
}
