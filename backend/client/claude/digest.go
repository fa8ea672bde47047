package claude

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"belay/backend/client"
	"belay/backend/client/internal/digest"
	"belay/backend/files"
)

// Digest implements client.TranscriptReader. The transcript does not exist until the first prompt.
func (Client) Digest(_ client.Login, conversation client.ConversationSeen) (client.Digest, error) {
	d := digester{promptAfter: map[string]int{}}
	if _, err := files.Lines(conversation.Transcript, 0, d.read); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return client.Digest{}, fmt.Errorf("read Claude Code's transcript: %w", err)
	}
	for _, text := range d.queued.Values() {
		d.Prompt(text)
	}
	return d.Digest(), nil
}

type digester struct {
	digest.Builder
	// calls are the tool_use blocks that have no result yet.
	calls digest.Table[gjson.Result]
	// queued are the prompts that have not reached the model.
	queued digest.Table[string]
	// promptAfter is the index of the prompt that follows a record.
	promptAfter map[string]int
}

func (d *digester) read(line []byte) {
	record, ok := mainRecord(line)
	if !ok {
		return
	}
	switch record.Get("type").Str {
	case "user":
		d.user(record)
	case "assistant":
		d.assistant(record.Get("message"))
	case "attachment":
		if command := record.Get("attachment"); command.Get("type").Str == "queued_command" {
			text := textOf(command.Get("prompt"))
			d.notification(text)
			if byPerson(command) {
				d.queued.Take(ownWords(text))
				d.Prompt(ownWords(text))
			}
		}
	case "queue-operation":
		d.queue(record.Get("operation").Str, textOf(record.Get("content")))
	}
}

func (d *digester) queue(operation, text string) {
	// On its way out Claude Code queues word that it killed each job. Those were still in flight.
	if element(text, "status") != "killed" {
		d.notification(text)
	}
	if words := ownWords(text); operation == "enqueue" {
		d.queued.Put(words, words)
	} else {
		d.queued.Take(words)
	}
}

func (d *digester) user(record gjson.Result) {
	content := record.Get("message.content")
	if results := content.Get(`#(type=="tool_result")#`).Array(); len(results) > 0 {
		detail := record.Get("toolUseResult")
		for _, result := range results {
			d.result(result, detail)
		}
		return
	}
	text := textOf(content)
	d.notification(text)
	words := ownWords(text)
	d.queued.Take(words)
	if command := element(text, "bash-input"); strings.HasPrefix(text, "<bash-input>") {
		d.queued.Take(command)
		d.Say("user", "!"+command)
	}
	if words == "" || !byPerson(record) || isClientCommand(text, words) {
		return
	}
	// A second prompt after the same record means that the person went back and withdrew what followed it.
	if parent := record.Get("parentUuid").Str; parent != "" {
		if index, rewound := d.promptAfter[parent]; rewound {
			d.Rewind(index)
		}
		d.promptAfter[strings.Clone(parent)] = len(d.Prompts)
	}
	d.Prompt(words)
}

// isClientCommand knows commands such as /model, which steer Claude Code and say nothing of the work.
func isClientCommand(text, words string) bool {
	name, arguments, _ := strings.Cut(words, " ")
	setsWork := arguments != "" && slices.Contains([]string{"/goal", "/plan"}, name)
	return strings.HasPrefix(text, "<command-name>") && !setsWork
}

func (d *digester) assistant(message gjson.Result) {
	if message.Get("model").Str == synthetic {
		return
	}
	content := message.Get("content")
	d.Reply(textOf(content))
	for _, call := range content.Get(`#(type=="tool_use")#`).Array() {
		id, tool, input := call.Get("id").Str, call.Get("name").Str, call.Get("input")
		d.calls.Put(id, call)
		d.Call(id, toolLine(tool, input))
		switch tool {
		case "Agent", "Task":
			d.Subagents.Put(id, digest.Line(input.Get("description").Str+": "+input.Get("prompt").Str))
		case "TodoWrite":
			var todos []client.Todo
			for _, todo := range input.Get("todos").Array() {
				todos = append(todos, client.Todo{Text: todo.Get("content").Str, Status: todo.Get("status").Str})
			}
			d.SetTodos(todos)
		}
	}
}

func (d *digester) result(block, detail gjson.Result) {
	id := block.Get("tool_use_id").Str
	call, _ := d.calls.Take(id)
	line, _ := d.Tools.Take(id)
	if block.Get("is_error").Bool() {
		d.SubagentFailed(id)
		return
	}
	if subagent, ok := d.Subagents.Take(id); ok && detail.Get("isAsync").Bool() {
		d.Subagents.Put(detail.Get("agentId").Str, subagent)
	}
	input := call.Get("input")
	if job := detail.Get("backgroundTaskId").Str; job != "" {
		d.Jobs.Put(job, cmp.Or(digest.Line(input.Get("command").Str), line))
	}
	switch call.Get("name").Str {
	case "Monitor", "Workflow":
		if job := detail.Get("taskId").Str; job != "" {
			d.Jobs.Put(job, line)
		}
	case "TaskStop", "KillShell":
		d.ended(cmp.Or(input.Get("task_id").Str, input.Get("shell_id").Str))
	case "TaskOutput":
		if status := detail.Get("task.status").Str; status != "" && status != "running" {
			d.ended(input.Get("task_id").Str)
		}
	case "TaskCreate":
		d.Todos.Put(detail.Get("task.id").String(), client.Todo{Text: digest.Line(input.Get("subject").Str), Status: "pending"})
	case "TaskUpdate":
		d.updateTodo(input)
	}
}

func (d *digester) updateTodo(input gjson.Result) {
	id, status := input.Get("taskId").String(), input.Get("status").Str
	if todo, known := d.Todos.Get(id); known && status != "deleted" {
		text := cmp.Or(digest.Line(input.Get("subject").Str), todo.Text)
		d.Todos.Put(id, client.Todo{Text: text, Status: cmp.Or(status, todo.Status)})
	} else {
		d.Todos.Take(id)
	}
}

func (d *digester) notification(text string) {
	for id, status := range endedTasks(text) {
		if status == "failed" {
			d.SubagentFailed(id)
		}
		d.ended(id)
	}
}

func (d *digester) ended(task string) {
	d.Jobs.Take(task)
	d.Subagents.Take(task)
}
