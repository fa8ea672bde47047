package curator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"belay/backend/client"
	"belay/backend/clock"
	"belay/backend/config"
	"belay/backend/handoff/chooser"
	"belay/backend/login"
)

// choose gives a job its next login. If there is none only for want of quota, it sets when to try again.
func (s *Service) choose(ctx context.Context, j *job, place login.Place) error {
	options, err := s.ladder(ctx, place.Settings)
	if err != nil {
		return err
	}
	for i := range options {
		o := &options[i]
		if o.Quota, err = s.agents.Usage.Of(ctx, o.Login, clock.Now()); err != nil {
			return err
		}
		o.Model, o.Problem = cmp.Or(o.Model, config.CuratorModel.Of(o.Login.ClientName(), place.Settings)), j.Passed[o.Login].Reason
		if j.Scheduled {
			o.Reserve = float64(max(config.CardReserve.In(place.Settings), config.Reserve.Of(string(o.Login), place.Settings)))
		}
	}
	// Checking a login starts its client, so no more are checked than must be.
	for checked := make([]bool, len(options)); ; {
		choice := chooser.Choose(options, chooser.Situation{Occasion: chooser.Asked, Now: clock.Now()})
		i := slices.IndexFunc(choice.Verdicts, func(v chooser.Verdict) bool { return v.Chosen })
		if i < 0 {
			return j.doWithout(choice)
		} else if checked[i] {
			j.Login, j.Model = options[i].Login, options[i].Model
			return nil
		}
		options[i].Readiness, checked[i] = s.runs.Check(ctx, options[i].Login, place, login.Recent), true
	}
}

func (j *job) doWithout(choice chooser.Choice) error {
	j.retryAt = choice.RetryAt
	var reasons []string
	for _, v := range choice.Verdicts {
		if v.Metered && !v.Consented {
			v.Reason = fmt.Sprintf("%s is billed per token; `belay config set memory.order %s` allows that", v.Login.Title(), v.Login)
		}
		if reasons = append(reasons, v.Reason); j.Passed[v.Login].Walled {
			j.retryAt = clock.Now().Add(time.Minute) // The next choice knows when the wall ends.
		}
	}
	if len(reasons) == 0 {
		return errors.New("no login in memory.order has a client that can be confined; name another, or leave it empty")
	}
	return fmt.Errorf("no login can curate: %s", strings.Join(slices.Compact(reasons), "; "))
}

// ladder has the logins that can be confined: those of memory.order, or else of order, or else all.
func (s *Service) ladder(ctx context.Context, settings config.Settings) ([]chooser.Option, error) {
	if own := config.CuratorOrder.In(settings); len(own) > 0 {
		return rungs(own, true)
	} else if options, err := rungs(config.Order.In(settings), settings.OrderIsConsent()); err != nil || len(options) > 0 {
		return options, err
	}
	ids, err := s.agents.Logins.All(ctx)
	var options []chooser.Option
	for _, id := range slices.DeleteFunc(ids, unconfinable) {
		options = append(options, chooser.Option{Login: id, InOrder: true, Consented: config.MaySpend.In(settings)})
	}
	return options, err
}

func rungs(order []string, consented bool) (options []chooser.Option, err error) {
	for _, entry := range order {
		rung, err := config.ParseRung(entry)
		if err != nil {
			return nil, err
		}
		if option := chooser.OptionOf(rung, consented); !unconfinable(option.Login) {
			options = append(options, option)
		}
	}
	return options, nil
}

func unconfinable(id login.ID) bool {
	_, can := id.Client().(client.Confiner)
	return !can
}
