package grok

import (
	"cmp"
	"maps"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"belay/backend/client"
	"belay/backend/foreign"
)

// Entries implements client.Narrator.
func (Client) Entries() func([]byte) client.Entry {
	return (&narration{prompts: map[int64]string{}}).entry
}

type narration struct {
	// prompts has the ID of the first chunk of each prompt, by Grok's index, which a rewind uses again.
	prompts map[int64]string
	counted int
	// streaming is the role whose chunks are coming.
	streaming client.Role
}

func (n *narration) entry(line []byte) (e client.Entry) {
	record := gjson.ParseBytes(line)
	update := record.Get("params.update")
	if !update.Exists() {
		return chatEntry(record)
	}
	if written := cmp.Or(record.Get("params._meta.agentTimestampMs").Int(), 1000*record.Get("timestamp").Int()); written > 0 {
		e.At = foreign.Milliseconds(written)
	}
	streaming := n.streaming
	n.streaming = ""
	switch kind := update.Get("sessionUpdate").Str; kind {
	case "user_message_chunk":
		n.prompt(&e, update)
	case "agent_message_chunk", "agent_thought_chunk":
		if n.streaming = client.RoleAssistant; kind == "agent_thought_chunk" {
			n.streaming = client.RoleThinking
		}
		e.Blocks, e.Continues = []client.Block{{Role: n.streaming, Text: update.Get("content.text").Str}}, streaming == n.streaming
	case "tool_call":
		e.Called(update.Get("title").Str, update.Get("toolCallId").Str, update.Get("rawInput").Raw)
	case "tool_call_update":
		if isOver(update) {
			output := joined(update.Get("content.#.content.text"))
			e.Returned("", update.Get("toolCallId").Str, cmp.Or(output, update.Get("rawOutput").String()), update.Get("status").Str == "failed")
		}
	case "retry_state":
		if state := update.Get("type").Str; state == "failed" || state == "exhausted" {
			e.Erred(cmp.Or(update.Get("message").Str, update.Get("reason").Str))
		}
	case "compaction_checkpoint":
		e.Compacted("")
	case "rewind_marker":
		target := update.Get("target_prompt_index").Int()
		e.Rewind = n.prompts[target]
		maps.DeleteFunc(n.prompts, func(index int64, _ string) bool { return index >= target })
	}
	return e
}

func (n *narration) prompt(e *client.Entry, update gjson.Result) {
	if index := update.Get("_meta.promptIndex"); index.Exists() && n.prompts[index.Int()] == "" {
		n.counted++
		e.ID = strconv.Itoa(n.counted)
		n.prompts[index.Int()] = e.ID
	}
	switch content := update.Get("content"); {
	case !content.Get("text").Exists():
		e.Attached(cmp.Or(content.Get("name").Str, content.Get("mimeType").Str, content.Get("type").Str))
	case ownWords(update) == "":
		e.Say(client.RoleInjected, content.Get("text").Str)
	default:
		e.Say(client.RoleUser, ownWords(update))
	}
}

// chatEntry reads the model's own history, which is all that some conversations have.
func chatEntry(record gjson.Result) (e client.Entry) {
	text := record.Get("content").Str + joined(record.Get("content.#.text"))
	role, said := sentToModel(record)
	e.Say(client.Role(role), strings.TrimSpace(said))
	switch record.Get("type").Str {
	case "user":
		if role == "" {
			e.Say(client.RoleInjected, text)
		}
	case "assistant":
		for _, call := range record.Get("tool_calls").Array() {
			e.Called(call.Get("name").Str, call.Get("id").Str, call.Get("arguments").String())
		}
	case "tool_result":
		e.Returned("", record.Get("tool_call_id").Str, text, false)
	}
	return e
}

func joined(texts gjson.Result) string {
	var all []string
	for _, text := range texts.Array() {
		all = append(all, text.Str)
	}
	return strings.Join(all, "\n")
}
