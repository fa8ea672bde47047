package client

import "time"

// Reporter is a client whose hooks or status line report to the holder.
type Reporter interface {
	// ReadHook and ReadStatusLine take the JSON that the client wrote to the command's standard input.
	ReadHook(payload []byte) []Fact
	ReadStatusLine(payload []byte) []Fact
}

// SubagentChecker is a client that does not report every end of a subagent, and can be asked.
type SubagentChecker interface {
	// StillRunning keeps those of the ids that have not ended. It reads the conversation's files.
	StillRunning(conversation ConversationSeen, ids []string) []string
}

// Fact is one thing learnt from a hook, a status line or a transcript record.
type Fact interface{ fact() }

// ConversationSeen names the conversation that the leg is in now. It may be repeated.
type ConversationSeen struct{ ID, Transcript string }

// TurnStarted has the person's words, or none when the client began the turn by itself. A queued prompt is reported
// twice: when it is typed, and when its turn comes.
type TurnStarted struct{ Prompt string }

// TurnEnded follows success, failure and interruption alike. It may be repeated.
type TurnEnded struct{}

// InputNeeded means that a permission dialog or a question is opening.
type InputNeeded struct{ Question string }

// InputGiven means that the turn has moved on, so any dialog was answered.
type InputGiven struct{}

// LevelSeen is the permission level in force.
type LevelSeen struct{ Level Level }

// ModelSeen is the model in use, and its reasoning effort if the report has one.
type ModelSeen struct{ Model, Effort string }

// UsageSeen is a reading of the login's windows. A window that was not reported is absent.
type UsageSeen struct{ Windows []Window }

// Replied means that the model answered, which shows that the login is not walled.
type Replied struct{}

// Failed comes only from the client's own record of an error in the main conversation.
type Failed struct{ Failure }

// ToolStarted opens a tool call of the main conversation.
type ToolStarted struct{ ID string }

// ToolEnded closes it. The end of a turn closes them all.
type ToolEnded struct{ ID string }

// SubagentStarted tells of a subagent, which may outlive the turn that started it.
type SubagentStarted struct{ ID string }

// SubagentEnded tells of its end.
type SubagentEnded struct{ ID string }

// SubagentsSeen lists every subagent that is still running, and so corrects an end that was never reported.
type SubagentsSeen struct{ IDs []string }

// ContextSeen is how full the model's context window is.
type ContextSeen struct{ UsedPercent float64 }

// Said is the reply with which a turn ends. It comes before that TurnEnded.
type Said struct{ Text string }

func (ToolStarted) fact()      {}
func (ToolEnded) fact()        {}
func (SubagentStarted) fact()  {}
func (SubagentEnded) fact()    {}
func (SubagentsSeen) fact()    {}
func (ContextSeen) fact()      {}
func (Said) fact()             {}
func (ConversationSeen) fact() {}
func (TurnStarted) fact()      {}
func (TurnEnded) fact()        {}
func (InputNeeded) fact()      {}
func (InputGiven) fact()       {}
func (LevelSeen) fact()        {}
func (ModelSeen) fact()        {}
func (UsageSeen) fact()        {}
func (Replied) fact()          {}
func (Failed) fact()           {}

// Window is one usage window, named by its length: "5h", "7d".
type Window struct {
	Name        string
	UsedPercent float64
	ResetsAt    time.Time // zero when unknown
	// Model is set for a window of one model, as a word in lower case that its ids contain: "opus".
	Model string
}
