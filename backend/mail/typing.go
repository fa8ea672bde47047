package mail

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"belay/backend/agent"
	"belay/backend/client"
	"belay/backend/clock"
	"belay/backend/terminal"
)

const (
	// leaseTime is the longest that a person's keys wait behind a delivery.
	leaseTime = 8 * time.Second
	// An Enter that has changed nothing for this long was swallowed.
	enterPatience = 1500 * time.Millisecond
	maxEnters     = 3
	// After this long an attempt whose outcome is still unknown is the owner's to judge.
	attemptPatience = 30 * time.Second
)

// keyboard is an agent's keyboard while it is Belay's, with the latest sight of its screen.
type keyboard struct {
	*terminal.Lease
	client client.Typist
	sight  terminal.Sight
	prompt client.Prompt
}

func (s *Service) takeKeyboard(ctx context.Context, a agent.Agent) (k *keyboard, err error) {
	k = &keyboard{}
	k.client, _ = a.Login.Client().(client.Typist)
	waiting, cancel := context.WithTimeout(ctx, leaseTime) // A person may be in the middle of a paste.
	defer cancel()
	if k.Lease, err = s.agents.Holder(a).Take(waiting, leaseTime); err != nil {
		return nil, err
	}
	if err = k.see(k.Look(ctx)); err != nil {
		k.Release()
	}
	return k, err
}

func (k *keyboard) see(sight terminal.Sight, err error) error {
	if err == nil {
		k.sight, k.prompt = sight, k.client.ReadScreen(sight.Screen)
	}
	return err
}

// until waits for the screen to satisfy a condition, and reports whether it did in time.
func (k *keyboard) until(ctx context.Context, patience time.Duration, holds func() bool) bool {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for !holds() {
		if k.see(k.Await(ctx)) != nil {
			return false
		}
	}
	return true
}

// press writes keys while the screen satisfies a condition. A redraw in between only makes it look again.
func (k *keyboard) press(ctx context.Context, id string, keys []byte, holds func() bool) (pressed bool, err error) {
	for err == nil && k.until(ctx, echoTime, func() bool { return !k.sight.Screen.Modes.Drawing }) && holds() {
		if err = k.Write(ctx, boxRows(id, k.sight), keys); err == nil {
			return true, nil
		} else if errors.Is(err, terminal.ErrChanged) {
			err = k.see(k.Look(ctx))
		}
	}
	if errors.Is(err, terminal.ErrLeaseOver) {
		return false, nil
	}
	return false, err
}

// typeIn checks the gate again with the keyboard in hand, and pastes.
func (c *courier) typeIn(ctx context.Context, a agent.Agent, m Message) (hold, error) {
	if opened, err := c.open(ctx, a, &m, byKeyboard); !opened {
		return hold{}, err
	}
	k, err := c.takeKeyboard(ctx, a)
	if err != nil {
		return hold{}, err
	}
	defer k.Release()
	why := hold{}
	paste := "\x1b[200~" + strings.ReplaceAll(m.text(), "\n", "\r") + "\x1b[201~"
	pasted, err := k.press(ctx, m.act("paste"), []byte(paste), func() bool {
		why = holdOfScreen(a.Progress, k.prompt, k.sight, clock.Now())
		return why.reason == "" && k.sight.Leg == a.LegID()
	})
	if err != nil {
		return hold{}, err
	} else if !pasted {
		return why, c.abandon(ctx, m)
	}
	return c.submit(ctx, a, m, k, false)
}

// submit presses Enter only on seeing the text in the box, since Enter at a dialog approves it.
func (c *courier) submit(ctx context.Context, a agent.Agent, m Message, k *keyboard, resumed bool) (hold, error) {
	keys, text := k.client.Keys(), m.text()
	inBox := func() bool { return shows(k.prompt, text, keys) }
	if !k.until(ctx, leaseTime/2, inBox) {
		return underWay(), nil
	} else if m.Manner.V.NoEnter {
		return hold{}, c.settle(ctx, m, Delivered, "into the prompt box, unsent")
	}
	time.Sleep(keys.EnterPause)
	for try := range maxEnters {
		id := m.act(fmt.Sprint("enter", try))
		if resumed { // An earlier daemon may have pressed this one.
			if _, done, err := c.agents.Holder(a).Wrote(ctx, id); err != nil || done {
				continue
			}
		}
		if pressed, err := k.press(ctx, id, []byte("\r"), inBox); err != nil {
			return hold{}, err
		} else if !pressed || k.until(ctx, enterPatience<<try, func() bool { return !inBox() && !k.sight.Screen.Modes.Drawing }) {
			break
		} else if err := k.see(k.Look(ctx)); err != nil || k.sight.Unread { // It is not swallowed, only not read yet.
			break
		}
	}
	return hold{}, nil // The next step finds the receipt.
}

// underWay is no reason to tell a sender, who waits for the outcome.
func underWay() hold { return hold{until: clock.Now().Add(echoTime / 3)} }

// resume finds out what came of typing, whether this daemon did it or one that was killed since.
func (c *courier) resume(ctx context.Context, a agent.Agent, m Message) (hold, error) {
	holder, try := c.agents.Holder(a), m.Attempt.V
	p, err := c.progressOf(ctx, a, m)
	if err != nil {
		return hold{}, err
	}
	if !a.Live() || a.ID != try.Holder { // Only the holder knew which keys were pressed.
		if exit := a.ExitCode; m.Manner.V.Raw && exit != nil && *exit == 0 {
			return hold{}, c.settle(ctx, m, Delivered, "the client then quit")
		}
		return hold{}, c.settle(ctx, m, Unconfirmed, "the agent ended while it was being typed")
	}
	paste, pasted, err := holder.Wrote(ctx, m.act("paste"))
	if err != nil {
		return hold{}, err
	}
	enter, entered, err := holder.Wrote(ctx, m.act("enter0"))
	_, reports := a.Login.Client().(client.Reporter)
	switch sameLeg := a.Leg == try.Leg && p.Exit == nil; {
	case err != nil:
		return hold{}, err
	case !pasted, !sameLeg && !entered && !p.TurnStart.After(paste.At):
		return hold{}, c.abandon(ctx, m)
	case entered && !p.TurnStart.Before(enter.At.Truncate(time.Millisecond)):
		return hold{}, c.settle(ctx, m, Delivered, "")
	case entered && m.Manner.V.Raw && p.Exit != nil && *p.Exit == 0 && !p.ExitAsked:
		return hold{}, c.settle(ctx, m, Delivered, "the client then quit")
	case !sameLeg:
		return hold{}, c.settle(ctx, m, Unconfirmed, "the leg ended while it was being typed")
	}
	k, err := c.takeKeyboard(ctx, a)
	if err != nil {
		return hold{}, err
	}
	defer k.Release()
	inBox, untouched := shows(k.prompt, m.text(), k.client.Keys()), k.sight.Typed == paste.Typed
	_, exhausted, err := holder.Wrote(ctx, m.act(fmt.Sprint("enter", maxEnters-1)))
	switch {
	case err != nil:
		return hold{}, err
	case inBox && untouched && !exhausted && !k.sight.Unread && (!entered || !clock.Within(enter.At, enterPatience)):
		return c.submit(ctx, a, m, k, true)
	case entered && !inBox && isWhole(k.prompt, k.sight, enter.At, clock.Now()) && (m.Manner.V.Raw || !reports), m.Manner.V.NoEnter && !untouched:
		return hold{}, c.settle(ctx, m, Delivered, "") // A command starts no turn, so leaving the box is its only receipt.
	case !entered && !untouched:
		return hold{}, c.settle(ctx, m, Unconfirmed, "it was pasted, and somebody typed before it could be sent")
	case clock.Within(paste.At, attemptPatience):
		return underWay(), nil
	case entered:
		return hold{}, c.settle(ctx, m, Unconfirmed, "Enter was pressed, and the client gave no receipt")
	}
	return hold{}, c.settle(ctx, m, Unconfirmed, "it was pasted, and did not show in the prompt box")
}
