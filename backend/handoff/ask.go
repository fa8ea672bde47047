package handoff

import (
	"context"
	"fmt"

	"belay/backend/agent"
	"belay/backend/api/wire"
	"belay/backend/attention"
	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/login"
	"belay/backend/store"
)

// subject reads an agent that can be handed off, and the login that was named for it.
func (s *Service) subject(ctx context.Context, name, to string) (a agent.Agent, place login.Place, named login.ID, err error) {
	if a, err = s.agents.GetLive(ctx, name); err != nil {
		return a, place, named, err
	} else if a.Login == "" {
		return a, place, named, fault.New(fault.Refused, "%s runs a program that is no client, so it has no task to hand off", a.Name)
	}
	if to != "" {
		if named, err = s.agents.Logins.Find(ctx, to); err != nil {
			return a, place, named, err
		}
	}
	if a, err = s.agents.Refresh(ctx, a); err == nil {
		place, err = s.agents.Place(ctx, a)
	}
	return a, place, named, err
}

func askedRequest(ctx context.Context, a agent.Agent) request {
	why := request{Actor: event.Actor(ctx), Asked: true, Origin: a.Login, Reason: "The user asked for a hand-off."}
	if a.Progress.Wall != nil {
		why.Reason = wallReason(a)
	}
	return why
}

// Plan says what a hand-off would do now, and changes nothing.
func (s *Service) Plan(ctx context.Context, name, to string) (wire.HandoffPlan, error) {
	a, place, named, err := s.subject(ctx, name, to)
	if err != nil {
		return wire.HandoffPlan{}, err
	}
	verdicts, err := s.choose(ctx, a, place, terms{named: named, everyOption: true, maxAge: login.Recent})
	if err != nil {
		return wire.HandoffPlan{}, err
	}
	contents, err := s.collect(ctx, a, place, askedRequest(ctx, a))
	if err != nil {
		return wire.HandoffPlan{}, err
	}
	snapshot, err := s.agents.Holder(a).Snapshot(ctx)
	contents = withMoment(ctx, contents, a, place, snapshot)
	plan := wire.HandoffPlan{To: wire.OrNil(string(verdicts.chosen())), Prompt: contents.Prompt(bundlePath(a.Name)), Bundle: contents.Markdown()}
	for _, v := range verdicts {
		plan.Candidates = append(plan.Candidates, wire.Candidate{
			Login: string(v.Login), Title: v.Login.Title(), Chosen: v.Chosen, Pickable: v.Pickable, Reason: v.Reason,
		})
	}
	return plan, err
}

// Ask begins a hand-off, at once or at the next clean boundary. A second request replaces one that is pending.
func (s *Service) Ask(ctx context.Context, name string, asked wire.HandoffRequest) (wire.Handoff, error) {
	a, place, named, err := s.subject(ctx, name, asked.To)
	if err != nil {
		return wire.Handoff{}, err
	}
	seenLeg := a.Leg
	verdicts, err := s.choose(ctx, a, place, terms{named: named})
	if err != nil {
		return wire.Handoff{}, err
	}
	s.turn.Lock()
	defer s.turn.Unlock()
	if a, err = s.agents.GetLive(ctx, name); err != nil {
		return wire.Handoff{}, err
	}
	h, err := latest(ctx, s.agents.DB, a.Name)
	switch {
	case err != nil:
		return wire.Handoff{}, err
	case h.open() && h.Step != pending || a.Leg != seenLeg:
		return wire.Handoff{}, fault.New(fault.Refused, "%s is already being handed off to %s", a.Name, h.To)
	case verdicts.chosen() == "" && named != "":
		return wire.Handoff{}, fault.New(fault.Refused, "%s cannot be handed off: %s", a.Name, verdicts.reasons(""))
	case verdicts.chosen() == "":
		return wire.Handoff{}, fault.New(fault.Refused, "%s has nowhere to go: %s", a.Name, verdicts.reasons(a.Login))
	case !h.open():
		h = handoff{Agent: a.Name, FromLeg: a.Leg, From: a.Login}
	}
	h.To, h.Request.V = verdicts.chosen(), askedRequest(ctx, a)
	h.Request.V.Named, h.Request.V.Now = named != "", asked.Now
	if asked.Now || atBoundary(a) {
		err = s.begin(context.WithoutCancel(ctx), a, place, &h)
	} else {
		err = s.write(ctx, func(tx *store.Tx) error {
			s.move(ctx, tx, &h, pending, "Hands off to "+h.To.Title()+" when this turn ends")
			return nil
		})
	}
	return h.wire(), err
}

func atBoundary(a agent.Agent) bool {
	return a.Progress.Exit != nil || !a.Progress.TurnOpen && a.Activity != agent.Working && a.Activity != agent.Starting
}

// beginAsked begins a pending hand-off once the turn has ended, if its login can still take over.
func (s *Service) beginAsked(ctx context.Context, a agent.Agent, h handoff) error {
	if !atBoundary(a) {
		return nil
	}
	ctx = event.WithActor(ctx, h.Request.V.Actor)
	place, err := s.agents.Place(ctx, a)
	if err != nil {
		return s.withdraw(ctx, h, err.Error())
	}
	var t terms
	if h.Request.V.Named {
		t.named = h.To
	}
	verdicts, err := s.choose(ctx, a, place, t)
	if err != nil {
		return err
	} else if verdicts.chosen() == "" {
		return s.withdraw(ctx, h, verdicts.reasons(a.Login))
	}
	if a, err = s.agents.Refresh(ctx, a); err != nil || !atBoundary(a) {
		return err
	}
	if h.To = verdicts.chosen(); a.Progress.Wall != nil {
		h.Request.V.Reason = wallReason(a)
	}
	return s.begin(ctx, a, place, &h)
}

// withdraw gives up a pending hand-off, with nothing ended, and tells the owner why.
func (s *Service) withdraw(ctx context.Context, h handoff, why string) error {
	return s.write(ctx, func(tx *store.Tx) error {
		h.Error = why
		s.move(ctx, tx, &h, cancelled, "Not handed off: "+why)
		return s.raiseAnew(ctx, tx, attention.Item{
			Key: outcomeKey(h.Agent), Kind: "handoff-failed", Agent: h.Agent, Title: h.Agent + " was not handed off",
			Detail: fmt.Sprintf("%s. %s is still running.", why, h.From.Title()),
		})
	})
}

// Cancel withdraws a hand-off that is still waiting for a clean boundary.
func (s *Service) Cancel(ctx context.Context, name string) error {
	a, err := s.agents.Get(ctx, name)
	if err != nil {
		return err
	}
	s.turn.Lock()
	defer s.turn.Unlock()
	return s.write(ctx, func(tx *store.Tx) error {
		h, err := latest(ctx, tx, a.Name)
		if err != nil {
			return err
		} else if h.Step != pending {
			return fault.New(fault.NotFound, "no hand-off of %s is waiting for its turn to end", a.Name)
		}
		s.move(ctx, tx, &h, cancelled, "The hand-off to "+h.To.Title()+" was cancelled")
		return nil
	})
}
