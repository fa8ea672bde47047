package card

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"belay/backend/agent"
	"belay/backend/api/wire"
	"belay/backend/client"
	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/handoff"
	"belay/backend/handoff/bundle"
	"belay/backend/login"
	"belay/backend/worktree"
)

// inherit fills in a new card from the terminal whose task it carries on.
func (s *Service) inherit(ctx context.Context, c *change, request *wire.NewCard) error {
	a, err := s.Agents.Get(ctx, request.From)
	if err != nil {
		return err
	}
	tree, _, err := worktree.At(ctx, s.Agents.DB, git.Root(a.Dir))
	if id, isCards := strings.CutPrefix(tree.Owner, "card:"); isCards || err != nil {
		return cmp.Or(err, fault.New(fault.Refused, "%s works on card %s; run `belay end %[1]s`, then `belay card resume %[2]s`", a.Name, id))
	}
	if a.Login != "" {
		if c.Bundle, err = s.Handoffs.Collect(ctx, a, "The user sent this task to the background."); err != nil {
			return fmt.Errorf("read the conversation of %s: %w", a.Name, err)
		}
		if c.Spec.V.Level = cmp.Or(a.Progress.Level, client.LevelAsk); len(request.Chain) == 0 {
			request.Chain = []string{string(a.Login)}
		}
	}
	c.Spec.V.From = &origin{Agent: a.Name, ID: a.ID, Checkout: git.Root(a.Dir), Actor: event.Actor(ctx)}
	request.Repo, request.Task, request.Trunk = a.Dir, cmp.Or(request.Task, c.Bundle.Task), cmp.Or(request.Trunk, tree.Base)
	return nil
}

// adopt ends the terminal, and then takes its worktree. A checkout that is not the terminal's alone is copied instead.
func (s *Service) adopt(ctx context.Context, c card, place login.Place) error {
	from := c.Spec.V.From
	ctx = event.WithActor(ctx, from.Actor)
	if a, err := s.Agents.Get(ctx, from.Agent); err == nil && a.ID == from.ID {
		if _, err := s.Agents.End(ctx, a.Name); err != nil {
			return err
		}
	}
	place.Dir = from.Checkout
	tree, found, err := worktree.At(ctx, s.Agents.DB, from.Checkout)
	whole := found && strings.EqualFold(tree.Owner, event.AgentActor(from.Agent)) && s.inUse(ctx, tree) == nil
	if err == nil && !whole { // A copy that a crash cut short may lack the edits, so a new one is made.
		tree, err = s.Agents.Worktrees.Make(ctx, worktree.Request{Place: place, Name: "card-" + c.key(), Owner: c.owner(), WithChanges: true})
	}
	if err != nil {
		return fmt.Errorf("take over the work of %s: %w", from.Agent, err)
	}
	state := handoff.GitState(ctx, login.Place{Dir: tree.Path, Env: place.Env})
	return s.advance(ctx, c, func(c *change) error {
		worktree.Give(ctx, c.tx, tree, c.owner())
		c.moveInto(tree)
		c.Spec.V.From, c.State.V.Prepared, c.Bundle = nil, whole, c.Bundle.WithMoment(state, "", handoff.Scrubber(place))
		if c.rest(backlog, "It has the work of %s; `belay card run %d` queues it.", from.Agent, c.ID); !c.State.V.QueuedAt.IsZero() {
			c.enqueue()
		}
		c.tell("adopted", "It took over from "+from.Agent+".", nil)
		return nil
	})
}

// Take pauses a card, and starts an agent in its worktree: in its last conversation, or else with its bundle.
func (s *Service) Take(ctx context.Context, id int64, ask wire.Continuation) (a agent.Agent, err error) {
	defer s.lock(id)()
	c, err := get(ctx, s.Agents.DB, id)
	if err == nil {
		err = c.accepts("take")
	}
	if err != nil {
		return a, err
	}
	if ask.To = cmp.Or(ask.To, c.State.V.Login); ask.To == "" && c.builder() >= 0 {
		ask.To = c.Spec.V.Pipeline[c.builder()].Chain[0].Login
	}
	to, err := s.Agents.Logins.Find(ctx, ask.To)
	if err != nil {
		return a, fault.New(fault.Usage, "%w; name a login that has a terminal with --to", err)
	}
	place, err := s.Agents.PlaceOfCaller(ctx, wire.Caller{Dir: c.State.V.Worktree, Env: ask.Env})
	if err != nil {
		return a, err
	}
	opened, err := s.Agents.Logins.Open(ctx, to, place)
	if err = cmp.Or(err, s.Agents.CheckVacant(ctx, worktree.Tree{Path: c.State.V.Worktree})); err != nil {
		return a, err
	}
	err = s.change(ctx, id, func(c *change) error {
		err := c.accepts("take")
		if err == nil {
			s.interrupt(ctx, c, paused)
		}
		return err
	})
	if err == nil {
		_, err = s.settled(ctx, id)
	}
	if err != nil {
		return a, err
	}
	origin, err := s.opening(ctx, c, opened, place, ask.Prompt)
	if err != nil {
		return a, err
	}
	_ = s.Agents.Logins.ExtendTrust(ctx, place, c.Repo, place.Dir) // Otherwise the client asks the person, who is there.
	a, err = s.Agents.StartFrom(ctx, wire.NewAgent{
		Name: ask.Name, Login: string(to), Dir: place.Dir, Args: ask.Args, Env: ask.Env, Cols: ask.Cols, Rows: ask.Rows,
		AwaitViewer: ask.AwaitViewer, Worktree: new(false),
	}, origin)
	if err != nil {
		return a, err
	}
	return a, s.change(ctx, id, func(c *change) error {
		if c.forgetVisit(); c.Status == paused {
			c.State.V.Detail = fmt.Sprintf("%s has it in a terminal; `belay card resume %d` carries on once that has ended.", a.Name, id)
		}
		c.tell("taken", a.Name+" has it in a terminal.", event.Data{"agent": a.Name})
		return nil
	})
}

func (s *Service) opening(ctx context.Context, c card, to login.Opened, place login.Place, prompt string) (origin agent.Origin, err error) {
	p, err := papersOf(ctx, s.Agents.DB, c.ID)
	legs, failure := legsOf(ctx, s.Agents.DB, c.ID)
	if err = cmp.Or(err, failure); err != nil {
		return origin, err
	}
	contents := p.Bundle.WithInstruction(prompt, handoff.Scrubber(place)).WithHarness(nil)
	contents.From, contents.Reason = cmp.Or(contents.From, "Belay"), "The user has taken this task from the background into a terminal."
	from, arrival, resume := to.ID, bundle.Fresh, client.ConversationSeen{}
	if len(legs) > 0 {
		last := legs[len(legs)-1]
		resumer, can := to.Client.(client.Resumer)
		if from = last.Login; can && from.ClientName() == to.ID.ClientName() && last.Run.V.Conversation.ID != "" {
			if carried, err := resumer.Carry(last.Run.V.Conversation, to.Login); err == nil {
				arrival, resume = bundle.Kept, carried
			}
		}
	}
	origin = s.Handoffs.Origin(ctx, contents, from, to.ID, bundleFile, arrival)
	if origin.Resume = resume; arrival == bundle.Kept && prompt != "" {
		origin.Prompt += "\n\n" + prompt
	}
	return origin, handoff.WriteUnseen(place.Dir, bundleFile, s.Handoffs.BundleText(ctx, contents, "", place.Dir))
}
