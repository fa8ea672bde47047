package agent

import (
	"database/sql/driver"
	"encoding/json"
	"os"
	"slices"
	"time"

	"belay/backend/api/wire"
	"belay/backend/client"
	"belay/backend/store"
)

// Progress is all that has been learnt of a leg, folded from its hooks, status line, transcript and screen.
type Progress struct {
	PID int `json:"pid,omitempty"`
	// Exit is set once the program has gone. ExitAsked means that Belay ended it.
	Exit      *int `json:"exit,omitempty"`
	ExitAsked bool `json:"exit_asked,omitempty"`

	ConversationID string `json:"conversation,omitempty"`
	Transcript     string `json:"transcript,omitempty"`
	// Offset is how much of the transcript has been read, and ReadUntil the time of its last record.
	Offset    int64     `json:"offset,omitempty"`
	ReadUntil time.Time `json:"read_until,omitzero"`
	// Since is when this conversation was taken up. Its earlier records are history, not news.
	Since time.Time `json:"since,omitzero"`
	// FirstPrompt is kept, scrubbed, until the first turn ends. A client that dies before then may have saved nothing.
	FirstPrompt string `json:"first_prompt,omitempty"`
	// Carried is history too, whatever the clock has done since it was written.
	Carried Carried `json:"carried,omitzero"`

	Level   client.Level `json:"level,omitempty"`
	Model   string       `json:"model,omitempty"`
	Effort  string       `json:"effort,omitempty"`
	Windows []Reading    `json:"windows,omitempty"`

	// Ready means that the client has got past its start-up dialogs.
	Ready     bool      `json:"ready,omitempty"`
	Turns     int       `json:"turns,omitempty"`
	TurnOpen  bool      `json:"turn_open,omitempty"`
	TurnStart time.Time `json:"turn_start,omitzero"`
	TurnEnd   time.Time `json:"turn_end,omitzero"`
	// EndKnown means that it is known how the last turn ended. A client may record a wall a moment after its hook.
	EndKnown bool `json:"end_known,omitempty"`
	// PromptedAt is when a person last sent a prompt, not counting the one that the leg began with.
	PromptedAt time.Time `json:"prompted_at,omitzero"`
	Asking     bool      `json:"asking,omitempty"`
	Question   string    `json:"question,omitempty"`
	// Tools and Subagents are the ids of those in flight.
	Tools     []string `json:"tools,omitempty"`
	Subagents []string `json:"subagents,omitempty"`
	// HasStatusLine means that usage is reported apart from the hooks, and so may come just after a turn.
	HasStatusLine bool `json:"has_status_line,omitempty"`
	// The usage of a reply is not known until the status line has reported after it.
	RepliedAt time.Time `json:"replied_at,omitzero"`
	StatusAt  time.Time `json:"status_at,omitzero"`
	// Context is the percentage of the model's window that is in use, or 0 if that is not known.
	Context float64 `json:"context,omitempty"`
	// NotesAskedAt is when a hook asked the model for its notes, and Notes is its answer.
	NotesAskedAt time.Time `json:"notes_asked_at,omitzero"`
	Notes        string    `json:"notes,omitempty"`
	// Told are the ids of the latest offers that its hooks took.
	Told []string `json:"told,omitempty"`
	// RuntimeOffset is how much of the runtime events file has been read.
	RuntimeOffset int64 `json:"runtime_offset,omitempty"`
	// Restored means that the leg carries on the last one's conversation, with no prompt.
	Restored bool `json:"restored,omitempty"`
	// Harness is what the hand-off to this leg found, or the refusal that stopped the agent.
	Harness *wire.HarnessReport `json:"harness,omitempty"`
	// Wall stands from the client's error record until the model answers again.
	Wall *Wall `json:"wall,omitempty"`
}

// Carried is how long a transcript was when a leg took it over.
type Carried struct {
	Transcript string `json:"transcript"`
	Size       int64  `json:"size"`
}

// CarriedOf measures a conversation that no client is writing. One with no file has nothing to skip.
func CarriedOf(conversation client.ConversationSeen) Carried {
	info, err := os.Stat(conversation.Transcript)
	if err != nil {
		return Carried{}
	}
	return Carried{conversation.Transcript, info.Size()}
}

// Reading is a window as this leg last reported it.
type Reading struct {
	Name        string    `json:"name"`
	UsedPercent float64   `json:"used_percent"`
	ResetsAt    time.Time `json:"resets_at,omitzero"`
}

// Wall is the wall that stopped a leg.
type Wall struct {
	Text     string    `json:"text"`
	Model    string    `json:"model,omitempty"`
	At       time.Time `json:"at"`
	ResetsAt time.Time `json:"resets_at,omitzero"`
}

// Conversation is the one that the leg is in now.
func (p Progress) Conversation() client.ConversationSeen {
	return client.ConversationSeen{ID: p.ConversationID, Transcript: p.Transcript}
}

// NotesOffer is the id of the offer that asks for the model's notes.
const NotesOffer = "notes"

// ContextFull reports whether so much of the context is used that the model's work suffers.
func (p Progress) ContextFull() bool { return p.Context >= 80 }

// InFlight names what keeps a leg from a clean boundary, or is "" at one.
func (p Progress) InFlight() string {
	switch {
	case p.Exit != nil:
		return ""
	case p.TurnOpen:
		return "the turn to end"
	case len(p.Tools) > 0:
		return "a tool call to end"
	case len(p.Subagents) > 0:
		return "its subagents to finish"
	}
	return ""
}

// withID adds an id to a list or takes it out, and leaves the list that it was given alone.
func withID(ids []string, id string, present bool) []string {
	const most = 200
	ids = slices.DeleteFunc(slices.Clone(ids), func(each string) bool { return each == id })
	if present && len(ids) < most && len(id) <= most {
		return append(ids, id)
	} else if len(ids) == 0 {
		return nil
	}
	return ids
}

// Value implements driver.Valuer.
func (p Progress) Value() (driver.Value, error) { return store.JSON[Progress]{V: p}.Value() }

// Scan implements sql.Scanner.
func (p *Progress) Scan(value any) error {
	text, _ := value.(string)
	return json.Unmarshal([]byte(text), p)
}

func (p *Progress) startTurn(at time.Time) {
	// A hook and a transcript tell of the same turn, and the later of the two may be read after its end.
	if at.Before(p.TurnEnd) {
		p.Turns = max(p.Turns, 1)
		return
	}
	if !p.TurnOpen {
		p.Turns++
	}
	p.Ready, p.TurnOpen, p.TurnStart, p.Asking, p.EndKnown = true, true, at, false, false
}

// turnIsOver is never true of a client that reports no turn's start.
func (p *Progress) turnIsOver() bool { return p.Turns > 0 && !p.TurnOpen }

func (p *Progress) endTurn(at time.Time) {
	if !at.Before(p.TurnStart) {
		p.TurnOpen, p.TurnEnd, p.Asking, p.Tools, p.FirstPrompt = false, at, false, nil, ""
	}
}

// exactReset prefers the instant of a full window to a wall's printed time, which has no seconds and may be absent.
func (p *Progress) exactReset(printed, at time.Time) time.Time {
	var latest time.Time
	for _, window := range p.Windows {
		agrees := printed.IsZero() && window.UsedPercent >= 100 || window.ResetsAt.Sub(printed).Abs() <= time.Minute
		if agrees && window.ResetsAt.After(at) && window.ResetsAt.After(latest) {
			latest = window.ResetsAt
		}
	}
	if latest.IsZero() {
		return printed
	}
	return latest
}
