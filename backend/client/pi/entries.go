package pi

import (
	"cmp"

	"github.com/tidwall/gjson"

	"belay/backend/client"
	"belay/backend/foreign"
)

// Entries implements client.Narrator. The first version of the format is a list with no ids.
func (Client) Entries() func([]byte) client.Entry { return entryOf }

func entryOf(line []byte) client.Entry {
	record := gjson.ParseBytes(line)
	e, kind := client.Entry{At: foreign.Time(record.Get("timestamp"))}, record.Get("type").Str
	if kind == "session" {
		if e.Dir = record.Get("cwd").Str; record.Get("parentSession").Str != "" {
			e.Forked()
		}
		return e
	}
	parent := record.Get("parentId")
	if e.ID, e.Parent = record.Get("id").Str, parent.Str; parent.Raw == "null" {
		e.Parent = client.Root
	}
	switch kind {
	case "message":
		messageEntry(&e, record.Get("message"))
	case "compaction":
		e.Compacted(record.Get("summary").Str)
	case "branch_summary":
		e.Say(client.RoleInjected, record.Get("summary").Str)
	case "custom_message":
		e.Say(client.RoleInjected, textOf(record.Get("content")))
	}
	return e
}

func messageEntry(e *client.Entry, message gjson.Result) {
	content := message.Get("content")
	switch message.Get("role").Str {
	case "user":
		e.Say(client.RoleUser, ownWords(textOf(content)))
	case "assistant":
		replyEntry(e, message)
	case "toolResult":
		e.Returned(message.Get("toolName").Str, message.Get("toolCallId").Str, textOf(content), message.Get("isError").Bool())
	case "bashExecution":
		e.Say(client.RoleUser, "!"+message.Get("command").Str)
		e.Say(client.RoleInjected, message.Get("output").Str)
	default:
		e.Say(client.RoleInjected, textOf(content))
	}
	for _, image := range content.Get(`#(type=="image")#`).Array() {
		e.Attached(cmp.Or(image.Get("mimeType").Str, "image"))
	}
}

func replyEntry(e *client.Entry, reply gjson.Result) {
	content := reply.Get("content")
	e.Say(client.RoleAssistant, content.Str)
	for _, block := range content.Array() {
		switch block.Get("type").Str {
		case "text":
			e.Say(client.RoleAssistant, block.Get("text").Str)
		case "thinking":
			e.Say(client.RoleThinking, block.Get("thinking").Str)
		case "toolCall":
			e.Called(block.Get("name").Str, block.Get("id").Str, block.Get("arguments").Raw)
		}
	}
	switch reply.Get("stopReason").Str {
	case "error":
		e.Erred(reply.Get("errorMessage").Str)
	case "aborted":
		e.Noted("Interrupted.")
	}
}
