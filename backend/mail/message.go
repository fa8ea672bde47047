// Package mail is the one mailbox. A message is stored first, and delivered only through the gate or a hook.
package mail

import (
	"context"
	"fmt"
	"strings"
	"time"

	"belay/backend/api/wire"
	"belay/backend/clock"
	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/frame"
	"belay/backend/store"
)

// Status is how far a message has got.
type Status string

// The statuses. A held message with a time to come is shown as scheduled.
const (
	Held      Status = "held"
	Delivered Status = "delivered"
	// Unconfirmed was typed, and may or may not have arrived. It is never typed again unless the owner says so.
	Unconfirmed Status = "unconfirmed"
	Superseded  Status = "superseded"
	Dismissed   Status = "dismissed"
	// Saved is a prompt that an interrupt took out of the box.
	Saved Status = "saved"
	// Pending is team mail for a member with no prompt that Belay knows. No courier works on it, and it is shown as held.
	Pending Status = "pending"
	// Withdrawn is team mail that its recipient may no longer read.
	Withdrawn Status = "withdrawn"
)

// Manner is how a message is to be put in.
type Manner struct {
	Raw     bool `json:"raw,omitempty"`
	NoEnter bool `json:"no_enter,omitempty"`
	// Interrupt is cleared once a running turn has been ended for it.
	Interrupt bool `json:"interrupt,omitempty"`
	// OwnTurn keeps it from going with a tool's result.
	OwnTurn bool `json:"own_turn,omitempty"`
	// Quiet starts no turn: it goes with a tool's result, or with team mail that does.
	Quiet bool `json:"quiet,omitempty"`
	// Gather waits a moment for the rest of a burst.
	Gather bool `json:"gather,omitempty"`
}

// attempt is stored before it acts, so that a later daemon can find out what came of it.
type attempt struct {
	Number int `json:"number,omitempty"`
	// Way is set while the attempt is open.
	Way    way       `json:"way,omitempty"`
	Holder string    `json:"holder,omitempty"`
	Leg    int       `json:"leg,omitempty"`
	At     time.Time `json:"at,omitzero"`
	// Riders are the messages that go with this one, and Text is all of them as one.
	Riders []int64 `json:"riders,omitempty"`
	Text   string  `json:"text,omitempty"`
}

type way string

const (
	byKeyboard way = "keyboard"
	byHook     way = "hook"
)

// Message is one row of the mailbox.
type Message struct {
	ID                      int64
	Recipient, Sender, Body string
	Manner                  store.JSON[Manner]
	Urgent                  bool
	Supersedes              string
	Status                  Status
	Reason, Detail          string
	Attempt                 store.JSON[attempt]
	StuckSince              store.Time `db:"stuck_since"`
	Escalated               bool
	CreatedAt               store.Time `db:"created_at"`
	NotBefore               store.Time `db:"not_before"`
	ResolvedAt              store.Time `db:"resolved_at"`
	// Letter is set for team mail, whose Body is already framed. It is Unseen until it is acknowledged or taken back.
	Letter     int64
	NotifiedAt store.Time `db:"notified_at"`
	SeenAt     store.Time `db:"seen_at"`
	SeenSeq    int64      `db:"seen_seq"`
	Unseen     bool
}

// text is what the model is to get.
func (m Message) text() string {
	switch {
	case m.Attempt.V.Text != "":
		return m.Attempt.V.Text
	case m.Letter != 0:
		return m.Body
	case !m.Manner.V.Raw:
		return frame.Wrap(m.ID, m.Sender, m.Recipient, m.Body)
	}
	// After a backslash Enter adds a line, and after a command's name or a mention it picks from a menu.
	if last := m.Body[strings.LastIndexAny(m.Body, " \n")+1:]; !m.Manner.V.NoEnter && (strings.HasSuffix(last, `\`) || strings.IndexAny(last, "/@$") == 0) {
		return m.Body + " "
	}
	return m.Body
}

// act names one act of the current attempt, which a holder or a hook does at most once.
func (m Message) act(name string) string {
	return fmt.Sprintf("m%d-%d-%s", m.ID, m.Attempt.V.Number, name)
}

// Wire is the row without its body.
func (m Message) Wire() wire.Message {
	row := wire.Message{
		ID: m.ID, From: strings.TrimPrefix(m.Sender, event.AgentActor("")), To: m.Recipient, Status: string(m.Status),
		Reason: wire.OrNil(m.Reason), Detail: wire.OrNil(m.Detail), Escalated: m.Escalated, Bytes: len(m.Body),
		CreatedAt: m.CreatedAt.UTC(), ResolvedAt: m.ResolvedAt.OrNil(),
	}
	if m.NotBefore.After(m.CreatedAt.Time) {
		row.NotBefore = m.NotBefore.OrNil()
	}
	switch {
	case m.waits() && m.NotBefore.After(clock.Now()):
		row.Status = "scheduled"
	case m.Status == Pending:
		row.Status, row.Reason, row.Detail = string(Held), new("no-profile"), new("it waits until the agent asks for its mail")
	case m.Status == Held && m.Manner.V.Quiet:
		row.Detail = new(nextTurn.detail)
	}
	return row
}

func (m Message) waits() bool { return m.Status == Held || m.Status == Pending }

// Get reads a message of any status.
func Get(ctx context.Context, q store.Querier, id int64) (Message, error) {
	m, found, err := store.One[Message](ctx, q, `SELECT * FROM messages WHERE id = ?`, id)
	if err == nil && !found {
		err = errNoMessage(id)
	}
	return m, err
}

func errNoMessage(id int64) error {
	return fault.New(fault.NotFound, "there is no message %d; `belay inbox --all` lists them", id)
}

// resolve ends a message's wait, with the event that tells of it.
func (s *Service) resolve(ctx context.Context, tx *store.Tx, m *Message, status Status, detail string) error {
	m.Status, m.Reason, m.Detail, m.ResolvedAt = status, "", detail, store.Now()
	if status == Unconfirmed { // It stays in the inbox.
		m.ResolvedAt, m.Escalated = store.Time{}, true
	}
	if m.Letter != 0 && m.Attempt.V.Way != "" && (status == Delivered || status == Unconfirmed) {
		m.NotifiedAt = store.Now()
	}
	tx.Save(ctx, `UPDATE messages SET status = :status, reason = '', detail = :detail, attempt = :attempt, stuck_since = NULL,
		escalated = :escalated, resolved_at = :resolved_at, notified_at = :notified_at WHERE id = :id`, m)
	s.log(ctx, tx, *m, string(status), strings.TrimSuffix(fmt.Sprintf("is %s: %s", status, detail), ": "))
	return s.callOwner(ctx, tx, *m)
}

func (s *Service) log(ctx context.Context, tx *store.Tx, m Message, verb, what string) {
	s.agents.Events.Append(ctx, tx, event.Entry{
		Type: "mail." + verb, Agent: m.Recipient, Text: fmt.Sprintf("Message %d from %s %s", m.ID, m.Wire().From, what),
		Data: event.Data{"id": m.ID, "from": m.Sender},
	})
}
