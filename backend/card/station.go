package card

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"strings"

	"belay/backend/card/pipeline"
	"belay/backend/config"
	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/land"
	"belay/backend/login"
	"belay/backend/plain"
	"belay/backend/proc"
	"belay/backend/secret"
)

// enter decides what the card's station needs next.
func (s *Service) enter(ctx context.Context, c card, place login.Place) error {
	kind, st := c.station().Kind, c.State.V
	switch {
	case kind == pipeline.Human:
		return s.advance(ctx, c, func(c *change) error {
			c.rest(needsApproval, "It waits for your review; `belay card diff %d` shows its work, and `belay card approve %[1]d` passes it.", c.ID)
			return nil
		})
	case st.Worktree != "" && git.Root(st.Worktree) != st.Worktree:
		return fault.New(fault.Failed, "its worktree %s has gone; put it back, or remove the card", st.Worktree)
	case kind == pipeline.Agent:
		return s.beginLeg(ctx, c, place)
	case !st.Prepared:
		return s.beginJob(ctx, c, preparing, "It prepares its worktree.")
	case kind == pipeline.Test:
		return s.beginJob(ctx, c, proving, "It runs its test.")
	case c.Spec.V.PR:
		return s.beginJob(ctx, c, pushing, "It opens a pull request.")
	}
	return s.beginLanding(ctx, c, place)
}

func (s *Service) beginJob(ctx context.Context, c card, next step, detail string) error {
	return s.advance(ctx, c, func(c *change) error {
		c.State.V.Job = proc.Job(rand.Text()[:12])
		c.begin(next, "%s", detail)
		return nil
	})
}

// givenTest is the command that the station or the card names, if either does.
func (c *card) givenTest() string { return cmp.Or(c.station().Command, c.Spec.V.Test) }

func (s *Service) test(ctx context.Context, c card, place login.Place) error {
	command, detect, err := land.TestOf(s.Agents.Logins.Config, place.Settings, c.Repo, c.givenTest())
	if detect {
		command = land.DetectTest(place.Dir)
	}
	var verdict land.Verdict
	if err == nil && command != "" {
		verdict, err = land.Test{Command: command, Dir: place.Dir, Env: place.Env, Limit: land.TimeLimit(place.Settings), Job: c.State.V.Job}.Run(ctx)
	}
	if err != nil {
		return err
	}
	shown := secret.Scrub(command, place.Env)
	return s.advance(ctx, c, func(c *change) error {
		switch c.Test, c.TestTail, c.TestPassed = shown, verdict.Tail, verdict.Passed; {
		case command == "":
			c.tell("untested", "There is no test command; set land.test, or run `belay trust` in the repository.", nil)
			c.pass()
		case verdict.Passed:
			c.tell("tested", "`"+shown+"` passed.", nil)
			c.pass()
		case verdict.TimedOut:
			c.bounce(place, fmt.Sprintf("`%s` ran past its limit of %s.", shown, plain.Span(land.TimeLimit(place.Settings))), verdict.Tail)
		default:
			c.bounce(place, fmt.Sprintf("`%s` failed with code %d.", shown, verdict.ExitCode), verdict.Tail)
		}
		return nil
	})
}

func (c *card) mayBounce(place login.Place) bool {
	return c.Spec.V.Pipeline.BounceTo(c.State.V.At) >= 0 && c.State.V.Bounces < int(config.CardBounces.In(place.Settings))
}

// bounce returns the card to the station that builds, which is told why and given the evidence.
func (c *change) bounce(place login.Place, why, evidence string) {
	to, st := c.Spec.V.Pipeline.BounceTo(c.State.V.At), &c.State.V
	switch {
	case to < 0:
		c.fail(why + " No station before it could mend that")
	case !c.mayBounce(place):
		c.fail(fmt.Sprintf("%s It has been sent back as often as %s allows", why, config.CardBounces.Name))
	default:
		st.Bounces++
		c.tell("bounced", why, event.Data{"bounces": st.Bounces})
		if c.Feedback = why; evidence != "" {
			c.Feedback += "\n\n    " + strings.ReplaceAll(evidence, "\n", "\n    ")
		}
		c.moveTo(to)
	}
}

func (c *change) fail(why string) {
	c.rest(failed, "%s. Its work is kept; `belay card retry %d` tries again.", sentence(why), c.ID)
}

// stick makes the card wait for a person to remove an obstacle.
func (c *change) stick(why string) {
	c.rest(waitingHuman, "%s. Then `belay card resume %d` carries on.", sentence(why), c.ID)
}

// sentence leaves room for the next step after a cause.
func sentence(cause string) string { return strings.TrimRight(plain.Line(cause, 800), ". ") }
