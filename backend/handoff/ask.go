package handoff

import (
	"context"
	"errors"
	"fmt"
	"time"

	"belay/backend/agent"
	"belay/backend/api/wire"
	"belay/backend/attention"
	"belay/backend/clock"
	"belay/backend/config"
	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/handoff/bundle"
	"belay/backend/login"
	"belay/backend/store"
)

// subject reads an agent that can be handed off, and the rung that was named for it.
func (s *Service) subject(ctx context.Context, name, to string) (a agent.Agent, place login.Place, named config.Rung, err error) {
	if a, err = s.agents.GetLive(ctx, name); err != nil {
		return a, place, named, err
	} else if a.Login == "" {
		return a, place, named, fault.NewPublic(fault.Refused, "%s runs a program that is no client, so it has no task to hand off", a.Name)
	}
	if named, err = config.ParseRung(to); err == nil && to != "" {
		_, err = s.agents.Logins.Find(ctx, named.Login)
	}
	if err == nil {
		a, err = s.agents.Refresh(ctx, a)
	}
	if err == nil {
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
func (s *Service) Plan(ctx context.Context, name, to string) (plan wire.HandoffPlan, err error) {
	a, place, named, err := s.subject(ctx, name, to)
	if err != nil {
		return plan, err
	}
	choice, err := s.choose(ctx, a, place, terms{named: named, everyOption: true, maxAge: login.Recent})
	if err != nil {
		return plan, err
	}
	chosen, found := choice.Chosen()
	h := newHandoff(a, chosen.Option, askedRequest(ctx, a))
	if h.Contents.V, err = s.collect(ctx, a, place, h.Request.V); err != nil {
		return plan, err
	}
	if leg, resumes, _ := s.resumable(ctx, a, h); found && resumes {
		if h.Request.V.Arrival = bundle.Returning; leg.Number == a.Leg {
			h.Request.V.Arrival = bundle.Kept
		}
	}
	snapshot, err := s.agents.Holder(a).Snapshot(ctx)
	h.Contents.V, h.Request.V.BundlePath = withMoment(ctx, h.Contents.V, a, place, snapshot), bundlePath(a.Name)
	plan = wire.HandoffPlan{To: wire.OrNil(string(h.To)), Why: wire.OrNil(choice.Why), Prompt: h.prompt(), Bundle: s.BundleText(ctx, h.Contents.V, a.Name, a.Dir)}
	for _, v := range choice.Verdicts {
		if v.Missing && !v.Consented { // Nobody asked for it.
			continue
		}
		plan.Candidates = append(plan.Candidates, wire.Candidate{
			Login: string(v.Login), Model: wire.OrNil(v.Model), Title: v.Title(), Chosen: v.Chosen, Pickable: v.Pickable, Reason: v.Reason,
			Harness: v.Harness.Handed(),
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
	choice, err := s.choose(ctx, a, place, terms{named: named, from: a.Login})
	if err != nil {
		return wire.Handoff{}, err
	}
	s.turn.Lock()
	defer s.turn.Unlock()
	defer s.agents.Reserve(a)()
	a, calm, err := s.recheck(ctx, a)
	if err != nil {
		return wire.Handoff{}, err
	}
	chosen, found := choice.Chosen()
	if named.Login != "" { // A person may name what the chooser would pass over.
		chosen, found = choice.Verdicts[0], choice.Verdicts[0].Pickable
	}
	_, refused := choice.Refused()
	last, err := latest(ctx, s.agents.DB, a.Name)
	switch {
	case err != nil:
		return wire.Handoff{}, err
	case !a.Live():
		return wire.Handoff{}, fault.New(fault.Failed, "%s has ended meanwhile", a.Name)
	case last.open() && last.Step != pending || a.Leg != seenLeg:
		return wire.Handoff{}, fault.NewPublic(fault.Refused, "%s is already being handed off to %s", a.Name, last.To)
	case refused:
		return wire.Handoff{}, s.refuse(ctx, a, reasons(choice))
	case !found && named.Login != "":
		return wire.Handoff{}, fmt.Errorf("%w: %s", fault.NewPublic(fault.Refused, "%s cannot be handed off", a.Name), chosen.Reason)
	case !found:
		return wire.Handoff{}, fmt.Errorf("%w: %s", fault.NewPublic(fault.Refused, "%s has nowhere to go", a.Name), reasons(choice))
	}
	h := newHandoff(a, chosen.Option, askedRequest(ctx, a))
	h.Request.V.Named = named.Login != ""
	if last.open() {
		h.ID, h.At = last.ID, last.At
	}
	awaited, err := s.awaited(ctx, a, place, h.To, false)
	if awaited == "" && !calm {
		awaited = "a message to go in"
	}
	if err == nil && (asked.Now || awaited == "") {
		err = s.begin(context.WithoutCancel(ctx), a, place, &h)
	} else if err == nil {
		err = s.write(ctx, func(tx *store.Tx) error {
			s.move(ctx, tx, &h, pending, "Hands off to "+h.toTitle()+" at a clean boundary")
			return s.agents.SetPhase(ctx, tx, a.Name, "", "", pendingOutlook(h, awaited))
		})
	}
	return h.wire(), err
}

func pendingOutlook(h handoff, awaited string) agent.Outlook {
	return agent.Outlook{Text: "hands off to " + h.toTitle() + ", waiting for " + awaited, HoldsMail: true}
}

// beginAsked begins a pending hand-off at a clean boundary, if its login can still take over.
func (s *Service) beginAsked(ctx context.Context, a agent.Agent, h handoff) (next time.Time, err error) {
	ctx = event.WithActor(ctx, h.Request.V.Actor)
	place, err := s.agents.Place(ctx, a)
	if err != nil {
		return next, s.withdraw(ctx, h, failedKind, err.Error())
	}
	if awaited, err := s.awaited(ctx, a, place, h.To, false); awaited != "" || err != nil {
		if asked := a.Progress.NotesAskedAt; clock.Since(asked) < notesPatience {
			next = asked.Add(notesPatience + time.Second)
		}
		return next, errors.Join(err, s.settle(ctx, a, h, pendingOutlook(h, awaited)))
	}
	t := terms{from: a.Login}
	if h.Request.V.Named {
		t.named = config.Rung{Login: string(h.To), Model: h.ToModel}
	}
	choice, err := s.choose(ctx, a, place, t)
	if err != nil {
		return next, err
	}
	if chosen, found := choice.Chosen(); found {
		h.To, h.ToModel, h.Request.V.Harness = chosen.Login, chosen.Model, chosen.Harness
	} else if refused, is := choice.Refused(); is {
		h.Request.V.Harness = refused.Harness
		return next, s.withdraw(ctx, h, BlockedKind, reasons(choice))
	} else if !h.Request.V.Named || !choice.Verdicts[0].Pickable {
		return next, s.withdraw(ctx, h, failedKind, reasons(choice))
	} else {
		h.Request.V.Harness = choice.Verdicts[0].Harness
	}
	defer s.agents.Reserve(a)()
	a, calm, err := s.recheck(ctx, a)
	if !calm {
		return clock.Now().Add(lookAgain / 4), err
	} else if a.Progress.Wall != nil {
		h.Request.V.Reason = wallReason(a)
	}
	return next, s.begin(ctx, a, place, &h)
}

// withdraw gives up a pending hand-off, with nothing ended, and tells the owner why.
func (s *Service) withdraw(ctx context.Context, h handoff, kind, why string) error {
	return s.write(ctx, func(tx *store.Tx) error {
		h.Error = why
		s.move(event.WithActor(ctx, event.Belay), tx, &h, cancelled, "Not handed off: "+why)
		return s.tellNotHandedOff(ctx, tx, h.Agent, h.From, kind, why)
	})
}

func (s *Service) tellNotHandedOff(ctx context.Context, tx *store.Tx, name string, on login.ID, kind, why string) error {
	err := s.agents.Attention.Clear(ctx, tx, failureKey(name)) // So that this one notifies too.
	s.agents.Attention.Raise(ctx, tx, attention.Item{
		Key: failureKey(name), Kind: kind, Agent: name, Title: name + " was not handed off",
		Detail: fmt.Sprintf("%s. %s is still running.", why, on.Title()),
	})
	return err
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
		s.move(ctx, tx, &h, cancelled, "The hand-off to "+h.toTitle()+" was cancelled")
		return s.agents.Offers(a).Withdraw(agent.NotesOffer)
	})
}
