package card

import (
	"context"
	"errors"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"belay/backend/agent"
	"belay/backend/api/wire"
	"belay/backend/disk"
	"belay/backend/environ"
	"belay/backend/handoff"
	"belay/backend/headless"
	"belay/backend/land"
	"belay/backend/login"
	"belay/backend/loop"
	"belay/backend/store"
)

// Service owns the cards.
type Service struct {
	Agents   *agent.Service
	Runs     *headless.Service
	Handoffs *handoff.Service
	Land     *land.Service
	// Added, if set, adds to the transaction that makes a card in a repository.
	Added func(ctx context.Context, tx *store.Tx, repo string) error

	loop loop.Loop
	// unpark is set, and hopes counts up, when a login may have become usable.
	unpark  atomic.Bool
	hopes   atomic.Int64
	halted  atomic.Bool
	envs    sync.Map // of a card's id to its caller's environ.Env
	workers sync.Map // of a card's id to the context.CancelFunc of its worker
	acting  sync.Map // of a card's id to the *sync.Mutex that a person's action holds
}

// New makes the service. Cards advance only while Serve runs.
func New(agents *agent.Service, runs *headless.Service, handoffs *handoff.Service, landings *land.Service) *Service {
	return &Service{Agents: agents, Runs: runs, Handoffs: handoffs, Land: landings, loop: loop.New()}
}

// Reconsider asks the chooser again about each parked card.
func (s *Service) Reconsider() {
	s.hopes.Add(1)
	s.unpark.Store(true)
	s.loop.Poke()
}

// Serve starts the cards that may run, and gives each a worker, until ctx ends.
func (s *Service) Serve(ctx context.Context) {
	var serving sync.WaitGroup
	defer serving.Wait()
	follow := s.Agents.Events.Follower(ctx)
	serving.Go(func() {
		follow(func(e wire.Event) {
			switch e.Type {
			case "usage.reset", "usage.expired", "login.added", "setting.changed":
				s.Reconsider()
			case "agent.ended", "agent.lost":
				s.loop.Poke()
			}
		})
	})
	s.loop.Run(ctx, "cards", func(ctx context.Context) (time.Time, error) {
		wake, err := s.schedule(ctx)
		ids, failure := store.All[int64](ctx, s.Agents.DB, `SELECT id FROM cards WHERE step != ''`)
		for _, id := range ids {
			if _, has := s.workers.Load(id); !has {
				own, dismiss := context.WithCancel(ctx)
				s.workers.Store(id, dismiss)
				serving.Go(func() { s.work(own, id, dismiss) })
			}
		}
		return wake, errors.Join(err, failure)
	})
}

// work takes a card's steps until it rests. Ending ctx leaves the step stored, for the next worker.
func (s *Service) work(ctx context.Context, id int64, dismiss func()) {
	defer s.loop.Poke()
	defer s.workers.Delete(id)
	loop.New().Run(ctx, "card", func(ctx context.Context) (time.Time, error) {
		for {
			c, found, err := store.One[card](ctx, s.Agents.DB, `SELECT * FROM cards WHERE id = ? AND step != ''`, id)
			if err == nil && !found {
				dismiss()
			}
			if !found {
				return time.Time{}, err
			} else if err := s.takeStep(ctx, c); err != nil && !errors.Is(err, errOvertaken) {
				return time.Time{}, err
			}
		}
	})
}

// takeStep makes a step that fails with nothing left running wait for a person. Any other is tried again.
func (s *Service) takeStep(ctx context.Context, c card) error {
	switch c.Step {
	case working:
		return s.runLeg(ctx, c)
	case landing:
		return s.awaitLanding(ctx, c)
	case tidying:
		return s.tidy(ctx, c)
	}
	if job := c.State.V.Job; job != "" && (c.Step == preparing || c.Step == proving) {
		if err := job.End(); err != nil { // An earlier worker's.
			return err
		}
	}
	if c.State.V.Stop != "" {
		return s.advance(ctx, c, func(c *change) error { c.Step = resting; return nil })
	}
	if s.diskIsFull() {
		return disk.ErrFull
	}
	place, err := s.place(ctx, c)
	if err == nil {
		err = map[step]func(context.Context, card, login.Place) error{
			adopting: s.adopt, entering: s.enter, preparing: s.prepare, proving: s.test, pushing: s.push,
		}[c.Step](ctx, c, place)
	}
	if err == nil || ctx.Err() != nil || errors.Is(err, errOvertaken) || s.diskIsFull() {
		return err
	}
	return s.advance(ctx, c, func(c *change) error { c.stick(err.Error()); return nil })
}

// diskIsFull is a reason to wait, since every login of the chain would fail in turn.
func (s *Service) diskIsFull() bool { return disk.IsFull(string(s.Agents.Home)) }

// env is the caller's, if it is still known, and otherwise the login shell's.
func (s *Service) env(ctx context.Context, c card) (environ.Env, error) {
	kept, _ := s.envs.Load(c.ID)
	if env, known := kept.(environ.Env); known {
		return env, nil
	}
	return s.Agents.Shell.Env(ctx)
}

// place has the main checkout's settings, so that a card's work cannot choose its own.
func (s *Service) place(ctx context.Context, c card) (login.Place, error) {
	env, err := s.env(ctx, c)
	if err != nil {
		return login.Place{}, err
	}
	place, err := s.Agents.Logins.PlaceOf(c.Repo, env)
	if place.Env = env; c.State.V.Worktree != "" {
		place.Dir = c.State.V.Worktree
	}
	return place, err
}

func (s *Service) keepEnv(id int64, env environ.Env) {
	if len(env) > 0 {
		s.envs.Store(id, env)
	}
}

// folder holds a card's runs, each under its leg's number.
func (s *Service) folder(id int64, names ...string) string {
	return s.Agents.Home.File(append([]string{"cards", strconv.FormatInt(id, 10)}, names...)...)
}

// await returns once a condition holds, and tests it after each event.
func (s *Service) await(ctx context.Context, holds func() (bool, error)) error {
	for {
		grown := s.Agents.Events.Grown()
		if held, err := holds(); held || err != nil {
			return err
		}
		select {
		case <-grown:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
