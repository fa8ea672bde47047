package copilot

import (
	"cmp"

	"github.com/tidwall/gjson"

	"belay/backend/client"
	"belay/backend/foreign"
)

// Entries implements client.Narrator. A rewind cuts the file short, so it has no branches.
func (Client) Entries() func([]byte) client.Entry { return entryOf }

func isSubagents(record gjson.Result) bool {
	return record.Get("data.parentToolCallId").Str != "" || record.Get("agentId").Str != ""
}

func entryOf(line []byte) client.Entry {
	record := gjson.ParseBytes(line)
	e, data := client.Entry{At: foreign.Time(record.Get("timestamp"))}, record.Get("data")
	if isSubagents(record) {
		return e
	}
	switch text := data.Get("content").Str; record.Get("type").Str {
	case "user.message":
		if cmp.Or(data.Get("source").Str, "user") == "user" {
			e.Say(client.RoleUser, text)
		} else {
			e.Say(client.RoleInjected, text)
		}
		for _, each := range data.Get("attachments").Array() {
			e.Attached(cmp.Or(each.Get("displayName").Str, each.Get("path").Str, each.Get("type").Str))
		}
	case "system.message", "system.notification":
		e.Say(client.RoleInjected, text)
	case "assistant.message":
		e.Say(client.RoleThinking, data.Get("reasoningText").Str)
		e.Say(client.RoleAssistant, text)
	case "tool.execution_start":
		e.Called(data.Get("toolName").Str, data.Get("toolCallId").Str, data.Get("arguments").String())
	case "tool.execution_complete":
		output := cmp.Or(data.Get("result.content").Str, data.Get("error.message").Str)
		e.Returned("", data.Get("toolCallId").Str, output, data.Get("success").Type == gjson.False)
	case "session.compaction_complete":
		if data.Get("success").Type != gjson.False {
			e.Compacted(data.Get("summaryContent").Str)
		}
	case "session.error":
		e.Erred(data.Get("message").Str)
	case "abort":
		e.Noted("Interrupted.")
	}
	return e
}
