package gemini

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"belay/backend/client"
	"belay/backend/foreign"
)

// Entries implements client.Narrator. A record that restates the history leaves out what was compressed, so it counts
// only for its summary, or when nothing has been said before it.
func (Client) Entries() func([]byte) client.Entry {
	spoken := false
	return func(line []byte) client.Entry {
		record := gjson.ParseBytes(line)
		e := client.Entry{ID: record.Get("id").Str, At: foreign.Time(record.Get("timestamp"))}
		switch content := record.Get("content"); record.Get("type").Str {
		case "user":
			spoken = userEntry(&e, content) || spoken
		case "gemini":
			replyEntry(&e, record)
		case "error":
			e.Erred(textOf(content))
		case "info", "warning":
			e.Noted(textOf(content))
		default:
			e.Rewind = record.Get("$rewindTo").Str
			e.Holds = held(record.Get("messages"), true)
			e.Holds = append(e.Holds, held(record.Get("$set.messages"), !spoken)...)
		}
		return e
	}
}

// held finds all of the messages in a list, or only a summary.
func held(messages gjson.Result, all bool) (spans [][2]int) {
	messages.ForEach(func(_, message gjson.Result) bool {
		if message.IsObject() && (all || message.Get("type").Str == "user" && isSummary(textOf(message.Get("content")))) {
			spans = append(spans, [2]int{message.Index, message.Index + len(message.Raw)})
		}
		return true
	})
	return spans
}

func isSummary(text string) bool {
	text = strings.TrimSpace(text)
	return (strings.HasPrefix(text, "<state_snapshot>") || strings.HasPrefix(text, "<scratchpad>")) && strings.Contains(text, "</state_snapshot>")
}

// userEntry reports whether the person spoke. The results of tools are in the reply that called them too.
func userEntry(e *client.Entry, content gjson.Result) bool {
	if len(content.Get("#.functionResponse").Array()) > 0 {
		return false
	}
	text := textOf(content)
	if isSummary(text) {
		e.Compacted(text)
		return false
	}
	words := ownWords(text)
	if e.Say(client.RoleUser, words); words == "" {
		e.Say(client.RoleInjected, text)
	} else if _, files, found := strings.Cut(text, "\n--- Content from referenced files ---"); found {
		e.Say(client.RoleInjected, files)
	}
	attachments(e, content)
	return words != ""
}

func attachments(e *client.Entry, parts gjson.Result) {
	for _, kind := range parts.Get("#.*Data.mimeType").Array() {
		e.Attached(kind.Str)
	}
}

// replyEntry keeps each result next to its call, so that a new version of the reply only adds to its blocks.
func replyEntry(e *client.Entry, reply gjson.Result) {
	for _, thought := range reply.Get("thoughts").Array() {
		e.Say(client.RoleThinking, strings.TrimSpace(thought.Get("subject").Str+"\n\n"+thought.Get("description").Str))
	}
	content := reply.Get("content")
	e.Say(client.RoleAssistant, content.Str)
	if content.IsArray() {
		for _, part := range content.Array() {
			if part.Get("thought").Bool() {
				e.Say(client.RoleThinking, part.Get("text").Str)
			} else {
				e.Say(client.RoleAssistant, part.Get("text").Str)
			}
		}
	}
	for _, call := range reply.Get("toolCalls").Array() {
		tool, id, result := call.Get("name").Str, call.Get("id").Str, call.Get("result")
		e.Called(tool, id, call.Get("args").Raw)
		if status := call.Get("status").Str; result.Type != gjson.Null || status == "error" || status == "cancelled" {
			response := result.Get("#.functionResponse.response|0")
			output := cmp.Or(response.Get("output").String(), response.Get("error").String(), response.Raw, textOf(result))
			e.Returned(tool, id, output, status == "error" || status == "cancelled")
			attachments(e, result)
		}
	}
}
