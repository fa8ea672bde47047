package codex

import (
	"cmp"
	"errors"
	"hash/crc32"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"belay/backend/client"
	"belay/backend/client/internal/shelf"
	"belay/backend/foreign"
)

// Home implements client.Historian.
func (Client) Home(login client.Login) string { return homeDir(login) }

// List implements client.Historian. A conversation that was rewound has several rollouts under one id.
func (Client) List(home fs.FS) (found []client.Stored, err error) {
	names := map[string]string{}
	for entry := range shelf.Lines(home, "session_index.jsonl") {
		names[entry.Get("id").Str] = shelf.Clip(entry.Get("thread_name").Str)
	}
	for _, dir := range []string{"sessions", "archived_sessions"} {
		entries, failure := shelf.Top(home, dir)
		err = errors.Join(err, failure)
		for _, stored := range shelf.Walk(home, dir, entries) {
			if name, ok := strings.CutPrefix(stored.Known.ID, "rollout-"); ok {
				name, _, _ = strings.Cut(name, "_")
				if stored.Known = (client.Summary{}); shelf.IsUUID(name[max(0, len(name)-shelf.UUIDLength):]) {
					id := name[len(name)-shelf.UUIDLength:]
					stored.Known = client.Summary{ID: id, Name: names[id]}
				}
				found = append(found, stored)
			}
		}
	}
	if found != nil { // One of the two folders could be read.
		err = nil
	}
	return found, err
}

// IsHousekeeping implements client.Housekeeper, for Codex's databases and their logs.
func (Client) IsHousekeeping(path string) bool {
	return strings.HasPrefix(filepath.Ext(path), ".sqlite")
}

// Skim implements client.Skimmer.
func (Client) Skim(summary *client.Summary, line []byte) []client.Turn {
	record := shelf.View(line)
	kind := record.Get("type").Str
	if kind == "session_meta" {
		skimMeta(summary, record)
	}
	if kind != "event_msg" && kind != "response_item" {
		return nil
	}
	role, text := "", ""
	switch kind += "/" + record.Get("payload.type").Str; kind {
	case "event_msg/thread_settings_applied": // Opening a conversation is no activity.
		return nil
	case "event_msg/item_completed":
		if role = roleOf(record.Get("payload.item.type").Str); role != "" {
			item := record.Get("payload.item")
			text = cmp.Or(textOf(item), item.Get("text").Str)
		}
	case "event_msg/user_message", "event_msg/agent_message":
		role, text = roleOf(kind), record.Get("payload.message").Str
	case "response_item/message":
		if summary.Memo != saidInEvents {
			role, text = modelsCopy(record.Get("payload"))
		}
	}
	summary.Saw(foreign.Time(record.Get("timestamp")))
	if text = strings.TrimSpace(text); text == "" || !foreign.Valid(record.Raw) || isEcho(summary, kind, text) {
		return nil
	}
	if role == "assistant" {
		return shelf.Say(role, text)
	}
	if _, request, wrapped := strings.Cut(text, "## My request for Codex:"); wrapped { // An editor puts its context first.
		text = request
	}
	return shelf.Prompt(summary, text)
}

func roleOf(kind string) string {
	switch kind {
	case "UserMessage", "event_msg/user_message":
		return "user"
	case "AgentMessage", "Plan", "event_msg/agent_message":
		return "assistant"
	}
	return ""
}

// saidInEvents is the Summary.Memo of a rollout whose events hold the messages. Until then it is the last one's sum.
const saidInEvents = "events"

// isEcho knows the first event that repeats a message. From then on only events are read, since nothing is injected in them.
func isEcho(summary *client.Summary, kind, text string) bool {
	if summary.Memo == saidInEvents {
		return false
	}
	last, sum := summary.Memo, strconv.Itoa(int(crc32.ChecksumIEEE([]byte(text))))
	if summary.Memo = saidInEvents; kind == "response_item/message" {
		summary.Memo = sum
		return false
	}
	return sum == last
}

// modelsCopy reads a message as the model got it. A version that labels these has an event for each that was said.
func modelsCopy(message gjson.Result) (role, text string) {
	role = message.Get("role").Str
	if role != "user" && role != "assistant" || message.Get("internal_chat_message_metadata_passthrough").Exists() {
		return "", ""
	}
	text = strings.TrimSpace(textOf(message))
	if role == "user" && (strings.HasPrefix(text, "<") || strings.HasPrefix(text, "# AGENTS.md instructions")) {
		return "", ""
	}
	return role, text
}

// skimMeta reads only the first header, since a fork repeats that of its source.
func skimMeta(summary *client.Summary, record gjson.Result) {
	if !summary.Started.IsZero() && summary.Dir != "" {
		return
	}
	meta := record.Get("payload")
	id, source := meta.Get("id").Str, meta.Get("source")
	shelf.First(&summary.ID, id)
	shelf.First(&summary.Dir, meta.Get("cwd").Str)
	shelf.First(&summary.Branch, meta.Get("git.branch").Str)
	summary.Saw(foreign.Time(meta.Get("timestamp")))
	summary.Saw(foreign.Time(record.Get("timestamp")))
	if source.Get("subagent").Exists() || source.Get("internal").Exists() || meta.Get("thread_source").Str == "subagent" {
		summary.Hidden = true
		parent := cmp.Or(meta.Get("parent_thread_id").Str, source.Get("subagent.thread_spawn.parent_thread_id").Str, meta.Get("session_id").Str)
		if parent != id {
			shelf.First(&summary.Parent, parent)
		}
	}
}
