package handoff

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"belay/backend/agent"
	"belay/backend/api/wire"
	"belay/backend/attention"
	"belay/backend/clock"
	"belay/backend/event"
	"belay/backend/harness"
	"belay/backend/loop"
	"belay/backend/mail"
	"belay/backend/store"
)

// Service makes the hand-offs.
type Service struct {
	// Harness readies each login that work moves to, for cards too.
	Harness *harness.Service

	agents *agent.Service
	mail   *mail.Service
	loop   loop.Loop

	// turn is held while an agent is moved, so that agents move one at a time.
	turn  sync.Mutex
	todos map[string]todoCount // by agent name, under turn
	// stuck holds, by agent id, its stall. That is forgotten when a login may have become usable.
	stuck sync.Map
}

// New makes the service. Hand-offs advance only while Serve runs.
func New(agents *agent.Service, mailbox *mail.Service, carrier *harness.Service) *Service {
	return &Service{Harness: carrier, agents: agents, mail: mailbox, loop: loop.New(), todos: map[string]todoCount{}}
}

// Reconsider looks again for a successor of each agent that is waiting, since a login may have become usable.
func (s *Service) Reconsider() {
	s.stuck.Clear()
	s.loop.Poke()
}

// Serve acts on walls and advances hand-offs, until ctx ends.
func (s *Service) Serve(ctx context.Context) {
	follow := s.agents.Events.Follower(ctx)
	var follower sync.WaitGroup
	defer follower.Wait()
	follower.Go(func() { follow(s.notice) })
	s.loop.Run(ctx, "hand-off", s.step)
}

func (s *Service) notice(e wire.Event) {
	switch topic, _, _ := strings.Cut(e.Type, "."); {
	case slices.Contains([]string{"usage.reset", "usage.expired", "agent.reordered", "login.added", "login.trusted"}, e.Type):
		s.Reconsider()
	case topic == "harness" && e.Actor != event.Belay: // Its own decisions would wake it without end.
		s.Reconsider()
	case e.Type == "agent.removed":
		dir, _ := e.Data["dir"].(string)
		removeBundle(dir, wire.Or(e.Agent, ""))
	case slices.Contains([]string{"agent", "leg", "handoff", "reset", "usage", "mail"}, topic):
		s.loop.Poke()
	}
}

func (s *Service) step(ctx context.Context) (next time.Time, err error) {
	next, err = s.advanceResets(ctx)
	agents, failure := s.agents.Live(ctx)
	err = errors.Join(err, failure)
	for _, a := range agents {
		if a.Login != "" {
			due, failure := s.reconcile(ctx, a.Name)
			if failure != nil {
				err = errors.Join(err, fmt.Errorf("%s: %w", a.Name, failure))
			}
			next = loop.Earliest(next, due)
		}
	}
	return next, errors.Join(err, s.closeOrphans(ctx))
}

// reconcile takes one agent one step on. The step's own event brings the next.
func (s *Service) reconcile(ctx context.Context, name string) (next time.Time, err error) {
	s.turn.Lock()
	defer s.turn.Unlock()
	a, err := s.agents.Get(ctx, name)
	if err != nil || !a.Live() {
		return next, err
	}
	h, err := latest(ctx, s.agents.DB, name)
	if err != nil {
		return next, err
	}
	switch h.Step {
	case pending:
		return s.beginAsked(ctx, a, h)
	case ending:
		return next, s.tellIfStuck(ctx, h, s.endLeg(ctx, a, h))
	case starting:
		if h.Request.V.Blocked != "" {
			return next, s.tellIfStuck(ctx, h, s.stopBlocked(ctx, a, h))
		}
		return next, s.tellIfStuck(ctx, h, s.startLeg(ctx, a, h))
	case confirming:
		return s.confirm(ctx, a, h)
	case failed:
		if p := a.Progress; p.Turns > 0 && p.Exit == nil && h.FromLeg == a.Leg-1 && h.Request.V.Launched && !h.Request.V.Retry { // The person answered the dialog.
			return next, s.succeed(ctx, a, h, false)
		}
	case done, cancelled:
	}
	if _, stopped := stopOf(a, h); stopped {
		return s.watchStopped(ctx, a, h)
	}
	if resets, err := openResets(ctx, s.agents.DB, name); len(resets) > 0 || err != nil {
		return next, err
	}
	return s.watchRunning(ctx, a, h)
}

// tellIfStuck passes on a step's error. The step is tried again, and the owner is told once that has gone on for long.
func (s *Service) tellIfStuck(ctx context.Context, h handoff, err error) error {
	if err == nil || clock.Within(h.StepAt.Time, 30*time.Second) {
		return err
	}
	return errors.Join(err, s.write(ctx, func(tx *store.Tx) error {
		s.agents.Attention.Raise(ctx, tx, attention.Item{
			Key: failureKey(h.Agent), Kind: failedKind, Agent: h.Agent, Title: "The hand-off of " + h.Agent + " is stuck",
			Detail: err.Error() + ". Belay keeps trying.",
		})
		return nil
	}))
}

// closeOrphans finishes the hand-offs of agents that ended meanwhile.
func (s *Service) closeOrphans(ctx context.Context) error {
	orphans, err := store.All[handoff](ctx, s.agents.DB, `SELECT * FROM handoffs WHERE step NOT IN ('done', 'failed', 'cancelled')`)
	for _, h := range orphans {
		a, getErr := s.agents.Get(ctx, h.Agent)
		if getErr != nil || a.Live() {
			continue
		}
		end := failed
		h.Request.V.Launched = false // Whatever leg comes next is not this hand-off's.
		if h.Error = "the agent ended first"; h.Step == pending {
			end = cancelled
		}
		err = errors.Join(err, s.write(ctx, func(tx *store.Tx) error {
			if blocked := h.Request.V.Blocked; blocked != "" && h.Step == starting {
				h.Error = blocked
				s.agents.SetRefusal(ctx, tx, a, h.Request.V.Harness)
				s.agents.Attention.Raise(ctx, tx, h.blockedItem())
			}
			s.move(ctx, tx, &h, end, "The hand-off stopped: "+h.Error)
			return nil
		}))
	}
	return err
}

func (s *Service) write(ctx context.Context, change func(*store.Tx) error) error {
	return s.agents.DB.Write(ctx, change)
}
