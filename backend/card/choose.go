package card

import (
	"context"
	"slices"
	"strings"
	"time"

	"belay/backend/api/wire"
	"belay/backend/card/pipeline"
	"belay/backend/clock"
	"belay/backend/config"
	"belay/backend/fault"
	"belay/backend/handoff"
	"belay/backend/handoff/chooser"
	"belay/backend/harness"
	"belay/backend/headless"
	"belay/backend/login"
	"belay/backend/plain"
)

const (
	// A chain that met an overload or a network error is gone through this many times more.
	maxRetries = 3
	// maxLegs bounds one visit to a station, whatever ends its legs.
	maxLegs = 50
)

// checkChain gives each login its one spelling, and refuses a link that could never run.
func (s *Service) checkChain(ctx context.Context, chain []pipeline.Link) error {
	for i, link := range chain {
		id, found, err := s.Runs.Find(ctx, link.Login)
		if err != nil {
			return err
		} else if err := headless.CheckMode(found, link.Mode); err != nil {
			return err
		}
		chain[i].Login = string(id)
	}
	return nil
}

// parseChain reads entries that are each a login, a comma list of them, or a JSON array.
func (s *Service) parseChain(ctx context.Context, entries []string) (chain []pipeline.Link, err error) {
	for _, entry := range entries {
		links, err := pipeline.ParseChain(entry)
		if err != nil {
			return nil, err
		}
		chain = append(chain, links...)
	}
	if len(chain) > maxLegs {
		return nil, fault.New(fault.Usage, "a chain of %d entries is too long; name a few logins", len(chain))
	}
	return chain, s.checkChain(ctx, chain)
}

// choose returns the place in the chain, from 1, of the link to use, or 0. Checking a login starts its client, so no
// more are checked than must be.
func (s *Service) choose(ctx context.Context, c card, place login.Place) (int, chooser.Choice, error) {
	chain := c.station().Chain
	options, checked := make([]chooser.Option, len(chain)), make([]bool, len(chain))
	for i, link := range chain {
		quota, err := s.Agents.Usage.Of(ctx, login.ID(link.Login), clock.Now())
		if err != nil {
			return 0, chooser.Choice{}, err
		}
		options[i] = chooser.Option{
			Login: login.ID(link.Login), Model: link.Model, Below: float64(link.Below), WalledOnly: link.WalledOnly, InOrder: true, Consented: true,
			Reserve: float64(max(config.CardReserve.In(place.Settings), config.Reserve.Of(link.Login, place.Settings))), Quota: quota,
		}
		if slices.Contains(c.State.V.Spent, i+1) {
			options[i].Problem = options[i].Title() + " has had its try"
		}
	}
	for {
		choice := chooser.Choose(options, chooser.Situation{Occasion: chooser.Asked, Now: clock.Now()})
		i := slices.IndexFunc(choice.Verdicts, func(v chooser.Verdict) bool { return v.Chosen })
		if i < 0 || checked[i] {
			return i + 1, choice, ctx.Err()
		}
		options[i].Readiness, checked[i] = s.Runs.Check(ctx, options[i].Login, place, login.Recent), true
		if options[i].Problem == "" && c.State.V.Prepared { // Until then, no leg follows the choice.
			options[i].Harness = s.readyHarness(ctx, c, options[i].Login, place)
		}
	}
}

// readyHarness treats a leg on the same login as a first one: it is no hand-off, so it is never refused.
func (s *Service) readyHarness(ctx context.Context, c card, to login.ID, place login.Place) *wire.HarnessReport {
	move := harness.HandOff{To: to, Place: place, Card: c.ID}
	if from := login.ID(c.State.V.Login); from != to {
		move.From = from
	}
	return s.Handoffs.Harness.Prepare(ctx, move)
}

// doWithout is for a card that no login of its chain can take now.
func (c *change) doWithout(choice chooser.Choice) {
	var reasons []string
	for _, v := range choice.Verdicts {
		reasons = append(reasons, v.Reason)
	}
	why, st := strings.Join(slices.Compact(reasons), "; "), &c.State.V
	refused, blocked := choice.Blocked(login.ID(st.Login))
	switch soon := clock.Now().Add(time.Minute << st.Retries); {
	case st.Transient && st.Retries < maxRetries:
		st.Spent, st.Transient = nil, false
		st.Retries++
		c.park(soon, st.LastFailure)
	case blocked:
		st.Harness = refused.Harness
		c.stick(plain.Line(why, 600) + ". " + handoff.Unblock)
	case !choice.RetryAt.IsZero():
		c.park(choice.RetryAt, why)
	case len(st.Spent) > 0:
		c.fail(st.LastFailure + ". No login is left: " + why)
	default:
		c.stick("No login of its chain can work: " + why)
	}
}

func (c *change) park(until time.Time, why string) {
	before := c.State.V
	c.rest(queued, "It is parked until %s: %s.", plain.Moment(until, clock.Now()), sentence(why))
	if c.State.V.wait = (wait{Waits: forQuota, WakesAt: until, ParkedAt: clock.Now()}); !until.Equal(before.WakesAt) {
		c.tell("parked", c.State.V.Detail, nil)
	}
}
