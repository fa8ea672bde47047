package client

import (
	"io/fs"
	"strings"
	"time"
)

// Narrator is a Historian whose transcripts can be shown in full.
type Narrator interface {
	// Entries starts a reading. The function gets each record in order, always a JSON object, and must not keep it.
	// A record that gave blocks must give the same ones when it is the first of another reading.
	Entries() func(record []byte) Entry
}

// Sequel is a Narrator whose transcripts may hold only what came after a part of another.
type Sequel interface {
	// Prequel finds that other from a transcript's first record, and how many of its bytes count. Path is empty if
	// there is none, and the error says that it is gone.
	Prequel(home fs.FS, first []byte) (path string, length int64, err error)
}

// Root is the Parent of an entry that nothing comes before.
const Root = "\x00"

// Entry is a record as a reader needs it. The zero Entry is bookkeeping.
type Entry struct {
	// ID is what other entries call it. An entry whose ID has been seen is a new version of that one.
	ID string
	// Parent is the entry that it comes after. With none, or an unknown one, it comes after the latest.
	Parent string
	// Loose means that Parent only tells which turn it comes at the end of. A Prompt starts a turn.
	Loose, Prompt bool
	// Rewind takes back the entry of this ID, and all after it.
	Rewind string
	// Continues means that its first block goes on from the last block before it.
	Continues bool
	// Dir is the folder that a header names, where that is the one which history lists.
	Dir    string
	At     time.Time
	Blocks []Block
	// Holds are where other records start and end within this one.
	Holds [][2]int
}

// Role says whose a block is.
type Role string

// The roles. Only the first two were said.
const (
	RoleUser       Role = "user"
	RoleAssistant  Role = "assistant"
	RoleThinking   Role = "thinking"
	RoleToolCall   Role = "tool-call"
	RoleToolResult Role = "tool-result"
	RoleInjected   Role = "injected"
	RoleMarker     Role = "marker"
)

// Block is one thing in an entry. Its text is not yet scrubbed.
type Block struct {
	Role Role
	Text string
	// Call ties a tool's result to its call.
	Tool, Call string
	Failed     bool
	// Marker is the kind of a marker, as in wire.Part.
	Marker string
}

// Say adds a text that is not blank.
func (e *Entry) Say(role Role, text string) {
	if strings.TrimSpace(text) != "" {
		e.Blocks = append(e.Blocks, Block{Role: role, Text: text})
	}
}

// Called adds a tool call.
func (e *Entry) Called(tool, call, input string) {
	e.Blocks = append(e.Blocks, Block{Role: RoleToolCall, Tool: tool, Call: call, Text: input})
}

// Returned adds a tool's result.
func (e *Entry) Returned(tool, call, output string, failed bool) {
	e.Blocks = append(e.Blocks, Block{Role: RoleToolResult, Tool: tool, Call: call, Text: output, Failed: failed})
}

// Compacted marks where the model's context was replaced by a summary, which may be unknown.
func (e *Entry) Compacted(summary string) {
	e.mark("compaction", "The conversation was compacted here.\n\n"+summary)
}

// Forked marks a conversation that began as a copy of another.
func (e *Entry) Forked() { e.mark("forked", "Forked from an earlier conversation.") }

// Attached stands for an image or a file, by its name or type.
func (e *Entry) Attached(what string) { e.mark("attachment", "Attached: "+what) }

// Erred marks a model call that failed.
func (e *Entry) Erred(text string) { e.mark("error", text) }

// Noted marks any other event.
func (e *Entry) Noted(text string) { e.mark("notice", text) }

func (e *Entry) mark(kind, text string) {
	if text = strings.TrimSpace(text); text != "" {
		e.Blocks = append(e.Blocks, Block{Role: RoleMarker, Marker: kind, Text: text})
	}
}
