package mail

import (
	"context"
	"strings"
	"sync"
	"time"

	"belay/backend/agent"
	"belay/backend/api/wire"
	"belay/backend/caller"
	"belay/backend/clock"
	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/plain"
	"belay/backend/store"
)

// The limits.
const (
	MaxBody  = 48 << 10
	maxDelay = 3600
	maxHeld  = 5000
)

// Draft is a message to store.
type Draft struct {
	To, Body string
	Manner
	Urgent bool
	Delay  time.Duration
	// Supersedes, if set, replaces the held messages that have the same.
	Supersedes string
}

// CheckBody refuses a text that cannot be a message.
func CheckBody(body string) error {
	if len(body) > MaxBody {
		return fault.NewPublic(fault.Refused, "the message is %d bytes, over the limit of %d KiB; put it in a file and send the file's path",
			len(body), MaxBody>>10)
	} else if strings.TrimSpace(plain.Text(body)) == "" {
		return fault.New(fault.Usage, "the message is empty")
	}
	return nil
}

// Post stores a message from the actor of ctx, in the caller's transaction. Delivery follows the commit.
func (s *Service) Post(ctx context.Context, tx *store.Tx, draft Draft) (m Message, err error) {
	if err := CheckBody(draft.Body); err != nil {
		return m, err
	}
	a, err := agent.Get(ctx, tx, draft.To)
	if err != nil {
		return m, err
	}
	if held, _, err := store.One[int](ctx, tx, `SELECT count(*) FROM messages
		WHERE recipient = ? AND resolved_at IS NULL AND letter = 0`, a.Name); err != nil {
		return m, err
	} else if held >= maxHeld {
		return m, fault.NewPublic(fault.Refused, "%d messages are already waiting for %s; see `belay inbox`", held, a.Name)
	}
	now := clock.Now()
	m = Message{
		Recipient: a.Name, Sender: caller.Author(ctx), Body: strings.TrimRight(plain.Text(draft.Body), "\n"),
		Manner: store.JSON[Manner]{V: draft.Manner}, Urgent: draft.Urgent || draft.Interrupt, Supersedes: draft.Supersedes,
		Status: Held, CreatedAt: store.At(now), NotBefore: store.At(now.Add(draft.Delay)),
	}
	s.insert(ctx, tx, &m)
	s.log(ctx, tx, m, "stored", "is in the mailbox")
	if draft.Supersedes == "" {
		return m, nil
	}
	older, err := store.All[Message](ctx, tx, `SELECT * FROM messages WHERE resolved_at IS NULL AND status = ? AND supersedes = ? AND id < ?`,
		Held, draft.Supersedes, m.ID)
	for i := 0; err == nil && i < len(older); i++ {
		_, err = s.Recall(ctx, tx, older[i], Superseded)
	}
	return m, err
}

func (s *Service) insert(ctx context.Context, tx *store.Tx, m *Message) {
	m.ID = tx.Save(ctx, `INSERT INTO messages (recipient, sender, body, manner, urgent, supersedes, status, reason, detail, attempt,
			escalated, created_at, not_before, resolved_at, letter)
		VALUES (:recipient, :sender, :body, :manner, :urgent, :supersedes, :status, '', :detail, :attempt, 0, :created_at, :not_before, :resolved_at, :letter)`, m)
}

// DelayOf is how long a request is to be held.
func DelayOf(request wire.NewMessage) (time.Duration, error) {
	seconds := wire.Or(request.Delay, 0)
	if request.Delay != nil && (seconds < 1 || seconds > maxDelay) {
		return 0, fault.New(fault.Usage, "the delay must be a whole number of seconds from 1 to %d, not %d", maxDelay, seconds)
	}
	return time.Duration(seconds) * time.Second, nil
}

// Send stores a message for each recipient, and returns the first outcome of each.
func (s *Service) Send(ctx context.Context, request wire.NewMessage) ([]wire.Message, error) {
	delay, err := DelayOf(request)
	if err != nil {
		return nil, err
	}
	draft := Draft{Body: request.Text, Delay: delay, Manner: Manner{Raw: request.Raw, NoEnter: request.NoEnter, Interrupt: request.Interrupt}}
	recipients, err := s.recipients(ctx, request)
	if err != nil {
		return nil, err
	}
	stored := make([]Message, len(recipients))
	err = s.agents.DB.Write(ctx, func(tx *store.Tx) (err error) {
		names := make([]string, len(recipients))
		for i := 0; err == nil && i < len(recipients); i++ {
			names[i] = recipients[i].Name
			err = MayWrite(ctx, tx, names[i])
		}
		if err == nil {
			err = s.Meter(ctx, tx, names)
		}
		for i := 0; err == nil && i < len(recipients); i++ {
			draft.To = recipients[i].Name
			stored[i], err = s.Post(ctx, tx, draft)
		}
		return err
	})
	if err != nil {
		return nil, s.ReportLimit(ctx, err)
	}
	outcomes := make([]wire.Message, len(stored))
	var tries sync.WaitGroup
	for i, m := range stored {
		tries.Go(func() { outcomes[i] = s.firstOutcome(ctx, m).Wire() })
	}
	tries.Wait()
	return outcomes, nil
}

func (s *Service) recipients(ctx context.Context, request wire.NewMessage) (found []agent.Agent, err error) {
	sender, keeper := event.ActingAgent(ctx), caller.Of(ctx).Keeper()
	switch {
	case (request.To == "") == (request.AllIn == ""):
		return nil, fault.New(fault.Usage, "name one agent, or send to all")
	case request.AllIn != "" && keeper != "":
		return nil, fault.NewPublic(fault.Refused, "only the owner's side may send to all; name an agent")
	case request.Raw && (sender != "" || keeper != ""):
		return nil, fault.NewPublic(fault.Refused, "only the owner may send a raw message, since it can be a command")
	case request.AllIn != "":
		found, err = s.colleagues(ctx, request.AllIn, sender)
	default:
		var a agent.Agent
		a, err = s.agents.Addressed(ctx, request.To)
		found = append(found, a)
	}
	for _, a := range found {
		if err == nil && request.Interrupt && sender != "" && a.Name != sender && a.Parent != sender {
			err = fault.NewPublic(fault.Refused, "an agent may interrupt only itself and the agents that it started")
		}
	}
	return found, err
}

func (s *Service) colleagues(ctx context.Context, dir, sender string) (found []agent.Agent, err error) {
	live, err := s.agents.Live(ctx)
	for _, a := range live {
		if a.Name != sender && git.Repository(a.Dir) == git.Repository(dir) {
			found = append(found, a)
		}
	}
	if err == nil && len(found) == 0 {
		err = fault.New(fault.NotFound, "no other agent is running in %s", git.Repository(dir))
	}
	return found, err
}
