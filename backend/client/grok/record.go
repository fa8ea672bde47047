package grok

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"belay/backend/client"
	"belay/backend/client/internal/digest"
	"belay/backend/files"
	"belay/backend/foreign"
)

// transcriptName is the file of a conversation's updates, which follow the Agent Client Protocol.
const transcriptName = "updates.jsonl"

// ReadRecord implements client.TranscriptReader.
func (c Client) ReadRecord(line []byte, zone *time.Location) (time.Time, []client.Fact) {
	record := gjson.GetBytes(line, "params")
	written, update := record.Get("_meta.agentTimestampMs"), record.Get("update")
	if !foreign.ValidBytes(line) || !written.Exists() {
		return time.Time{}, nil
	}
	at := foreign.Milliseconds(written.Int()).In(zone)
	var facts []client.Fact
	switch update.Get("sessionUpdate").Str {
	case "user_message_chunk":
		facts = append(facts, client.ConversationSeen{ID: record.Get("sessionId").Str}, client.TurnStarted{Prompt: ownWords(update)})
		if model := update.Get("_meta.modelId").Str; model != "" {
			facts = append(facts, client.ModelSeen{Model: model})
		}
	case "agent_message_chunk":
		facts = append(facts, client.Replied{})
	case "tool_call":
		facts = append(facts, client.Replied{}, client.ToolStarted{ID: update.Get("toolCallId").Str})
	case "tool_call_update":
		if isOver(update) {
			facts = append(facts, client.ToolEnded{ID: update.Get("toolCallId").Str})
		}
	case "retry_state":
		if state := update.Get("type").Str; state == "failed" || state == "exhausted" {
			text := cmp.Or(update.Get("message").Str, update.Get("reason").Str)
			facts = append(facts, client.Failed{Failure: c.ClassifyError(text, at)})
		}
	case "turn_completed":
		facts = append(facts, client.TurnEnded{})
	}
	return at, facts
}

// ownWords is empty for a message that Grok wrote in the person's name.
func ownWords(update gjson.Result) string {
	if update.Get("_meta.hideFromScrollback").Bool() {
		return ""
	}
	return update.Get("content.text").Str
}

func isOver(call gjson.Result) bool {
	return call.Get("status").Str == "completed" || call.Get("status").Str == "failed"
}

// Digest implements client.TranscriptReader.
func (c Client) Digest(_ client.Login, conversation client.ConversationSeen) (client.Digest, error) {
	gathered := digester{before: map[int64]int{}}
	_, err := files.Lines(conversation.Transcript, 0, func(line []byte) {
		if filepath.Base(conversation.Transcript) == historyName {
			gathered.Add(c.Skim(&client.Summary{}, line))
		} else if foreign.ValidBytes(line) {
			gathered.read(gjson.GetBytes(line, "params.update"))
		}
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return client.Digest{}, fmt.Errorf("read Grok Build's transcript: %w", err)
	}
	gathered.endReply()
	return gathered.Digest(), nil
}

type digester struct {
	digest.Builder
	// before has the number of prompts that came before each of Grok's indexes.
	before map[int64]int
	// reply gathers chunks, since half a secret would get past the scrubber.
	reply strings.Builder
}

func (d *digester) endReply() {
	d.Reply(d.reply.String())
	d.reply.Reset()
}

func (d *digester) read(update gjson.Result) {
	kind := update.Get("sessionUpdate").Str
	if kind != "agent_message_chunk" {
		d.endReply()
	}
	switch id := update.Get("toolCallId").Str; kind {
	case "user_message_chunk":
		if index := update.Get("_meta.promptIndex"); index.Exists() {
			if _, begun := d.before[index.Int()]; !begun {
				d.before[index.Int()] = len(d.Prompts)
			}
		}
		d.Prompt(ownWords(update))
	case "rewind_marker":
		target := update.Get("target_prompt_index").Int()
		if kept, known := d.before[target]; known {
			d.Rewind(kept)
		}
		maps.DeleteFunc(d.before, func(index int64, _ int) bool { return index >= target })
	case "agent_message_chunk":
		d.reply.WriteString(update.Get("content.text").Str)
	case "tool_call":
		d.Call(id, toolLine(update.Get("title").Str, update.Get("rawInput")))
	case "tool_call_update":
		if isOver(update) {
			d.Tools.Take(id)
		}
	case "plan":
		var todos []client.Todo
		for _, entry := range update.Get("entries").Array() {
			todos = append(todos, client.Todo{Text: entry.Get("content").Str, Status: entry.Get("status").Str})
		}
		d.SetTodos(todos)
	case "background_tasks":
		d.Jobs = digest.Table[string]{}
		for _, task := range update.Get(`tasks.#(status=="running")#`).Array() {
			d.Jobs.Put(task.Get("task_id").Str, digest.Line(cmp.Or(task.Get("command").Str, task.Get("description").Str)))
		}
	}
}

func toolLine(tool string, input gjson.Result) string {
	return digest.ToolLine(tool, input, "command", "file_path", "pattern", "description", "questions.0.question", "todos.0.content")
}
