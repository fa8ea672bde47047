package agent

import (
	"database/sql/driver"
	"encoding/json"
	"time"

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

	Level   client.Level `json:"level,omitempty"`
	Model   string       `json:"model,omitempty"`
	Windows []Reading    `json:"windows,omitempty"`

	// Ready means that the client has got past its start-up dialogs.
	Ready     bool      `json:"ready,omitempty"`
	Turns     int       `json:"turns,omitempty"`
	TurnOpen  bool      `json:"turn_open,omitempty"`
	TurnStart time.Time `json:"turn_start,omitzero"`
	TurnEnd   time.Time `json:"turn_end,omitzero"`
	// PromptedAt is when a person last sent a prompt, not counting the one that the leg began with.
	PromptedAt time.Time `json:"prompted_at,omitzero"`
	Asking     bool      `json:"asking,omitempty"`
	Question   string    `json:"question,omitempty"`
	// Wall stands from the client's error record until the model answers again.
	Wall *Wall `json:"wall,omitempty"`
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
	p.Ready, p.TurnOpen, p.TurnStart, p.Asking = true, true, at, false
}

func (p *Progress) endTurn(at time.Time) {
	if !at.Before(p.TurnStart) {
		p.TurnOpen, p.TurnEnd, p.Asking = false, at, false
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
