//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"belay/backend/api/wire"
)

// send sends a note once. One whose command failed may have been stored or not, so it may be heard once or never.
func (o *owner) send(ctx context.Context, text string, flags ...string) (note string, err error) {
	note = o.ledger.newName("note")
	var stored wire.Message
	if err := o.belay(ctx, &stored, append([]string{"send", o.agent, note + ": " + text}, flags...)...); err != nil {
		o.tally(workDone, "messages refused or cut off", note, err)
		return "", err
	}
	o.notes[stored.ID] = note
	o.ledger.add(&o.ledger.accepted, note)
	o.tally(workDone, "messages accepted", o.agent, note, stored.ID)
	return note, nil
}

func (o *owner) sendSurely(ctx context.Context, text string, flags ...string) error {
	return until(ctx, "a message is accepted", func() error {
		_, err := o.send(ctx, text, flags...)
		return err
	})
}

func (o *owner) sendBurst(ctx context.Context) error {
	for range 2 + o.random.IntN(4) {
		if err := o.sendSurely(ctx, "Look at the cart.\nThen at the till."); err != nil {
			return err
		}
	}
	return o.drain(ctx)
}

func (o *owner) sendLater(ctx context.Context) error {
	return o.sendSurely(ctx, "Look again.", "--delay", "2")
}

func (o *owner) startJob(ctx context.Context) error {
	if err := o.sendSurely(ctx, jobRequest); err != nil {
		return err
	}
	o.tally(workDone, "background jobs", o.agent)
	return o.drain(ctx)
}

func (o *owner) isHeld(ctx context.Context, note string) bool {
	inbox, err := o.api.Messages(ctx, o.agent, false)
	return err != nil || slices.ContainsFunc(inbox, func(m wire.Message) bool { return o.notes[m.ID] == note && m.Status == "held" })
}

// drain waits until no message is held and the last turn is over.
func (o *owner) drain(ctx context.Context) error {
	return o.await(ctx, "its mail is delivered", func(a wire.Agent) error {
		inbox, err := o.api.Messages(ctx, o.agent, false)
		for _, m := range inbox {
			if m.Status == "held" || m.Status == "scheduled" {
				return fmt.Errorf("message %d is held: %s", m.ID, wire.Or(m.Detail, "no reason"))
			}
		}
		if err == nil && a.State != "idle" {
			return isNot(a)
		}
		return err
	})
}

// finishMail sees every message to its end. A last note makes the client show the model all that it has taken in, after
// which each unconfirmed message is dismissed or sent again, as its attention item asks.
func (o *owner) finishMail(ctx context.Context) error {
	return until(ctx, "its inbox is empty", func() error {
		if err := o.drain(ctx); err != nil {
			return err
		}
		last, err := o.send(ctx, "Sum up.")
		if err != nil {
			return err
		} else if err := o.drain(ctx); err != nil {
			return err
		} else if err := o.await(ctx, "it is idle", idle); err != nil {
			return err
		} else if !o.model.hasHeard(last) {
			return errors.New("the model has not heard " + last)
		}
		inbox, err := o.api.Messages(ctx, o.agent, false)
		for _, m := range inbox {
			err = errors.Join(err, fmt.Errorf("message %d is %s", m.ID, m.Status), o.decide(ctx, m))
		}
		return err
	})
}

func (o *owner) decide(ctx context.Context, m wire.Message) error {
	if m.Status != "unconfirmed" {
		return nil
	}
	verb := "resend"
	if note, accepted := o.notes[m.ID]; !accepted || o.model.hasHeard(note) {
		verb = "dismiss"
	}
	o.tally(ownerRepairs, "unconfirmed messages", m.ID, verb, wire.Or(m.Detail, ""))
	return o.belay(ctx, nil, "inbox", verb, fmt.Sprint(m.ID))
}
