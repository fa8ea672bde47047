package client

import "time"

// Reporter is a client whose hooks or status line report to the holder.
type Reporter interface {
	// ReadHook and ReadStatusLine take the JSON that the client wrote to the command's standard input.
	ReadHook(payload []byte) []Fact
	ReadStatusLine(payload []byte) []Fact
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

// ModelSeen is the model in use.
type ModelSeen struct{ Model string }

// UsageSeen is a reading of the login's windows. A window that was not reported is absent.
type UsageSeen struct{ Windows []Window }

// Replied means that the model answered, which shows that the login is not walled.
type Replied struct{}

// Failed comes only from the client's own record of an error in the main conversation.
type Failed struct{ Failure }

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
}
