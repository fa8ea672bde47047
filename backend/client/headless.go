package client

import (
	"strings"
	"time"
)

// Headless is a client that can work through a prompt with no terminal and no person.
type Headless interface {
	Client
	// Modes are the permission modes that a leg may name, in the client's own words, its default first.
	Modes() []string
	// Job builds one run. It refuses a mode that is not listed, and any flag that bypasses permissions.
	Job(JobRequest) (Job, error)
	// ReadOutput folds one line of standard output into a result, and returns what a live log shows of it.
	// A line may be anything at all. Times that the client printed with no zone are in zone.
	ReadOutput(result *Result, line []byte, now time.Time, zone *time.Location) []Turn
	// Conclude completes the result of a run that has exited, from its standard error's end and the client's own files.
	Conclude(result *Result, request JobRequest, exitCode int, stderr string, now time.Time)
}

// JobRequest describes one headless leg.
type JobRequest struct {
	Login Login
	// Args are the owner's for this login.
	Args []string
	// PromptFile holds Prompt, and is inside Scratch, a private folder for this run's files.
	Prompt, PromptFile, Scratch string
	// Mode wins over Level, which the client maps to a mode. With neither, it gets its default.
	Mode  string
	Level Level
	Model string
	// Resume is a conversation to carry on, as Resumer.Carry returned it.
	Resume   ConversationSeen
	MaxTurns int
	// MaxCost is in US dollars, for a client that can keep to one. 0 is no cap.
	MaxCost float64
	// Network lets a client's sandbox reach the network.
	Network bool
	// Schema is the JSON Schema of the answer to a confined job, and is empty for any other.
	Schema string `json:",omitempty"`
}

// Job is how to start a headless leg.
type Job struct {
	// Program replaces the login's, if set.
	Program string
	Args    []string
	Env     []string // KEY=VALUE entries to add
	// PromptOnStdin is false for a client whose standard input must be empty.
	PromptOnStdin bool
	// Input replaces the prompt there, if set: it is the prompt as a client must get it to take it for text.
	Input string
	// Level is what the mode amounts to, or empty if that is not known.
	Level Level
}

// Result is what a client has said of a headless run. Its texts are not yet scrubbed.
type Result struct {
	Conversation ConversationSeen
	Model        string
	// Message is the model's last answer.
	Message string
	// Finished means that the client's envelope reports success, and Budget that it stopped at MaxTurns or MaxCost.
	Finished, Budget bool
	// Failure is the error that the run ended on, if any.
	Failure *Failure
	Windows []Window
	// Cost is in US dollars, where the client reports one.
	Cost float64
	// InputTokens counts cached ones too. Both are 0 where the client reports none.
	InputTokens, OutputTokens int64 `json:",omitempty"`
	// Answer is a confined job's structured output, or else its last message. It is never scrubbed or cut.
	Answer string `json:",omitempty"`
	// Memo is the client's own note from one line to the next.
	Memo  string
	grown *strings.Builder
}

// AddToMemo appends with no copy of what is there, since a long reply comes in a great many chunks.
func (r *Result) AddToMemo(text string) {
	if r.grown == nil || r.grown.String() != r.Memo {
		r.grown = new(strings.Builder)
		r.grown.WriteString(r.Memo)
	}
	r.grown.WriteString(text)
	r.Memo = r.grown.String()
}
