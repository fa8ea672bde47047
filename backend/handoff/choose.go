package handoff

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"belay/backend/agent"
	"belay/backend/clock"
	"belay/backend/config"
	"belay/backend/handoff/chooser"
	"belay/backend/login"
	"belay/backend/store"
	"belay/backend/usage"
)

// terms say what a choice is for.
type terms struct {
	occasion chooser.Occasion
	// named is the only rung to consider, if any.
	named  config.Rung
	failed []login.ID
	// everyOption checks all logins, for a person to pick from, and not only up to the first that is ready.
	everyOption bool
	maxAge      time.Duration
	// from is the login that the work leaves, when the choice is to be acted on. The harness then syncs and records.
	from login.ID
}

func rulesOf(settings config.Settings) chooser.Rules {
	return chooser.Rules{
		Thresholds: config.Thresholds(settings),
		WaitOut:    time.Duration(config.WaitMinutes.In(settings)) * time.Minute,
		MaxPerHour: int(config.MaxPerHour.In(settings)),
	}
}

// reasons says why each rung was passed over, but for the agent's own and the one that was chosen.
func reasons(choice chooser.Choice) string {
	var found, missing []string
	for _, v := range choice.Verdicts {
		switch {
		case v.Current || v.Chosen:
		case v.Missing && !v.Consented: // Nobody asked for it, so how to install it is beside the point.
			missing = append(missing, v.Login.Client().Title())
		default:
			found = append(found, v.Reason)
		}
	}
	switch missing = slices.Compact(missing); {
	case choice.Why != "":
		return choice.Why
	case len(found) == 0 && len(missing) > 0:
		return "no other client is installed (" + strings.Join(missing, ", ") + ")"
	case len(found) == 0:
		return "the order has no other login"
	}
	return strings.Join(found, ". ")
}

// order is an agent's rungs. The login that it began on leads, unless the order gives that a place.
func (s *Service) order(ctx context.Context, a agent.Agent, settings config.Settings) (options []chooser.Option, err error) {
	legs, err := agent.Legs(ctx, s.agents.DB, a.Name)
	if err != nil || len(legs) == 0 {
		return nil, err
	}
	first := legs[0].Login
	entries, consented := a.Order.V, true
	if len(entries) == 0 {
		entries, consented = config.Order.In(settings), settings.OrderIsConsent()
	}
	for _, entry := range entries {
		rung, err := config.ParseRung(entry)
		if err != nil {
			return nil, err
		}
		options = append(options, chooser.OptionOf(rung, consented))
	}
	if len(entries) == 0 {
		all, err := s.agents.Logins.All(ctx)
		if err != nil {
			return nil, err
		}
		for _, sameClient := range []bool{true, false} { // Another login of the same client keeps the conversation.
			for _, id := range all {
				if id != first && sameClient == (id.ClientName() == first.ClientName()) {
					options = append(options, chooser.Option{Login: id, InOrder: true, Consented: config.MaySpend.In(settings)})
				}
			}
		}
	}
	if !slices.ContainsFunc(options, func(o chooser.Option) bool { return o.Login == first }) {
		options = slices.Insert(options, 0, chooser.Option{Login: first, InOrder: true, Consented: true})
	}
	return options, nil
}

func isOn(a agent.Agent, o chooser.Option) bool {
	p := a.Progress
	return o.Login == a.Login && p.Exit == nil && p.PID != 0 && (o.Model == "" || p.Model != "" && usage.Covers(o.Model, p.Model))
}

// ladder is the options for a choice, with their quota and not yet checked.
func (s *Service) ladder(ctx context.Context, a agent.Agent, settings config.Settings, t terms) (options []chooser.Option, err error) {
	if t.named.Login != "" {
		options = []chooser.Option{chooser.OptionOf(config.Rung{Login: t.named.Login, Model: t.named.Model}, true)}
	} else if options, err = s.order(ctx, a, settings); err != nil {
		return nil, err
	}
	own := chooser.Option{Login: a.Login, InOrder: true, Consented: true}
	if t.named.Login == "" && isOn(a, own) && !slices.ContainsFunc(options, func(o chooser.Option) bool { return isOn(a, o) }) {
		options = append(options, own)
	}
	all, err := s.agents.Logins.All(ctx)
	for _, id := range all {
		if t.everyOption && !slices.ContainsFunc(options, func(o chooser.Option) bool { return o.Login == id }) {
			options = append(options, chooser.Option{Login: id})
		}
	}
	for i := 0; err == nil && i < len(options); i++ {
		o := &options[i]
		if o.Current = isOn(a, *o); o.Current {
			if o.Using = a.Progress.Model; a.Progress.Wall != nil && a.Progress.Wall.Model != "" {
				o.Using = a.Progress.Wall.Model
			}
		}
		if t.named.Login == "" {
			o.FailedToStart, o.Reserve = slices.Contains(t.failed, o.Login), float64(config.Reserve.Of(string(o.Login), settings))
		}
		o.Quota, err = s.agents.Usage.Of(ctx, o.Login, clock.Now())
	}
	return options, err
}

// choose gathers what the chooser needs. Checking a login starts its client, so no more are checked than must be.
func (s *Service) choose(ctx context.Context, a agent.Agent, place login.Place, t terms) (chooser.Choice, error) {
	options, err := s.ladder(ctx, a, place.Settings, t)
	if err != nil {
		return chooser.Choice{}, err
	}
	situation := chooser.Situation{Rules: rulesOf(place.Settings), Occasion: t.occasion, Now: clock.Now()}
	moves, err := store.All[store.Time](ctx, s.agents.DB, `SELECT at FROM handoffs WHERE agent = ? AND at > ? AND step != ?
		AND request ->> 'asked' IS NULL ORDER BY at`, a.Name, store.At(clock.Now().Add(-time.Hour)), cancelled)
	for _, at := range moves {
		situation.Moves = append(situation.Moves, at.Time)
	}
	checked, weighed := make([]bool, len(options)), make([]bool, len(options))
	check := func(i int) {
		options[i].Readiness, checked[i] = s.agents.Logins.Check(ctx, options[i].Login, place, t.maxAge), true
	}
	weigh := func(i int) { options[i].Harness, weighed[i] = s.weighHarness(ctx, a, place, options[i].Login, t), true }
	var checks sync.WaitGroup
	for i, option := range options {
		if checked[i] = option.Current; t.everyOption && !option.Current {
			checks.Go(func() { check(i) })
		}
	}
	checks.Wait()
	for i, option := range options {
		if t.everyOption && !option.Current && option.Problem == "" {
			weigh(i)
		}
	}
	for { // An option that has not been looked into looks ready, so the choice stands once its winner has been.
		choice := chooser.Choose(options, situation)
		i := slices.IndexFunc(choice.Verdicts, func(v chooser.Verdict) bool {
			return v.Chosen || v.Pickable && t.named.Login != "" // A person may name what the chooser would pass over.
		})
		switch {
		case i < 0 || weighed[i] || options[i].Current || err != nil:
			return choice, err
		case !checked[i]:
			check(i)
		default:
			weigh(i)
		}
	}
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
	a.Progress.PID = max(a.Progress.PID, 1) // It counts as on its login, even if it still waits for its viewer.
	choice, err := s.choose(ctx, a, place, terms{maxAge: login.Advisory})
	if err != nil {
		return []string{err.Error()}
	}
	next, found := choice.Chosen()
	others := slices.ContainsFunc(choice.Verdicts, func(v chooser.Verdict) bool { return !v.Current && (!v.Pickable || v.Metered) })
	choice.Verdicts = slices.DeleteFunc(choice.Verdicts, func(v chooser.Verdict) bool {
		return found && (v.Problem == "" && !v.Refused() || v.Missing && !v.Consented)
	})
	switch {
	case !found && others:
		return []string{"at a wall, nothing could take over: " + reasons(choice)}
	case found && len(choice.Verdicts) > 0:
		return []string{"at a wall, " + next.Title() + " would take over: " + reasons(choice)}
	}
	return nil
}
