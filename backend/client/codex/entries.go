package codex

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"belay/backend/client"
)

// Prequel implements client.Sequel.
func (Client) Prequel(home fs.FS, first []byte) (string, int64, error) {
	base := gjson.GetBytes(first, "payload.history_base")
	if !base.IsObject() {
		return "", 0, nil
	}
	id := base.Get("thread_id").Str
	if path := rolloutIn(home, id); path != "" && !strings.ContainsAny(id, `*?[\/`) {
		return path, base.Get("end_byte_offset").Int(), nil
	}
	return "", 0, fmt.Errorf("the rollout %s: %w", id, fs.ErrNotExist)
}

// Entries implements client.Narrator.
func (Client) Entries() func([]byte) client.Entry {
	return (&narration{lead: map[client.Role]int{}}).entry
}

// A rollout has most messages twice, as an event and as an item of the model's history, in either order.
const asEvent, asItem = 1, -1

type narration struct {
	// lead is by how many messages of a role the events are ahead of the items, in this turn.
	lead map[client.Role]int
	// prompts are the IDs of those that have not been rolled back.
	prompts []string
	counted int
}

// first reports whether a message is not the copy of one that has been shown.
func (n *narration) first(role client.Role, as int) bool {
	n.lead[role] += as
	return n.lead[role]*as > 0
}

func (n *narration) entry(line []byte) client.Entry {
	r := parseRecord(line)
	e, payload := client.Entry{At: r.at}, r.payload
	switch r.kind {
	case "session_meta":
		if payload.Get("forked_from_id").Str != "" {
			e.Forked()
		}
	case "event_msg/item_completed":
		n.item(&e, payload.Get("item"))
	case "event_msg/user_message":
		n.said(&e, client.RoleUser, asEvent, payload.Get("message").Str, gjson.Result{})
	case "event_msg/agent_message":
		n.said(&e, client.RoleAssistant, asEvent, payload.Get("message").Str, gjson.Result{})
	case "response_item/message":
		n.message(&e, payload)
	case "response_item/agent_message":
		e.Say(client.RoleInjected, textOf(payload))
	case "response_item/reasoning":
		for _, text := range slices.Concat(payload.Get("summary.#.text").Array(), payload.Get("content.#.text").Array()) {
			e.Say(client.RoleThinking, text.Str)
		}
	case "compacted":
		e.Compacted(payload.Get("message").Str)
	case "event_msg/task_complete":
		clear(n.lead)
		e.Erred(payload.Get("error.message").Str)
	case "event_msg/turn_aborted":
		clear(n.lead)
		e.Noted("Interrupted.")
	case "event_msg/thread_rolled_back":
		if kept := turnsKept(r, len(n.prompts)); kept < len(n.prompts) {
			e.Rewind, n.prompts = n.prompts[kept], n.prompts[:kept]
		}
	default:
		toolEntry(&e, r)
	}
	return e
}

func (n *narration) item(e *client.Entry, item gjson.Result) {
	switch item.Get("type").Str {
	case "UserMessage":
		n.said(e, client.RoleUser, asEvent, textOf(item), item.Get("content"))
	case "AgentMessage":
		n.said(e, client.RoleAssistant, asEvent, textOf(item), gjson.Result{})
	case "Plan":
		n.lead[client.RoleAssistant] = max(n.lead[client.RoleAssistant], asEvent) // One item has both the reply and its plan.
		e.Say(client.RoleAssistant, item.Get("text").Str)
	}
}

func (n *narration) message(e *client.Entry, message gjson.Result) {
	role, content := message.Get("role").Str, message.Get("content")
	if role == "assistant" {
		n.said(e, client.RoleAssistant, asItem, textOf(message), content)
		return
	}
	kinds := message.Get("internal_chat_message_metadata_passthrough.content_item_kinds").Array()
	var own []string
	person := false
	for i, block := range content.Array() {
		text := block.Get("text").Str
		typed := !looksInjected(text)
		if i < len(kinds) && kinds[i].Str != "unknown" {
			typed = strings.HasPrefix(kinds[i].Str, "user.")
		}
		switch {
		case strings.HasPrefix(text, "<image") || text == "</image>":
		case role != "user" || !typed:
			e.Say(client.RoleInjected, text)
		case text == "":
			person = true
		default:
			own, person = append(own, text), true
		}
	}
	if person {
		// Nothing else may be kept of a copy: read by itself, it would be shown whole.
		if !n.said(e, client.RoleUser, asItem, strings.Join(own, "\n"), content) {
			e.Blocks = nil
		}
	}
}

// looksInjected knows the context that older versions send in the person's name: it is one element, or their rules.
func looksInjected(text string) bool {
	text = strings.TrimSpace(text)
	if rest, tagged := strings.CutPrefix(text, "<"); tagged {
		tag := rest[:max(0, strings.IndexAny(rest, " >"))]
		return (strings.Contains(tag, "_") || tag == "skill" || tag == "permissions") && strings.HasSuffix(text, ">")
	}
	return strings.HasPrefix(text, "# AGENTS.md instructions")
}

func (n *narration) said(e *client.Entry, role client.Role, as int, text string, content gjson.Result) bool {
	if !n.first(role, as) {
		return false
	}
	e.Say(role, text)
	for _, kind := range content.Get("#.type").Array() {
		if strings.HasSuffix(kind.Str, "image") {
			e.Attached("image")
		}
	}
	if role == client.RoleUser {
		n.counted++
		e.ID = strconv.Itoa(n.counted)
		n.prompts = append(n.prompts, e.ID)
	}
	return true
}

func toolEntry(e *client.Entry, r record) {
	kind, isItem := strings.CutPrefix(r.kind, "response_item/")
	if !isItem {
		return
	}
	call := r.payload.Get("call_id").Str
	if tool, isCall := strings.CutSuffix(kind, "_call"); isCall {
		input := cmp.Or(r.payload.Get("arguments").String(), r.payload.Get("input").String(), r.payload.Get("action").Raw)
		e.Called(cmp.Or(r.payload.Get("name").Str, tool), call, input)
	} else if strings.HasSuffix(kind, "_output") {
		output := r.payload.Get("output")
		if !output.IsArray() {
			e.Returned("", call, cmp.Or(output.String(), r.payload.Get("tools").Raw), false)
			return
		}
		var texts []string
		for _, text := range output.Get("#.text").Array() {
			texts = append(texts, text.Str)
		}
		e.Returned("", call, strings.Join(texts, "\n"), false)
		for range output.Get(`#(type=="input_image")#.type`).Array() {
			e.Attached("image")
		}
	}
}
