// Package digest gathers a client.Digest while a transcript streams past.
package digest

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"belay/backend/client"
)

// Builder is ready at its zero value.
type Builder struct {
	Prompts                []string
	Tools, Subagents, Jobs Table[string]
	Todos                  Table[client.Todo]
	recent                 []client.Turn
	failedSubagents        []string
}

// Prompt notes the person's own words.
func (b *Builder) Prompt(text string) {
	if text = strings.TrimSpace(text); text != "" {
		b.Prompts = append(b.Prompts, strings.Clone(text))
		b.Say("user", text)
	}
}

// Rewind takes back all but the first prompts, with what was said since.
func (b *Builder) Rewind(kept int) {
	for later := len(b.Prompts) - kept; later > 0 && len(b.recent) > 0; b.recent = b.recent[:len(b.recent)-1] {
		if b.recent[len(b.recent)-1].Role == "user" {
			later--
		}
	}
	b.Prompts = b.Prompts[:min(kept, len(b.Prompts))]
}

// Say notes a recent turn.
func (b *Builder) Say(role, text string) {
	if text = strings.TrimSpace(text); text != "" {
		b.recent = append(b.recent, client.Turn{Role: role, Text: text})
		b.recent = b.recent[max(0, len(b.recent)-client.RecentTurns):]
	}
}

// Add notes what a client.Skimmer found.
func (b *Builder) Add(turns []client.Turn) {
	for _, turn := range turns {
		if turn.Role == "user" {
			b.Prompt(turn.Text)
		} else {
			b.Reply(turn.Text)
		}
	}
}

// Call notes a tool call, which is open until it is taken from Tools.
func (b *Builder) Call(id, line string) {
	b.Tools.Put(id, line)
	b.Say("tool", line)
}

// SubagentFailed keeps a subagent in the digest until the model has had the news. At a wall it never does, and the
// subagent's work is still to be done.
func (b *Builder) SubagentFailed(id string) {
	if subagent, ok := b.Subagents.Take(id); ok {
		b.failedSubagents = append(b.failedSubagents, subagent+" (stopped by an error)")
	}
}

// Reply notes what the model said, which may be nothing.
func (b *Builder) Reply(text string) {
	b.failedSubagents = nil
	b.Say("assistant", text)
}

// SetTodos replaces the to-do list.
func (b *Builder) SetTodos(todos []client.Todo) {
	b.Todos = Table[client.Todo]{}
	for i, todo := range todos {
		b.Todos.Put(strconv.Itoa(i), client.Todo{Text: Line(todo.Text), Status: todo.Status})
	}
}

// Digest is what has been gathered.
func (b *Builder) Digest() client.Digest {
	return client.Digest{
		Prompts: b.Prompts, Recent: b.recent, Todos: b.Todos.Values(),
		OpenTools: b.Tools.Values(), BackgroundJobs: b.Jobs.Values(),
		Subagents: append(b.Subagents.Values(), b.failedSubagents...),
	}
}

// Table is a map that remembers the order in which its keys came.
type Table[V any] struct {
	rows  map[string]row[V]
	added int
}

type row[V any] struct {
	value V
	place int
}

// Put adds or replaces a value.
func (t *Table[V]) Put(key string, value V) {
	if t.rows == nil {
		t.rows = map[string]row[V]{}
	}
	t.added++
	t.rows[strings.Clone(key)] = row[V]{value, cmp.Or(t.rows[key].place, t.added)}
}

// Get looks a value up.
func (t *Table[V]) Get(key string) (V, bool) {
	found, ok := t.rows[key]
	return found.value, ok
}

// Take removes a value.
func (t *Table[V]) Take(key string) (V, bool) {
	value, ok := t.Get(key)
	delete(t.rows, key)
	return value, ok
}

// Values are oldest first.
func (t *Table[V]) Values() []V {
	rows := make([]row[V], 0, len(t.rows))
	for _, each := range t.rows {
		rows = append(rows, each)
	}
	slices.SortFunc(rows, func(a, b row[V]) int { return a.place - b.place })
	var values []V
	for _, each := range rows {
		values = append(values, each.value)
	}
	return values
}

const lineLimit = 300

// Line makes text one short line. It cuts between words, since half a secret would get past the scrubber.
func Line(text string) string {
	var line strings.Builder
	for word := range strings.FieldsSeq(text) {
		if line.Len()+len(word) > lineLimit {
			return line.String() + "…"
		}
		line.WriteString(word + " ")
	}
	return strings.TrimSuffix(line.String(), " ")
}

// ToolLine describes a call by its tool and the first of the given fields that its input has.
func ToolLine(tool string, input gjson.Result, fields ...string) string {
	for _, field := range fields {
		if value := input.Get(field).String(); value != "" {
			return Line(tool + ": " + value)
		}
	}
	if input.Raw == "" || input.Raw == "{}" {
		return Line(tool)
	}
	return Line(tool + ": " + input.String())
}
