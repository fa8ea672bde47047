package gemini

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"belay/backend/client"
	"belay/backend/client/internal/digest"
	"belay/backend/files"
	"belay/backend/foreign"
)

// Digest implements client.TranscriptReader. It passes over the records that restate the whole history, since those
// leave out what was compressed and the prompt that met a wall.
func (Client) Digest(login client.Login, conversation client.ConversationSeen) (client.Digest, error) {
	path := locate(login, conversation)
	kept, err := notRewound(path)
	d := digester{seen: map[string]bool{}}
	if err == nil {
		err = eachRecord(path, func(line []byte) {
			if kept[gjson.GetBytes(line, "id").Str] && foreign.ValidBytes(line) {
				d.read(gjson.ParseBytes(line))
			}
		})
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return client.Digest{}, fmt.Errorf("read Gemini CLI's transcript: %w", err)
	}
	return d.Digest(), nil
}

// eachRecord takes the messages of an older, whole document for lines.
func eachRecord(path string, each func(line []byte)) error {
	if !strings.HasSuffix(path, ".json") {
		_, err := files.Lines(path, 0, each)
		return err
	}
	whole, err := files.ReadText(path)
	for _, message := range gjson.GetBytes(whole, "messages").Array() {
		each([]byte(message.Raw))
	}
	return err
}

// notRewound finds the ids of the messages that the person has not taken back.
func notRewound(path string) (map[string]bool, error) {
	var order []string
	kept := map[string]bool{}
	err := eachRecord(path, func(line []byte) {
		if id := gjson.GetBytes(line, "id").Str; id != "" {
			if !kept[id] {
				order, kept[id] = append(order, id), true
			}
			return
		}
		for target := gjson.GetBytes(line, "$rewindTo").Str; kept[target]; order = order[:len(order)-1] {
			delete(kept, order[len(order)-1])
		}
	})
	return kept, err
}

type digester struct {
	digest.Builder
	// seen holds the ids of messages and calls, which are written more than once.
	seen map[string]bool
}

func (d *digester) first(entry gjson.Result) bool {
	id := strings.Clone(entry.Get("id").Str)
	seen := d.seen[id]
	d.seen[id] = true
	return !seen
}

func (d *digester) read(record gjson.Result) {
	first := d.first(record)
	switch record.Get("type").Str {
	case "user":
		if content := record.Get("content"); first && len(content.Get("#.functionResponse").Array()) == 0 {
			d.Prompt(ownWords(textOf(content)))
		}
	case "gemini":
		if first && record.Get("model").Exists() {
			d.Reply(textOf(record.Get("content")))
		}
		for _, call := range record.Get("toolCalls").Array() {
			if d.first(call) {
				d.call(call)
			}
		}
	}
}

// call reads a call, which is recorded only once it has ended.
func (d *digester) call(call gjson.Result) {
	id, tool, input := call.Get("id").Str, call.Get("name").Str, call.Get("args")
	d.Say("tool", toolLine(tool, input))
	switch succeeded := call.Get("status").Str == "success"; {
	case tool == subagentTool && call.Get("status").Str == "error":
		d.Subagents.Put(id, digest.Line(input.Get("agent_name").Str+": "+input.Get("prompt").Str))
		d.SubagentFailed(id)
	case tool == "write_todos" && succeeded:
		d.SetTodos(todosOf(input))
	case tool == "run_shell_command" && succeeded && input.Get("is_background").Bool():
		if output := call.Get("result.0.functionResponse.response.output").Str; strings.Contains(output, "background") {
			d.Jobs.Put(id, digest.Line(input.Get("command").Str))
		}
	}
}

func todosOf(input gjson.Result) (todos []client.Todo) {
	for _, todo := range input.Get("todos").Array() {
		switch text, status := todo.Get("description").Str, todo.Get("status").Str; status {
		case "cancelled":
		case "blocked":
			todos = append(todos, client.Todo{Text: text + " (blocked)", Status: "pending"})
		default:
			todos = append(todos, client.Todo{Text: text, Status: status})
		}
	}
	return todos
}

func textOf(content gjson.Result) string {
	var text strings.Builder
	text.WriteString(content.Str)
	for _, part := range content.Get("#.text").Array() {
		text.WriteString(part.Str)
	}
	return text.String()
}

// ownWords drops what Gemini CLI adds to a prompt or sends as one, and undoes the escape that keeps an @ as text.
func ownWords(prompt string) string {
	injected := []string{"<session_context>", "<state_snapshot>", "System: ", "[System: ", "I ran the following shell command:"}
	if slices.ContainsFunc(injected, func(start string) bool { return strings.HasPrefix(prompt, start) }) {
		return ""
	}
	prompt, _, _ = strings.Cut(prompt, "\n--- Content from referenced files ---")
	if before, _, found := strings.Cut(prompt, "<hook_context>"); found && strings.HasSuffix(prompt, "</hook_context>") {
		prompt = before
	}
	return strings.TrimSpace(strings.ReplaceAll(prompt, `\@`, "@"))
}

func toolLine(tool string, input gjson.Result) string {
	return digest.ToolLine(tool, input, "command", "file_path", "pattern", "dir_path", "query", "prompt")
}
