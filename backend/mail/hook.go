package mail

import (
	"context"
	"errors"
	"slices"
	"time"

	"belay/backend/agent"
	"belay/backend/agent/offer"
	"belay/backend/client"
	"belay/backend/clock"
	"belay/backend/store"
)

const (
	// Clients cut a longer answer of a hook short, so such a message waits for the prompt.
	maxByHook = 8000
	// A hook that has taken an offer reports it at once, unless it was killed.
	reportPatience = 10 * time.Second
)

func canGoByHook(a agent.Agent, m Message) bool {
	_, answers := a.Login.Client().(client.HookAnswerer)
	return answers && m.Manner.V == Manner{Quiet: m.Manner.V.Quiet, Gather: m.Manner.V.Gather} && len(m.text()) <= maxByHook
}

func (s *Service) offersOf(m Message) offer.Folder {
	return s.agents.Offers(agent.Agent{ID: m.Attempt.V.Holder, Leg: m.Attempt.V.Leg})
}

// offer lets the message go with the next tool's result, so that it need not wait out a long turn.
func (c *courier) offer(ctx context.Context, a agent.Agent, m Message) error {
	if opened, err := c.open(ctx, a, &m, byHook); !opened {
		return err
	}
	return c.agents.DB.Write(ctx, func(tx *store.Tx) error { // In turn with a recall, which would otherwise miss the file.
		if now, err := Get(ctx, tx, m.ID); err != nil || now.Status != Held {
			return err
		}
		return c.offersOf(m).Make(m.act("offer"), offer.Offer{
			Client: a.Login.ClientName(), Moments: []client.Moment{client.MidTurn}, Text: m.text(),
		})
	})
}

// followOffer finds out whether a hook has taken the message, and takes it back once it should go another way.
func (c *courier) followOffer(ctx context.Context, a agent.Agent, m Message, why hold) (hold, error) {
	offers, id := c.offersOf(m), m.act("offer")
	p, err := c.progressOf(ctx, a, m)
	if slices.Contains(p.Told, id) {
		return hold{}, c.settle(ctx, m, Delivered, "with a tool's result")
	} else if err != nil || a.ID != m.Attempt.V.Holder { // The folder that would tell has gone.
		return hold{}, errors.Join(err, c.settle(ctx, m, Unconfirmed, "the agent was restored while a hook could have taken it"))
	}
	_, overtaken, err := store.One[int64](ctx, c.agents.DB, `SELECT id FROM messages WHERE recipient = ?1 AND resolved_at IS NULL
		AND status = 'held' AND not_before <= ?2 AND NOT `+rides+` AND (urgent OR id < ?3)`, c.name, store.Now(), m.ID)
	if err == nil && (!why.inTurn || overtaken || a.Leg != m.Attempt.V.Leg) {
		err = offers.Withdraw(id)
	}
	switch state, since := offers.State(id); {
	case err != nil || state == offer.Waiting:
		return why, err
	case state == offer.Absent:
		return hold{}, c.abandon(ctx, m)
	case time.Since(since).Abs() > reportPatience:
		return hold{}, c.settle(ctx, m, Unconfirmed, "a hook took it and never reported")
	}
	return hold{reason: "busy", detail: "a turn is running", until: clock.Now().Add(time.Second)}, nil
}
