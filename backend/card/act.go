package card

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"belay/backend/api/wire"
	"belay/backend/card/pipeline"
	"belay/backend/card/queue"
	"belay/backend/clock"
	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/plain"
	"belay/backend/secret"
	"belay/backend/store"
)

// lock makes people's actions on one card take turns.
func (s *Service) lock(id int64) (unlock func()) {
	found, _ := s.acting.LoadOrStore(id, new(sync.Mutex))
	lock, _ := found.(*sync.Mutex)
	lock.Lock()
	return lock.Unlock
}

func (c *card) accepts(action string) error {
	switch actions := c.actions(); {
	case slices.Contains(actions, action):
		return nil
	case len(actions) == 0:
		return fault.NewPublic(fault.Refused, "card %d is %s, which cannot be interrupted; `belay card wait %[1]d` returns when that is over", c.ID, c.Step)
	default:
		return fault.NewPublic(fault.Refused, "card %d is %s, so it takes no %s; it takes %s", c.ID, c.Status, action, strings.Join(actions, ", "))
	}
}

// Act carries out a person's action. It returns once whatever had to stop is gone.
func (s *Service) Act(ctx context.Context, id int64, action string, with wire.CardAction) (wire.Card, error) {
	comment := strings.TrimSpace(secret.Scrub(plain.Text(with.Comment), with.Env))
	chain, err := s.parseChain(ctx, with.Chain)
	switch {
	case err != nil:
		return wire.Card{}, err
	case action == "reassign" && len(chain) == 0:
		return wire.Card{}, fault.New(fault.Usage, "name the logins to reassign it to, such as codex,claude")
	case action == "changes" && comment == "":
		return wire.Card{}, fault.New(fault.Usage, "say what is to change, in a comment")
	}
	defer s.lock(id)()
	err = s.change(ctx, id, func(c *change) error {
		if err := c.accepts(action); err != nil {
			return err
		}
		if action != "pause" && action != "kill" {
			s.keepEnv(id, with.Env)
		}
		switch action {
		case "pause":
			s.interrupt(ctx, c, paused)
		case "kill":
			s.interrupt(ctx, c, killed)
		case "approve", "changes":
			c.review(event.Actor(ctx), action == "approve", comment)
		case "reassign":
			s.reassign(ctx, c, chain)
		case "retry":
			c.forgetVisit()
			c.State.V.Bounces = 0
			fallthrough
		default:
			s.Agents.Logins.ForgetChecks() // Somebody may just have signed in.
			c.enqueue()
		}
		if c.Status == queued && c.Spec.V.From != nil {
			c.Step = adopting
		}
		return nil
	})
	if err != nil {
		return wire.Card{}, err
	}
	return s.settled(ctx, id)
}

// Halt pauses the cards that run, and starts no more in this daemon's life. A landing is left to finish.
func (s *Service) Halt(ctx context.Context) error {
	var ids []int64
	s.halted.Store(true)
	err := s.Agents.DB.Write(ctx, func(tx *store.Tx) (err error) { // As a writer, it comes after a start that is being stored.
		ids, err = store.All[int64](ctx, tx, `SELECT id FROM cards WHERE step != ''`)
		return err
	})
	for _, id := range ids {
		if _, failure := s.Act(ctx, id, "pause", wire.CardAction{}); !fault.Expected(failure) {
			err = errors.Join(err, failure)
		}
	}
	return err
}

// interrupt stores where the card is to stop. Its next worker first ends whatever runs.
func (s *Service) interrupt(ctx context.Context, c *change, to status) {
	if c.State.V.Stop, c.State.V.StopBy = to, event.Actor(ctx); c.Step == resting {
		return
	}
	c.tell("stopping", "It was asked to stop.", event.Data{"to": to})
	c.tx.AfterCommit(func() {
		found, _ := s.workers.Load(c.ID)
		if dismiss, has := found.(context.CancelFunc); has {
			dismiss()
		}
	})
}

func (s *Service) settled(ctx context.Context, id int64) (wire.Card, error) {
	var c card
	err := s.await(ctx, func() (over bool, err error) {
		c, err = get(ctx, s.Agents.DB, id)
		return c.State.V.Stop == "" && c.Step != adopting, err
	})
	if err != nil {
		return wire.Card{}, err
	}
	return c.wire(), nil
}

func (c *change) review(reviewer string, approved bool, comment string) {
	st := &c.State.V
	c.Reviews = append(c.Reviews, wire.CardVerdict{At: clock.Now().UTC(), By: reviewer, Station: c.station().Name, Approved: approved, Comment: comment})
	if !approved {
		c.tell("changes-requested", "Changes were requested by "+reviewer+".", nil)
		c.Feedback, st.Bounces = "A reviewer asks for these changes:\n\n"+comment, 0
		c.Bundle = c.Bundle.WithInstruction(comment, func(scrubbed string) string { return scrubbed })
		c.moveTo(c.changesTo())
		return
	}
	if c.tell("approved", "It was approved by "+reviewer+".", nil); c.station().Kind == pipeline.Agent {
		st.Gate, st.Cleared = 0, st.Gate
		c.enqueue()
	} else {
		c.pass()
	}
}

// reassign replaces the chain of the station that builds, and of those that shared it. Work that waits for a review
// goes back there. A card that was at rest for another reason stays at its station.
func (s *Service) reassign(ctx context.Context, c *change, chain []pipeline.Link) {
	p, at := c.Spec.V.Pipeline, c.builder()
	old := p[at].Chain
	for i := range p {
		if p[i].Kind == pipeline.Agent && slices.Equal(p[i].Chain, old) {
			p[i].Chain = chain
		}
	}
	c.tell("reassigned", "It was reassigned to "+strings.Join(linkNames(chain), ", ")+".", nil)
	switch c.State.V.Bounces = 0; {
	case c.Status == backlog, c.Status == paused:
		c.forgetVisit()
	case c.Status == needsApproval && at < c.State.V.At:
		c.moveTo(at)
	case c.Step == resting || c.station().Kind == pipeline.Agent:
		s.interrupt(ctx, c, queued)
	}
}

func linkNames(chain []pipeline.Link) []string {
	names := make([]string, len(chain))
	for i, link := range chain {
		names[i] = strings.TrimSuffix(link.Login+"/"+link.Model, "/")
	}
	return names
}

// SetLeases replaces the leases of a card that holds none.
func (s *Service) SetLeases(ctx context.Context, id int64, globs []string) (row wire.Card, err error) {
	leases, err := queue.CleanLeases(globs)
	if err != nil {
		return row, err
	}
	err = s.change(ctx, id, func(c *change) error {
		if c.Step != resting {
			return fault.New(fault.Refused, "card %d holds its leases now; `belay card pause %[1]d` first", id)
		}
		c.Spec.V.Leases = leases
		c.tell("leased", "It leases "+strings.Join(leases, ", ")+".", nil)
		row = c.wire()
		return nil
	})
	return row, err
}
