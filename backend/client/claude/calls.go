package claude

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"belay/backend/client"
	"belay/backend/client/internal/shelf"
	"belay/backend/foreign"
)

// tally needs no memory: a reply that spans several lines has its id and its usage on each.
type tally struct{}

// Tally implements client.Counter.
func (Client) Tally(client.Summary) client.Tally { return &tally{} }

func (*tally) Read(line []byte) []client.Call {
	// The end of a key such as "input_tokens". A search that starts with a rare letter is several times faster.
	if !bytes.Contains(line, []byte(`kens"`)) {
		return nil
	}
	record := shelf.View(line)
	if calls := callsIn(record); calls != nil && foreign.Valid(record.Raw) {
		return calls
	}
	return nil
}

func callsIn(record gjson.Result) []client.Call {
	var kind, message, at, request, uuid, data gjson.Result
	gather(record, field{"type", &kind}, field{"message", &message}, field{"timestamp", &at}, field{"requestId", &request},
		field{"uuid", &uuid}, field{"data", &data})
	if kind.Str == "progress" { // Some versions copy a subagent's replies into its parent's transcript.
		return callsIn(data.Get("message"))
	}
	var id, model, usage gjson.Result
	gather(message, field{"id", &id}, field{"model", &model}, field{"usage", &usage})
	if kind.Str == "user" || model.Str == synthetic || !usage.IsObject() {
		return nil
	}
	tokens, fast, iterations := readUsage(usage)
	call := client.Call{Key: strings.Clone(cmp.Or(id.Str, request.Str, uuid.Str, at.Str)), At: foreign.Time(at), Model: strings.Clone(model.Str), Tokens: tokens}
	if len(id.Str) < 8 && id.Str != "" && !strings.HasPrefix(id.Str, "msg") { // Some gateways give every reply the same word.
		call.Key += fmt.Sprint(" ", tokens.Input, tokens.CacheRead, tokens.CacheWrite)
	}
	if fast { // It has a price of its own.
		call.Model += "-fast"
	}
	calls := []client.Call{call}
	for i, each := range iterations.Array() {
		if each.Get("type").Str == "advisor_message" { // The reply's own figures leave these out.
			tokens, _, _ = readUsage(each)
			calls = append(calls, client.Call{Key: fmt.Sprint(call.Key, " advisor ", i), At: call.At, Model: strings.Clone(each.Get("model").Str), Tokens: tokens})
		}
	}
	return calls
}

func readUsage(usage gjson.Result) (tokens client.Tokens, fast bool, iterations gjson.Result) {
	var input, output, read, written, split, speed gjson.Result
	gather(usage, field{"input_tokens", &input}, field{"output_tokens", &output}, field{"cache_read_input_tokens", &read},
		field{"cache_creation_input_tokens", &written}, field{"cache_creation", &split}, field{"speed", &speed}, field{"iterations", &iterations})
	hour := split.Get("ephemeral_1h_input_tokens").Int()
	return client.Tokens{
		Input: input.Int(), Output: output.Int(), CacheRead: read.Int(),
		CacheWrite: cmp.Or(written.Int(), hour+split.Get("ephemeral_5m_input_tokens").Int()), CacheWriteHour: hour,
	}, speed.Str == "fast", iterations
}

type field struct {
	name  string
	value *gjson.Result
}

// gather finds several fields in one pass, where each Get would go through the reply's content again.
func gather(object gjson.Result, fields ...field) {
	object.ForEach(func(key, value gjson.Result) bool {
		for _, each := range fields {
			if each.name == key.Str {
				*each.value = value
			}
		}
		return true
	})
}
