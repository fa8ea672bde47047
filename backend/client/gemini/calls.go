package gemini

import (
	"bytes"
	"cmp"
	"strings"

	"belay/backend/client"
	"belay/backend/client/internal/shelf"
	"belay/backend/foreign"
)

// tally needs no memory: a reply is written again under the same id.
type tally struct{}

// Tally implements client.Counter.
func (Client) Tally(client.Summary) client.Tally { return &tally{} }

// Read takes one message, a patch that replaces them all, or an old version's whole document.
func (*tally) Read(line []byte) (calls []client.Call) {
	if !bytes.Contains(line, []byte(`kens"`)) || !foreign.ValidBytes(line) {
		return nil
	}
	record := shelf.View(line)
	for _, message := range append(append(record.Get("messages").Array(), record.Get("$set.messages").Array()...), record) {
		used, at := message.Get("tokens"), message.Get("timestamp")
		if message.Get("type").Str == "gemini" && used.IsObject() {
			calls = append(calls, client.Call{
				Key: strings.Clone(cmp.Or(message.Get("id").Str, at.Str)), At: foreign.Time(at), Model: strings.Clone(message.Get("model").Str),
				Tokens: client.SplitInput(used.Get("input").Int()+used.Get("tool").Int(), used.Get("output").Int()+used.Get("thoughts").Int(), used.Get("cached").Int(), 0),
			})
		}
	}
	return calls
}
