package team

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"belay/backend/api/wire"
	"belay/backend/clock"
	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/loop"
	"belay/backend/mail"
	"belay/backend/store"
)

const (
	// batchTime is how long mail that is not important waits for the rest of its burst.
	batchTime = time.Second
	// unseenPatience is how long a notice may go unacknowledged before list_agents flags it.
	unseenPatience = 450 * time.Second
)

// A client confirms no notice, and may drop one while it starts. These are the waits before a bootstrap is sent again.
var bootstrapRetries = []time.Duration{30 * time.Second, 120 * time.Second}

// channel is one connection of an outside member's bridge.
type channel struct {
	*Service
	member               Member
	conversation, bridge string
	push                 func(wire.Notice) error

	bootstraps    int
	nextBootstrap time.Time
	caughtUp      bool
}

// outsideCaller is the member behind ctx, if Belay did not start it.
func (s *Service) outsideCaller(ctx context.Context) (Member, error) {
	m, found, err := store.One[Member](ctx, s.agents.DB, `SELECT * FROM members WHERE name = ? AND outside AND enabled`, event.ActingAgent(ctx))
	if err == nil && !found {
		err = Refuse(fault.Refused, "forbidden", "this needs the token of an agent that `belay team add` admitted")
	}
	return m, err
}

// Channel pushes notices to a bridge until ctx ends, or the bridge loses its right to them. No mail goes before the
// model has answered a bootstrap, which is the only proof that the client passes notices on.
func (s *Service) Channel(ctx context.Context, bridge string, push func(wire.Notice) error) error {
	m, err := s.outsideCaller(ctx)
	if err != nil {
		return err
	} else if callersRuntime(ctx) == "" || bridge == "" || len(bridge) > maxRuntime {
		return Invalid("a channel needs the header %s and the id of its bridge", wire.RuntimeHeader)
	} else if err := s.fence(ctx, m); err != nil {
		return err
	}
	c := &channel{Service: s, member: m, conversation: callersRuntime(ctx), bridge: bridge, push: push}
	defer s.channels.CompareAndDelete(m.Name, c)
	err = s.agents.DB.Write(ctx, func(tx *store.Tx) error {
		// A bridge sends its confirmations before it connects, so the rest of what went to it was lost.
		s.channels.Store(m.Name, c)
		s.handovers.end(m.Name, func(h handover) bool { return h.byChannel || h.overdue() })
		if tx.Exec(ctx, `UPDATE runtimes SET bridge = ?1, nonce = ?2, ready = 0 WHERE member = ?3 AND conversation = ?4 AND bridge != ?1`,
			bridge, rand.Text(), m.Name, c.conversation) {
			s.agents.Events.Append(ctx, tx, event.Entry{Type: "team.connected", Agent: m.Name, Text: "Its bridge has connected"})
		}
		return nil
	})
	if err == nil {
		err = push(wire.Notice{Event: wire.NoticeConnected})
	}
	heartbeat := time.NewTicker(wire.Heartbeat)
	defer heartbeat.Stop()
	for err == nil {
		grown := s.agents.Events.Grown()
		var next time.Time
		var due <-chan time.Time
		if next, err = c.step(ctx); err != nil {
			break
		} else if !next.IsZero() {
			due = time.After(clock.Until(next))
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-grown:
		case <-due:
		case <-heartbeat.C:
			err = push(wire.Notice{Event: wire.NoticeAlive})
		}
	}
	return err
}

func (c *channel) step(ctx context.Context) (next time.Time, err error) {
	latest := c.latest() // Before the row is read: a bridge is the latest from before its row is committed.
	m, err := c.outsideCaller(ctx)
	if err != nil {
		return next, err
	}
	r, err := readRuntime(ctx, c.agents.DB, m, c.conversation)
	_, overdue := c.handovers.of(m.Name)
	switch {
	case err != nil:
		return next, err
	case r.State != "current" || wire.Or(m.TokenHash, "") != wire.Or(c.member.TokenHash, ""):
		return next, Refuse(fault.Refused, "stale_runtime", "the owner has replaced the conversation or the token of %s", m.Name)
	case r.Bridge != c.bridge, latest != nil && latest.bridge != c.bridge:
		_ = c.push(wire.Notice{Event: wire.NoticeReplaced}) // It has probably gone.
		return next, Refuse(fault.Refused, "stale_runtime", "a later bridge has the channel of %s", m.Name)
	case overdue, latest != c: // Only the bridge's side knows what arrived, and it tells when it connects again.
		return next, errors.New("the connection is taken for dead")
	case m.Paused:
		return next, nil
	case !r.Ready:
		return c.bootstrap(r.Nonce)
	case !c.caughtUp:
		if err := c.catchUp(ctx); err != nil {
			return next, err
		}
	}
	return c.announce(ctx)
}

// latest is the member's newest connection, if that is open. A bridge connects again long before TCP gives up on the last.
func (c *channel) latest() *channel {
	stored, _ := c.channels.Load(c.member.Name)
	latest, _ := stored.(*channel)
	return latest
}

func (c *channel) bootstrap(nonce string) (next time.Time, err error) {
	if c.bootstraps > len(bootstrapRetries) {
		return next, nil
	} else if clock.Now().Before(c.nextBootstrap) {
		return c.nextBootstrap, nil
	}
	if c.bootstraps++; c.bootstraps <= len(bootstrapRetries) {
		c.nextBootstrap = clock.Now().Add(bootstrapRetries[c.bootstraps-1])
	}
	return c.nextBootstrap, c.push(wire.Notice{Event: wire.NoticeBootstrap, Content: fmt.Sprintf(
		"Belay: you are %s in your owner's team. Call get_context, and then ready with probe_nonce %s. Your mail then arrives here.",
		c.member.Name, nonce)})
}

// catchUp is the retry of notices that the client may have dropped. One that this connection wrote is not repeated.
func (c *channel) catchUp(ctx context.Context) error {
	unread, _, err := store.One[int](ctx, c.agents.DB, `SELECT count(*) FROM messages WHERE recipient = ? AND letter != 0 AND seen_seq = 0
		AND unseen AND notified_at IS NOT NULL AND manner ->> 'quiet' IS NULL`, c.member.Name)
	if c.caughtUp = true; err != nil || unread == 0 {
		return err
	}
	return c.push(wire.Notice{Event: wire.NoticeMail, Content: fmt.Sprintf(
		"Belay: you have not acknowledged %d of your earlier messages; read them with get_messages.", unread)})
}

func (c *channel) announce(ctx context.Context) (time.Time, error) {
	waiting, err := store.All[mail.Message](ctx, c.agents.DB, `SELECT id, not_before, manner FROM messages WHERE recipient = ?
		AND resolved_at IS NULL AND status = ? AND letter != 0 AND manner ->> 'quiet' IS NULL`, c.member.Name, mail.Pending)
	var first time.Time
	onTheirWay, _ := c.handovers.of(c.member.Name)
	for _, m := range slices.DeleteFunc(waiting, func(m mail.Message) bool { return onTheirWay[m.ID] }) {
		if m.Manner.V.Gather {
			m.NotBefore.Time = m.NotBefore.Add(batchTime)
		}
		first = loop.Earliest(first, m.NotBefore.Time)
	}
	if err != nil || first.IsZero() || first.After(clock.Now()) {
		return first, err
	}
	var notice wire.Notice
	err = c.agents.DB.Write(ctx, func(tx *store.Tx) (err error) {
		if c.latest() == c {
			notice, err = c.handOver(ctx, tx, handover{member: c.member.Name, ticket: rand.Text(), byChannel: true}, true)
		}
		return err
	})
	if err != nil || notice.Content == "" {
		return clock.Now().Add(batchTime), err
	}
	return clock.Now(), c.push(notice)
}

// reach is whether mail can wake a member.
type reach struct {
	Connected bool `json:"connected" see:"team"`
	Ready     bool `json:"ready" see:"team"`
	Attention bool `json:"notification_attention_required" see:"team"`
}

func (s *Service) reachOf(ctx context.Context, m wire.Member) (out reach, err error) {
	out.Attention = m.OldestUnseenAt != nil && clock.Since(*m.OldestUnseenAt) > unseenPatience
	if !m.Outside {
		a, err := s.agents.Get(ctx, m.Name)
		out.Connected, out.Ready = a.Live(), a.Live()
		return out, err
	}
	if _, out.Connected = s.channels.Load(m.Name); out.Connected {
		_, out.Ready, err = store.One[int](ctx, s.agents.DB, `SELECT 1 FROM runtimes WHERE member = ? AND ready`, m.Name)
	}
	return out, err
}

type readyInput struct {
	ProbeNonce      string `json:"probe_nonce,omitempty"`
	ContextRevision *int64 `json:"context_revision,omitempty" jsonschema:"your checkpoint's revision"`
}

func (s *Service) readyOperation() Operation {
	return operation("ready", Writes, "Answer a bootstrap event; needed only then.", func(ctx context.Context, m Member, in readyInput) (map[string]bool, error) {
		if !m.Outside || callersRuntime(ctx) == "" { // It has no channel to prove.
			return map[string]bool{"ready": true}, nil
		}
		return map[string]bool{"ready": true}, s.agents.DB.Write(ctx, func(tx *store.Tx) error {
			if saved, err := checkpointOf(ctx, tx, m.Name); err != nil {
				return err
			} else if wire.Or(in.ContextRevision, saved.Revision) != saved.Revision {
				return Refuse(fault.Failed, "revision_conflict", "your checkpoint is at revision %d; read it with get_context, and call ready again", saved.Revision)
			}
			if !tx.Exec(ctx, `UPDATE runtimes SET ready = 1 WHERE member = ? AND conversation = ? AND nonce = ? AND nonce != ''`,
				m.Name, callersRuntime(ctx), in.ProbeNonce) {
				return Refuse(fault.Refused, "invalid_nonce", "give the probe_nonce of the latest bootstrap event; if none came, go on without ready")
			}
			s.agents.Events.Append(ctx, tx, event.Entry{Type: "team.ready", Agent: m.Name, Text: "It can be woken over its channel"})
			return nil
		})
	})
}
