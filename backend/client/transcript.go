package client

import "time"

// TranscriptReader is a client that appends its conversation to a file of JSON lines.
type TranscriptReader interface {
	// ReadRecord reads one complete line. It returns when the record was written, or zero if it does not say.
	// Times that the client printed with no zone are in zone.
	ReadRecord(line []byte, zone *time.Location) (time.Time, []Fact)
	Digester
}

// Digester is a client whose conversations can be handed to another.
type Digester interface {
	// Digest reads a whole conversation for a bundle.
	Digest(login Login, conversation ConversationSeen) (Digest, error)
}

// Digest is what the next leg needs of a conversation. Its texts are not yet scrubbed.
type Digest struct {
	// Prompts are the person's own words, whole and oldest first, without anything that the client injected.
	Prompts []string
	// Recent are the last RecentTurns of what was said, oldest first.
	Recent []Turn
	// What was in flight, one line each.
	OpenTools      []string
	Subagents      []string
	BackgroundJobs []string
	Todos          []Todo
}

// RecentTurns bounds Digest.Recent.
const RecentTurns = 12

// Turn is one thing said, or one tool call in a line.
type Turn struct {
	Role string // user, assistant or tool
	Text string
}

// Todo is one entry of the agent's own to-do list.
type Todo struct {
	Text   string
	Status string // pending, in_progress or completed
}
