package mail

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"belay/backend/agent"
	"belay/backend/client"
	"belay/backend/clock"
	"belay/backend/config"
	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/loop"
	"belay/backend/store"
	"belay/backend/terminal"
	"belay/backend/usage"
)

// courier delivers one agent's messages, one at a time, and retires when none is left.
type courier struct {
	*Service
	name string
	loop loop.Loop
	// woken, under the service's lock, keeps it from retiring just as a message arrives.
	woken bool

	watching string // the id of the agent whose screen wakes it
	// inTurn spares it the redraws of a turn, whose end is an event.
	inTurn atomic.Bool
}

func (c *courier) serve(ctx context.Context) {
	ctx, retire := context.WithCancel(ctx)
	defer retire()
	c.loop.Run(ctx, "mail for "+c.name, func(ctx context.Context) (time.Time, error) {
		c.mu.Lock()
		c.woken = false
		c.mu.Unlock()
		next, idle, err := c.step(ctx)
		c.mu.Lock()
		defer c.mu.Unlock()
		if idle && err == nil && !c.woken {
			delete(c.couriers, strings.ToLower(c.name))
			retire()
		}
		return next, err
	})
}

type inLine struct {
	Message
	Paused bool
}

// step works on the first message in line: one that is under way, or else the most urgent and then the oldest.
func (c *courier) step(ctx context.Context) (next time.Time, idle bool, err error) {
	const held = `FROM messages WHERE recipient = ?1 AND resolved_at IS NULL AND status = 'held'`
	now := store.Now()
	later, _, err := store.One[struct{ Due, Stored store.Time }](ctx, c.agents.DB,
		`SELECT min(not_before) AS due, max(created_at) AS stored `+held+` AND not_before > ?2`, c.name, now)
	if err != nil {
		return next, false, err
	} else if later.Stored.After(clock.Now()) {
		return now.Time, false, c.followClock(ctx)
	}
	due := later.Due
	first, found, err := store.One[inLine](ctx, c.agents.DB, `SELECT *, attempt ->> 'way' IS NULL AND `+rides+`
			AND EXISTS (SELECT 1 FROM members WHERE name = ?1 AND (paused OR NOT enabled)) AS paused `+held+` AND not_before <= ?2
		ORDER BY attempt ->> 'way' IS NULL, paused, urgent DESC, `+quiet+`, id LIMIT 1`, c.name, now)
	if !found || first.Paused {
		return due.Time, !found && due.IsZero(), err
	}
	m := first.Message
	if !m.SeenAt.IsZero() && m.Attempt.V.Way == "" { // It was acknowledged during an attempt that came to nothing.
		return now.Time, false, c.settle(ctx, m, Delivered, "the agent fetched it")
	} else if gathered := m.NotBefore.Add(gatherTime); m.Manner.V.Gather && m.Attempt.V.Way == "" && now.Before(gathered) {
		return gathered, false, nil
	}
	why, err := c.advance(ctx, m)
	if errors.Is(err, terminal.ErrGone) { // Its supervisor is about to say so.
		why, err = hold{reason: "no-live-pty", detail: "the agent's terminal has gone", until: clock.Now().Add(time.Second)}, nil
	}
	if err != nil {
		return next, false, err
	} else if why.reason == "" {
		return cmp.Or(why.until, clock.Now()), false, nil
	}
	next, err = c.holdAll(ctx, why, now)
	return loop.Earliest(due.Time, why.until, next), false, err
}

// advance takes a message as far as it can go now. It returns no hold if the message has moved on.
func (c *courier) advance(ctx context.Context, m Message) (hold, error) {
	a, err := c.agents.Get(ctx, c.name)
	if fault.KindOf(err) == fault.NotFound {
		if m.Attempt.V.Way != "" {
			return hold{}, c.settle(ctx, m, Unconfirmed, "its agent was removed meanwhile")
		}
		return hold{reason: "no-live-pty", detail: "its agent was removed", removable: true}, nil
	} else if err != nil {
		return hold{}, err
	}
	defer c.agents.Reserve(a)()
	if a, err = c.agents.Refresh(ctx, a); err != nil {
		return hold{}, err
	}
	c.watch(ctx, a)
	c.inTurn.Store(a.Progress.TurnOpen && a.Activity == agent.Working)
	if m.Attempt.V.Way == byKeyboard {
		return c.resume(ctx, a, m)
	}
	if m.Manner.V.Quiet && m.Attempt.V.Way == "" && !a.Progress.TurnOpen {
		return nextTurn, nil
	}
	why, err := c.judge(ctx, a, m)
	switch {
	case err != nil:
		return why, err
	case m.Attempt.V.Way == byHook:
		return c.followOffer(ctx, a, m, why)
	case m.Manner.V.Interrupt && (why.reason == "" || a.Progress.TurnOpen && holdOfAgent(a, false).reason == ""):
		return hold{}, c.interruptFor(ctx, a, m)
	case why.inTurn && canGoByHook(a, m):
		return why, c.offer(ctx, a, m)
	case why.reason != "":
		return why, nil
	case m.Manner.V.Quiet:
		return nextTurn, nil
	}
	return c.typeIn(ctx, a, m)
}

// judge is the gate with the keyboard left free, so that a person who is typing is not held up by a look.
func (c *courier) judge(ctx context.Context, a agent.Agent, m Message) (hold, error) {
	quota, err := c.agents.Usage.Of(ctx, a.Login, clock.Now())
	if why := holdOfAgent(a, len(quota.Walls) > 0); err != nil || why.reason != "" {
		return why, err
	}
	reader, _ := a.Login.Client().(client.Typist)
	for patience := time.Now().Add(2 * echoTime); ; time.Sleep(echoTime / 10) {
		sight, err := c.agents.Holder(a).Look(ctx)
		prompt := reader.ReadScreen(sight.Screen)
		why := holdOfScreen(a.Progress, prompt, sight, clock.Now())
		// A sender is not told of a hold that is only a half-drawn frame, or the last key's echo.
		if passing := !why.until.IsZero() || sight.Screen.Modes.Drawing; err != nil || !passing || m.Reason != "" || time.Now().After(patience) {
			if next := c.holdForHandoff(ctx, a, m, quota); next.reason != "" && !why.removable {
				why = next
			}
			return why, err
		}
	}
}

// Belay's own messages are part of what holds the others, and one that interrupts is for this conversation.
func (c *courier) holdForHandoff(ctx context.Context, a agent.Agent, m Message, quota usage.Quota) hold {
	if m.Sender == event.Belay || m.Urgent {
		return hold{}
	}
	past := false
	if m.Reason != "" && len(quota.Windows) > 0 && !a.Progress.TurnOpen {
		place, _ := c.agents.Place(ctx, a) // Broken settings give the defaults.
		limits := config.Thresholds(place.Settings)
		past = config.AutoHandoff.In(place.Settings) && slices.ContainsFunc(quota.Windows, func(w usage.Window) bool {
			return limits[w.Name] > 0 && w.UsedPercent >= limits[w.Name] && usage.Covers(w.Model, a.Progress.Model)
		})
	}
	return holdForHandoff(a, m.Reason != "" && !a.Progress.TurnOpen, past, clock.Now())
}

func (c *courier) watch(ctx context.Context, a agent.Agent) {
	if _, known := a.Login.Client().(client.Typist); known && a.Live() && c.watching != a.ID {
		c.watching = a.ID
		go func() { // It ends with the holder or the courier.
			_ = c.agents.Holder(a).Watch(ctx, func() {
				if !c.inTurn.Load() {
					c.loop.Poke()
				}
			})
		}()
	}
}

// holdAll gives every message that was due the reason of the first, and returns when the next would call the owner.
func (c *courier) holdAll(ctx context.Context, why hold, due store.Time) (next time.Time, err error) {
	const held = ` WHERE recipient = ?1 AND resolved_at IS NULL AND status = 'held' AND not_before <= ?2 AND NOT ` + quiet
	// Team mail for an agent that has ended only waits: a room would otherwise call the owner for each of them.
	const stuck = `(?5 AND (letter = 0 OR ?3 = 'busy'))`
	patience := time.Duration(config.EscalationSeconds.In(c.settings())) * time.Second
	err = c.agents.DB.Write(ctx, func(tx *store.Tx) error {
		changed := tx.Exec(ctx, `UPDATE messages SET reason = ?3, detail = ?4, stuck_since = iif(`+stuck+`, coalesce(stuck_since, ?6), NULL)`+held+
			` AND (reason, detail, stuck_since IS NOT NULL) != (?3, ?4, `+stuck+`)`, c.name, due, why.reason, why.detail, why.removable, store.Now())
		overdue := tx.Exec(ctx, `UPDATE messages SET escalated = NOT escalated`+held+` AND escalated != coalesce(stuck_since <= ?3, FALSE)`,
			c.name, due, store.At(clock.Now().Add(-patience)))
		first, _, err := store.One[store.Time](ctx, tx, `SELECT min(stuck_since) FROM messages`+held+` AND NOT escalated`, c.name, due)
		if !first.IsZero() {
			next = first.Add(patience)
		}
		if err != nil || !changed && !overdue && !why.removable {
			return err
		} else if changed || overdue {
			c.agents.Events.Append(ctx, tx, event.Entry{
				Type: "mail.held", Agent: c.name, Text: "Its mail is held because " + why.detail, Data: event.Data{"reason": why.reason},
			})
		}
		return c.callOwnerForHeld(ctx, tx, c.name)
	})
	return next, err
}

// open stores a new attempt, and reports false if the message has been recalled meanwhile.
func (c *courier) open(ctx context.Context, a agent.Agent, m *Message, by way) (opened bool, err error) {
	m.Attempt.V = attempt{Number: m.Attempt.V.Number + 1, Way: by, Holder: a.ID, Leg: a.Leg, At: clock.Now()}
	err = c.agents.DB.Write(ctx, func(tx *store.Tx) error {
		if err := gather(ctx, tx, m); err != nil {
			return err
		}
		opened = tx.Exec(ctx, `UPDATE messages SET attempt = ? WHERE id = ? AND status = ?`, m.Attempt, m.ID, Held)
		return nil
	})
	return opened, err
}

// abandon closes an attempt that is known to have put nothing in.
func (c *courier) abandon(ctx context.Context, m Message) error {
	m.Attempt.V = attempt{Number: m.Attempt.V.Number}
	return c.agents.DB.Write(ctx, func(tx *store.Tx) error {
		tx.Exec(ctx, `UPDATE messages SET attempt = ?, manner = ? WHERE id = ?`, m.Attempt, m.Manner, m.ID)
		return nil
	})
}

func (c *courier) settle(ctx context.Context, m Message, status Status, detail string) error {
	return c.agents.DB.Write(ctx, func(tx *store.Tx) error {
		if err := c.settleRiders(ctx, tx, m, status, detail); err != nil {
			return err
		} else if now, err := Get(ctx, tx, m.ID); err != nil || now.Status == Withdrawn {
			return err
		}
		return c.resolve(ctx, tx, &m, status, detail)
	})
}

// progressOf is what is known of the leg in which an attempt was made.
func (c *courier) progressOf(ctx context.Context, a agent.Agent, m Message) (agent.Progress, error) {
	if a.Leg == m.Attempt.V.Leg {
		return a.Progress, nil
	}
	legs, err := agent.Legs(ctx, c.agents.DB, a.Name)
	for _, leg := range legs {
		if leg.Number == m.Attempt.V.Leg {
			return leg.Progress, nil
		}
	}
	return agent.Progress{}, err
}
