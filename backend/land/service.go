package land

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"belay/backend/agent"
	"belay/backend/api/wire"
	"belay/backend/environ"
	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/loop"
	"belay/backend/mail"
	"belay/backend/store"
)

// Service runs the queues.
type Service struct {
	agents *agent.Service
	mail   *mail.Service
	loop   loop.Loop
	envs   sync.Map // of Landing.Work.Mark to its caller's environ.Env
}

// New makes the service. Landings advance only while Serve runs.
func New(agents *agent.Service, mailbox *mail.Service) *Service {
	return &Service{agents: agents, mail: mailbox, loop: loop.New()}
}

// Ask queues an agent's work, or joins its landing that is under way.
func (s *Service) Ask(ctx context.Context, name string, request wire.LandRequest) (row wire.Landing, err error) {
	a, err := s.agents.Get(ctx, name)
	if err != nil {
		return row, err
	}
	if caller := event.ActingAgent(ctx); caller != "" {
		if caller != a.Name {
			return row, fault.New(fault.Refused, "an agent may land only itself")
		} else if request.Test != "" || request.Onto != "" {
			return row, fault.New(fault.Refused, "only the owner may give --test or --onto; land without them")
		}
		request.Env = nil // A variable could set land.test.
	}
	owner := event.AgentActor(a.Name)
	l, found, err := underWay(ctx, s.agents.DB, git.Root(a.Dir))
	same := strings.EqualFold(l.Owner, owner) && (request.Test == "" || request.Test == l.Work.V.Test) && (request.Onto == "" || request.Onto == l.Work.V.Trunk)
	if err != nil || found && same {
		return l.wire(), err
	}
	l, err = s.Plan(ctx, Request{Checkout: a.Dir, Owner: owner, Subject: a.Task, Test: request.Test, Onto: request.Onto, Env: request.Env})
	if err != nil {
		return row, err
	}
	return row, s.agents.DB.Write(ctx, func(tx *store.Tx) (err error) {
		row, err = s.Enqueue(ctx, tx, l)
		return err
	})
}

// Enqueue stores a plan in the caller's transaction. The event land.landed or land.bounced tells the outcome, and
// has "id" and "owner" in its data. With nothing to land, that event is in this transaction.
func (s *Service) Enqueue(ctx context.Context, tx *store.Tx, l Landing) (wire.Landing, error) {
	if other, found, err := underWay(ctx, tx, l.Checkout); err != nil {
		return wire.Landing{}, err
	} else if found {
		return wire.Landing{}, fault.New(fault.Refused, "%s is already landing; `belay landings` shows how far it is", other.name())
	}
	l.AskedAt = store.Now()
	l.ID = tx.Save(ctx, `INSERT INTO landings (owner, asked_by, repo, git_dir, checkout, step, work, asked_at)
		VALUES (:owner, :asked_by, :repo, :git_dir, :checkout, :step, :work, :asked_at)`, l)
	if l.Work.V.Bounce != nil {
		err := s.finish(ctx, tx, &l)
		return l.wire(), err
	}
	s.log(ctx, tx, l)
	if len(l.env) > 0 {
		s.envs.Store(l.Work.V.Mark, l.env)
	}
	tx.AfterCommit(s.loop.Poke)
	return l.wire(), s.agents.Attention.Clear(ctx, tx, AttentionKey(l.Owner))
}

// Serve gives each repository that has landings a loop of its own, until ctx ends.
func (s *Service) Serve(ctx context.Context) {
	var running sync.WaitGroup
	defer running.Wait()
	queues := map[string]loop.Loop{}
	s.loop.Run(ctx, "landings", func(ctx context.Context) (time.Time, error) {
		waiting, err := store.All[string](ctx, s.agents.DB, `SELECT DISTINCT git_dir FROM landings WHERE finished_at IS NULL`)
		for _, gitDir := range waiting {
			if queue, exists := queues[gitDir]; exists {
				queue.Poke()
				continue
			}
			queue := loop.New()
			queues[gitDir] = queue
			running.Go(func() {
				queue.Run(ctx, "land", func(ctx context.Context) (time.Time, error) { return time.Time{}, s.drain(ctx, gitDir) })
			})
		}
		return time.Time{}, err
	})
}

func (s *Service) drain(ctx context.Context, gitDir string) error {
	for {
		l, found, err := store.One[Landing](ctx, s.agents.DB, `SELECT * FROM landings WHERE git_dir = ? AND finished_at IS NULL ORDER BY id LIMIT 1`, gitDir)
		if !found {
			return err
		}
		kept, _ := s.envs.Load(l.Work.V.Mark)
		l.env, _ = kept.(environ.Env)
		if err := s.run(ctx, l); err != nil {
			return err
		}
		s.envs.Delete(l.Work.V.Mark)
	}
}

func (s *Service) envOf(ctx context.Context, l Landing) (environ.Env, error) {
	if len(l.env) > 0 {
		return l.env, nil
	}
	if a, err := s.agents.Get(ctx, l.agent()); err == nil && a.Live() {
		if info, err := s.agents.Holder(a).Info(ctx); err == nil {
			return info.Env, nil
		}
	}
	env, err := s.agents.Shell.Env(ctx)
	return env, errors.Join(err, ctx.Err())
}
