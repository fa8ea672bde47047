package card

import (
	"context"
	"encoding/json"
	"log/slog"
	"strings"

	"belay/backend/api/wire"
	"belay/backend/card/pull"
	"belay/backend/config"
	"belay/backend/event"
	"belay/backend/files"
	"belay/backend/land"
	"belay/backend/login"
	"belay/backend/secret"
)

// landedDiff keeps, in a card's folder, what it changed, since its worktree goes once that has landed.
const landedDiff = "diff.json"

const resolve = "Edit each so that it keeps what both sides meant, and remove the markers. The trunk's side comes first. No git command is needed."

func (s *Service) plan(ctx context.Context, c card, place login.Place) (land.Landing, error) {
	return s.Land.Plan(ctx, land.Request{
		Checkout: place.Dir, Owner: c.owner(), Subject: c.Title, Test: c.givenTest(), Onto: c.Spec.V.Trunk, Env: place.Env,
	})
}

// beginLanding queues the landing in the transaction that stores the step, so it is queued once.
func (s *Service) beginLanding(ctx context.Context, c card, place login.Place) error {
	plan, err := s.plan(ctx, c, place)
	if err != nil {
		return err
	}
	if markers := c.State.V.Markers; len(markers) > 0 {
		source := plan.Work.V.Source
		if left, _ := checkout(place).Run(ctx, "grep", "-l", "-F", "-e", markers[0], "-e", markers[1], source, "--"); left != "" { // It fails if there is none.
			return s.advance(ctx, c, func(c *change) error {
				c.bounce(place, "Conflict markers are left in its files. "+resolve, strings.ReplaceAll(left, source+":", ""))
				return nil
			})
		}
	}
	diff, err := c.diff(ctx, place, false)
	if err != nil {
		return err
	}
	encoded, _ := json.Marshal(diff) // It holds only texts and numbers.
	if err := files.Replace(s.folder(c.ID, landedDiff), encoded); err != nil {
		return err
	}
	return s.advance(ctx, c, func(c *change) error {
		queued, err := s.Land.Enqueue(ctx, c.tx, plan)
		c.State.V.Landing = queued.ID
		c.begin(landing, "It is landing on %s.", queued.Trunk)
		return err
	})
}

func (s *Service) awaitLanding(ctx context.Context, c card) error {
	var l wire.Landing
	err := s.await(ctx, func() (over bool, err error) {
		l, err = land.Get(ctx, s.Agents.DB, c.State.V.Landing)
		return l.FinishedAt != nil, err
	})
	if err != nil {
		return err
	}
	place, _ := s.place(ctx, c) // Broken settings leave the default cap on bounces.
	reason := wire.Or(l.Reason, "")
	var moved bool
	var markers []string
	if (reason == land.Conflict || reason == land.TestsRed) && c.mayBounce(place) { // A headless client may not write to .git.
		if moved, markers, err = s.Land.CatchUp(ctx, l.ID, place.Env); err != nil {
			slog.WarnContext(ctx, "a card's worktree was not moved onto its trunk", "card", c.ID, "error", err)
		}
	}
	return s.advance(ctx, c, func(c *change) error {
		blocking := strings.Join(l.Blocking, "\n")
		switch c.State.V.Markers = markers; reason {
		case "":
			c.tell("landed", l.Detail, event.Data{"commit": l.Commit})
			fallthrough
		case land.NothingToLand:
			c.begin(tidying, "%s", l.Detail)
			return nil
		case land.Conflict:
			advice := "Commit the work, rebase it on " + l.Trunk + " and resolve the conflicts."
			if moved {
				advice = "The work is now on top of " + l.Trunk + ", with conflict markers in its files. " + resolve
			}
			c.bounce(place, l.Detail+" "+advice, blocking)
		case land.TestsRed, land.TestsTimeout:
			c.Test, c.TestTail, c.TestPassed = secret.Scrub(wire.Or(l.Test, ""), place.Env), wire.Or(l.TestTail, ""), false
			c.bounce(place, l.Detail+" The test ran on the work on top of "+l.Trunk+".", c.TestTail)
		default:
			c.stick(l.Detail + " " + blocking)
		}
		return s.Agents.Attention.Clear(ctx, c.tx, land.AttentionKey(c.owner())) // The card speaks for itself.
	})
}

// push commits what is pending as a landing would, and opens a pull request.
func (s *Service) push(ctx context.Context, c card, place login.Place) error {
	plan, err := s.plan(ctx, c, place)
	if err != nil {
		return err
	}
	work := plan.Work.V
	if work.Bounce != nil {
		return s.advance(ctx, c, func(c *change) error { c.begin(tidying, "%s", work.Bounce.Sentence); return nil })
	} else if _, err := checkout(place).Run(context.WithoutCancel(ctx), "reset", "--quiet", work.Source); err != nil {
		return err
	}
	p, err := papersOf(ctx, s.Agents.DB, c.ID)
	if err != nil {
		return err
	}
	address, err := pull.Open(ctx, pull.Request{
		Folder: checkout(place), Branch: work.Branch, Trunk: work.Trunk, Title: c.Title, Body: p.Task, Allowed: config.PRRemotes.In(place.Settings),
	})
	if err != nil {
		return err
	}
	return s.advance(ctx, c, func(c *change) error {
		c.State.V.PR = address
		c.rest(done, "Its pull request is %s", address)
		return nil
	})
}
