package mail

import (
	"context"
	"fmt"
	"time"

	"belay/backend/agent"
	"belay/backend/agent/offer"
	"belay/backend/api/wire"
	"belay/backend/attention"
	"belay/backend/caller"
	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/store"
)

// viewer is whoever reads the mailbox: the owner, a guest or an operator, or an agent.
type viewer struct {
	caller.Caller
	actor string
	// agents has when each of its own joined. An earlier agent of the same name was somebody else.
	agents map[string]time.Time
}

func viewerOf(ctx context.Context, q store.Querier) (viewer, error) {
	v := viewer{Caller: caller.Of(ctx), actor: event.Actor(ctx), agents: map[string]time.Time{}}
	v.Agent = event.ActingAgent(ctx)
	members, err := store.All[struct {
		Name   string
		Joined store.Time
	}](ctx, q, `SELECT name, created_at AS joined FROM members
		WHERE name = ?1 OR ?1 = '' AND name IN (SELECT name FROM agents WHERE person = ?2 AND person != '')`, v.Agent, v.Keeper())
	for _, m := range members {
		v.agents[m.Name] = m.Joined.Time
	}
	return v, err
}

func (v viewer) controls(m Message) bool {
	if v.Agent != "" {
		return m.Sender == v.actor && !m.CreatedAt.Before(v.agents[v.Agent])
	}
	return v.Keeper() == "" || m.Sender == v.actor && v.receives(m)
}

func (v viewer) receives(m Message) bool {
	joined, own := v.agents[m.Recipient]
	takenBack := m.Letter != 0 && !m.Unseen && m.SeenAt.IsZero()
	return own && !takenBack && (m.ResolvedAt.IsZero() || !m.ResolvedAt.Before(joined))
}

func (v viewer) sees(m Message) bool { return v.controls(m) || v.receives(m) }

// get reads a message. To a guest's or an operator's side, one that it may not see is not there.
func (v viewer) get(ctx context.Context, q store.Querier, id int64) (Message, error) {
	m, err := Get(ctx, q, id)
	if err == nil && v.Keeper() != "" && !v.sees(m) {
		return Message{}, errNoMessage(id)
	}
	return m, err
}

// List gives the messages that are still open, oldest first, of one agent or of all. History adds the latest of the rest.
func (s *Service) List(ctx context.Context, name string, history bool) ([]wire.Message, error) {
	reader, err := viewerOf(ctx, s.agents.DB)
	if err != nil {
		return nil, err
	}
	rows, err := store.All[Message](ctx, s.agents.DB, `SELECT * FROM messages WHERE resolved_at IS NULL AND (?1 = '' OR recipient = ?1)
		UNION ALL SELECT * FROM (SELECT * FROM messages WHERE ?2 AND resolved_at IS NOT NULL AND (?1 = '' OR recipient = ?1)
			ORDER BY resolved_at DESC LIMIT 2000) ORDER BY id`, name, history)
	list := []wire.Message{}
	for _, m := range rows {
		if reader.sees(m) {
			list = append(list, m.Wire())
		}
	}
	return list, err
}

// Show reads a message with its body.
func (s *Service) Show(ctx context.Context, id int64) (wire.WholeMessage, error) {
	reader, err := viewerOf(ctx, s.agents.DB)
	if err != nil {
		return wire.WholeMessage{}, err
	}
	m, err := reader.get(ctx, s.agents.DB, id)
	if err == nil && !reader.sees(m) {
		return wire.WholeMessage{}, fault.New(fault.Refused, "an agent may read only the messages that it sent or was sent")
	}
	return wire.WholeMessage{Message: m.Wire(), Body: m.Body}, err
}

// Recall stops a message from being delivered, and reports false if it is too late for that.
func (s *Service) Recall(ctx context.Context, tx *store.Tx, m Message, status Status) (bool, error) {
	if stopped, err := s.stop(ctx, tx, m); !stopped {
		return false, err
	}
	return true, s.resolve(ctx, tx, &m, status, "")
}

// stop makes sure that no attempt at a message is under way, and reports false if it is too late for that.
func (s *Service) stop(ctx context.Context, tx *store.Tx, m Message) (bool, error) {
	if m.Status != Held {
		return m.Status == Pending || m.Status == Unconfirmed, nil
	}
	carrier, err := carrierOf(ctx, tx, m)
	if err != nil || carrier.Attempt.V.Way != byHook {
		return err == nil && carrier.Attempt.V.Way == "", err
	}
	offers := s.offersOf(carrier)
	err = offers.Withdraw(carrier.act("offer"))
	state, _ := offers.State(carrier.act("offer"))
	return err == nil && state != offer.Taken, err
}

// Dismiss makes sure that a message is never delivered. An agent may dismiss only what it sent.
func (s *Service) Dismiss(ctx context.Context, id int64) (row wire.Message, err error) {
	err = s.agents.DB.Write(ctx, func(tx *store.Tx) error {
		reader, err := viewerOf(ctx, tx)
		if err != nil {
			return err
		}
		m, err := reader.get(ctx, tx, id)
		if err != nil {
			return err
		} else if !reader.controls(m) {
			return fault.NewPublic(fault.Refused, "only the owner may dismiss a message that someone else sent")
		}
		if recalled, err := s.Recall(ctx, tx, m, Dismissed); err != nil {
			return err
		} else if !recalled && m.Status == Held {
			return fault.NewPublic(fault.Failed, "message %d is being delivered at this moment", id)
		} else if !recalled {
			return fault.NewPublic(fault.Failed, "message %d is already %s", id, m.Status)
		}
		m, err = Get(ctx, tx, id)
		row = m.Wire()
		return err
	})
	return row, err
}

// Resend is the owner's word that a message did not arrive, or should after all.
func (s *Service) Resend(ctx context.Context, id int64) (row wire.Message, err error) {
	var m Message
	err = s.agents.DB.Write(ctx, func(tx *store.Tx) error {
		if m, err = Get(ctx, tx, id); err != nil {
			return err
		} else if m.waits() || m.Status == Delivered || m.Status == Withdrawn {
			return fault.New(fault.Failed, "message %d is %s, so there is nothing to send again", id, m.Wire().Status)
		}
		m.Status, m.Attempt.V, m.NotBefore = Held, attempt{Number: m.Attempt.V.Number}, m.CreatedAt
		if m.Manner.V.Quiet = false; m.Letter != 0 {
			if m.Status, err = waitingStatus(ctx, tx, m.Recipient); err != nil {
				return err
			}
		}
		tx.Save(ctx, `UPDATE messages SET status = :status, attempt = :attempt, manner = :manner, not_before = :not_before, detail = '', escalated = 0,
			resolved_at = NULL WHERE id = :id`, m)
		s.log(ctx, tx, m, "stored", "is to be sent again")
		return s.callOwner(ctx, tx, m)
	})
	if err != nil {
		return row, err
	}
	return s.firstOutcome(ctx, m).Wire(), nil
}

// Typing reports whether a message has been put in an agent's prompt and has no receipt yet.
func (s *Service) Typing(ctx context.Context, name string) (bool, error) {
	_, found, err := store.One[int64](ctx, s.agents.DB, `SELECT id FROM messages
		WHERE recipient = ? AND resolved_at IS NULL AND status = ? AND attempt ->> 'way' = ?`, name, Held, byKeyboard)
	return found, err
}

// Waiting reports whether a message for an agent has had to be held.
func (s *Service) Waiting(ctx context.Context, name string) (bool, error) {
	_, found, err := store.One[int64](ctx, s.agents.DB, `SELECT id FROM messages
		WHERE recipient = ? AND resolved_at IS NULL AND status = ? AND reason != ''`, name, Held)
	return found, err
}

// ToldByHook lists what an agent's current leg was sent with a tool's result, which no client records as a prompt.
func (s *Service) ToldByHook(ctx context.Context, a agent.Agent, since time.Time) ([]string, error) {
	rows, err := store.All[Message](ctx, s.agents.DB, `SELECT * FROM messages WHERE resolved_at >= coalesce(?, 0) AND recipient = ? AND status = ?
		AND attempt ->> 'way' = ? AND attempt ->> 'leg' = ? ORDER BY id`, store.At(since), a.Name, Delivered, byHook, a.Leg)
	texts := make([]string, len(rows))
	for i, m := range rows {
		texts[i] = m.text()
	}
	return texts, err
}

// callOwner keeps the attention items of a message, and of its recipient's held ones, true. They hold no body.
func (s *Service) callOwner(ctx context.Context, tx *store.Tx, m Message) error {
	doubt := attention.Item{Key: fmt.Sprint("message:", m.ID), Kind: "message", Agent: m.Recipient}
	if m.Status == Unconfirmed {
		doubt.Title = fmt.Sprintf("Message %d may not have reached %s", m.ID, m.Recipient)
		doubt.Detail = fmt.Sprintf("It is unconfirmed: %s. Look at the agent, and then run `belay inbox resend %d` or `belay inbox dismiss %[2]d`.", m.Detail, m.ID)
		s.agents.Attention.Raise(ctx, tx, doubt)
	} else if err := s.agents.Attention.Clear(ctx, tx, doubt.Key); err != nil {
		return err
	}
	return s.callOwnerForHeld(ctx, tx, m.Recipient)
}

func (s *Service) callOwnerForHeld(ctx context.Context, tx *store.Tx, name string) error {
	why, err := store.All[string](ctx, tx, `SELECT detail FROM messages
		WHERE recipient = ? AND resolved_at IS NULL AND status = ? AND escalated AND stuck_since IS NOT NULL ORDER BY id`, name, Held)
	item := attention.Item{Key: "held:" + name, Kind: "held", Agent: name, Title: "A message for " + name + " is held"}
	switch {
	case err != nil:
		return err
	case len(why) == 0:
		return s.agents.Attention.Clear(ctx, tx, item.Key)
	case len(why) > 1:
		item.Title = fmt.Sprintf("%d messages for %s are held", len(why), name)
	}
	item.Detail = "It waits because " + why[0] + "."
	s.agents.Attention.Raise(ctx, tx, item)
	return nil
}
