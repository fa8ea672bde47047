package handoff

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"belay/backend/agent"
	"belay/backend/config"
	"belay/backend/handoff/chooser"
	"belay/backend/login"
)

// choice is the chooser's verdicts for one agent.
type choice []chooser.Verdict

// terms say what a choice is for.
type terms struct {
	// named is the only login to consider, if any.
	named  login.ID
	failed []login.ID
	// everyOption checks all logins, for a person to pick from, and not only up to the first that is ready.
	everyOption bool
	maxAge      time.Duration
}

func (c choice) chosen() login.ID {
	for _, verdict := range c {
		if verdict.Chosen {
			return verdict.Login
		}
	}
	return ""
}

// reasons says why each login but one was passed over.
func (c choice) reasons(but login.ID) string {
	var reasons []string
	for _, verdict := range c {
		if verdict.Login != but {
			reasons = append(reasons, verdict.Reason)
		}
	}
	if len(reasons) == 0 {
		return "the order has no other login"
	}
	return strings.Join(reasons, ". ")
}

// options lists the logins of an agent's order, and after them the rest if a person is to pick.
func (s *Service) options(ctx context.Context, a agent.Agent, place login.Place, t terms) ([]chooser.Option, error) {
	all, err := s.agents.Logins.All(ctx)
	if err != nil {
		return nil, err
	}
	order, consented := a.Order.V, true
	if t.named != "" {
		order = []string{string(t.named)}
	} else if len(order) == 0 {
		order, consented = config.Order.In(place.Settings), place.Settings.OrderIsConsent()
	}
	var options []chooser.Option
	add := func(option chooser.Option) {
		if !slices.ContainsFunc(options, func(o chooser.Option) bool { return o.Login == option.Login }) {
			option.Current = option.Login == a.Login && a.Progress.Exit == nil
			option.FailedToStart = t.named == "" && slices.Contains(t.failed, option.Login)
			options = append(options, option)
		}
	}
	for _, entry := range order {
		id, err := login.Parse(entry)
		if err != nil {
			return nil, err
		}
		add(chooser.Option{Login: id, InOrder: true, Consented: consented})
	}
	if len(order) == 0 || t.everyOption {
		for _, id := range all {
			add(chooser.Option{Login: id, InOrder: len(order) == 0})
		}
	}
	return options, nil
}

// choose gathers what the chooser needs. Checking a login starts its client, so no more are checked than must be.
func (s *Service) choose(ctx context.Context, a agent.Agent, place login.Place, t terms) (choice, error) {
	options, err := s.options(ctx, a, place, t)
	if err != nil {
		return nil, err
	}
	var checks sync.WaitGroup
	defer checks.Wait()
	for i := range options {
		option := &options[i]
		if option.Quota, err = s.agents.Usage.Of(ctx, option.Login, time.Now()); err != nil {
			return nil, err
		}
		if !chooser.Choose(options[i:i+1], time.Now())[0].Pickable {
			continue
		}
		checks.Go(func() { option.Readiness = s.agents.Logins.Check(ctx, option.Login, place, t.maxAge) })
		if !t.everyOption {
			checks.Wait()
			if chooser.Choose(options[i:i+1], time.Now())[0].Chosen {
				return chooser.Choose(options[:i+1], time.Now()), nil
			}
		}
	}
	checks.Wait()
	return chooser.Choose(options, time.Now()), nil
}

// Warning is one line for an agent that has just started, if a wall would find its next login unable to take over.
func (s *Service) Warning(ctx context.Context, a agent.Agent) string {
	if a.Login == "" {
		return ""
	}
	place, err := s.agents.Place(ctx, a)
	if err != nil {
		return "" // It has ended already.
	}
	var warnings []string
	if ignored := place.Settings.Ignored; len(ignored) > 0 {
		warnings = append(warnings, "this repository sets "+strings.Join(ignored, ", ")+", which counts only after `belay trust`")
	}
	if config.AutoHandoff.In(place.Settings) {
		warnings = append(warnings, s.successorWarning(ctx, a, place)...)
	}
	return strings.Join(warnings, ". ")
}

func (s *Service) successorWarning(ctx context.Context, a agent.Agent, place login.Place) []string {
	verdicts, err := s.choose(ctx, a, place, terms{maxAge: login.Recent})
	if err != nil {
		return []string{err.Error()}
	}
	others := slices.DeleteFunc(verdicts, func(v chooser.Verdict) bool { return v.Login == a.Login })
	ownOrder := len(a.Order.V)+len(config.Order.In(place.Settings)) > 0
	switch next := others.chosen(); {
	case next == "" && len(others) > 0:
		return []string{"at a wall, nothing could take over: " + others.reasons("")}
	case next != "" && len(others) > 1 && ownOrder:
		return []string{"at a wall, " + next.Title() + " would take over: " + others.reasons(next)}
	}
	return nil
}
