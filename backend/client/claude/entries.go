package claude

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"belay/backend/client"
	"belay/backend/foreign"
)

// Entries implements client.Narrator. Each result of parallel calls names its own call as its parent, and hooks hang
// records off to the side, so only a prompt can start a branch.
func (Client) Entries() func([]byte) client.Entry {
	var begun, subagent bool
	return func(line []byte) client.Entry {
		record := gjson.ParseBytes(line)
		kind := record.Get("type").Str
		if kind != "user" && kind != "assistant" && kind != "attachment" && kind != "system" && kind != "progress" {
			return client.Entry{}
		}
		e := client.Entry{ID: record.Get("uuid").Str, At: foreign.Time(record.Get("timestamp")), Loose: true}
		// Old versions wrote a subagent's records into the main transcript.
		if aside := record.Get("isSidechain").Bool(); !begun {
			subagent = aside
		} else if aside && !subagent {
			return client.Entry{}
		}
		begun = true
		if record.Get("parentUuid").Raw == "null" && record.Get("forkedFrom").IsObject() {
			e.Forked()
		}
		switch kind {
		case "user":
			userEntry(&e, record)
		case "assistant":
			assistantEntry(&e, record)
		case "attachment":
			if command := record.Get("attachment"); command.Get("type").Str == "queued_command" {
				promptEntry(&e, command.Get("prompt"), byPerson(command))
			}
		case "system":
			systemEntry(&e, record)
		}
		switch parent := record.Get("parentUuid"); {
		case parent.Raw != "null" || kind == "assistant":
			e.Parent = parent.Str
		case record.Get("subtype").Str == "compact_boundary":
			e.Parent = record.Get("logicalParentUuid").Str
		default:
			e.Parent = client.Root
		}
		return e
	}
}

func userEntry(e *client.Entry, record gjson.Result) {
	content := record.Get("message.content")
	results := content.Get(`#(type=="tool_result")#`).Array()
	for _, result := range results {
		e.Returned("", result.Get("tool_use_id").Str, textOf(result.Get("content")), result.Get("is_error").Bool())
		attachments(e, result.Get("content"))
	}
	e.Prompt = promptEntry(e, content, len(results) == 0 && byPerson(record))
}

// promptEntry reports whether the person sent it.
func promptEntry(e *client.Entry, content gjson.Result, person bool) bool {
	text := textOf(content)
	words := ownWords(text)
	if strings.HasPrefix(text, "<bash-input>") {
		words = "!" + element(text, "bash-input")
	}
	switch {
	case strings.HasPrefix(text, interruption):
		e.Noted("Interrupted.")
	case !person || words == "":
		e.Say(client.RoleInjected, text)
	case isClientCommand(text, words):
		e.Noted(words)
	default:
		e.Say(client.RoleUser, words)
	}
	attachments(e, content)
	return person && (words != "" || text == "")
}

func attachments(e *client.Entry, content gjson.Result) {
	if content.IsArray() {
		for _, block := range content.Array() {
			if kind := block.Get("type").Str; kind == "image" || kind == "document" {
				e.Attached(cmp.Or(block.Get("source.media_type").Str, kind))
			}
		}
	}
}

func assistantEntry(e *client.Entry, record gjson.Result) {
	message := record.Get("message")
	content := message.Get("content")
	switch {
	case record.Get("isApiErrorMessage").Bool():
		e.Erred(textOf(content))
	case message.Get("model").Str == synthetic:
		e.Say(client.RoleInjected, textOf(content))
	case !content.IsArray():
		e.Say(client.RoleAssistant, content.Str)
	default:
		for _, block := range content.Array() {
			switch kind := block.Get("type").Str; {
			case kind == "text":
				e.Say(client.RoleAssistant, block.Get("text").Str)
			case kind == "thinking":
				e.Say(client.RoleThinking, block.Get("thinking").Str)
			case strings.HasSuffix(kind, "tool_use"):
				e.Called(block.Get("name").Str, block.Get("id").Str, block.Get("input").Raw)
			case strings.HasSuffix(kind, "tool_result"):
				e.Returned("", block.Get("tool_use_id").Str, block.Get("content").String(), block.Get("is_error").Bool())
			}
		}
	}
}

func systemEntry(e *client.Entry, record gjson.Result) {
	switch text := record.Get("content").Str; record.Get("subtype").Str {
	case "compact_boundary": // Its summary follows as a message.
		e.Compacted("")
	case "informational":
		e.Noted(text)
	case "local_command":
		if words := ownWords(text); words != "" {
			e.Noted(words)
		} else {
			e.Say(client.RoleInjected, text)
		}
	}
}
