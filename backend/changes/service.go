// Package changes knows what each agent has changed in its repository, and where two agents overlap.
package changes

import (
	"context"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"belay/backend/agent"
	"belay/backend/api/wire"
	"belay/backend/clock"
	"belay/backend/environ"
	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/loop"
	"belay/backend/worktree"
)

// Service keeps every agent's footprint true. It runs git only after a sign of change.
type Service struct {
	agents  *agent.Service
	scratch string
	loop    loop.Loop
	stepped time.Time
	// worked and landed hold the names of agents, until the next step.
	worked, landed sync.Map

	checkouts map[string]*checkout // by root
	meetings  map[[2]*checkout]meeting
	looks     int
}

// New makes the service.
func New(agents *agent.Service) *Service {
	return &Service{agents: agents, scratch: agents.Home.Scratch(), loop: loop.New()}
}

// Worked says that an agent may have changed files. It never blocks.
func (s *Service) Worked(name string) {
	s.worked.Store(name, true)
	s.loop.Poke()
}

// Serve follows the agents until ctx ends.
func (s *Service) Serve(ctx context.Context) {
	var following sync.WaitGroup
	defer following.Wait()
	follow := s.agents.Events.Follower(ctx)
	following.Go(func() {
		follow(func(e wire.Event) {
			switch name := wire.Or(e.Agent, ""); {
			case strings.HasPrefix(e.Type, "land."):
				s.landed.Store(name, true)
				s.loop.Poke()
			case e.Type == "agent.state" && e.Data["state"] != string(agent.Idle):
			case strings.HasPrefix(e.Type, "agent.") && e.Type != "agent.updated", strings.HasPrefix(e.Type, "worktree."):
				s.Worked(name)
			}
		})
	})
	s.loop.Run(ctx, "changes", s.step)
}

func (s *Service) step(ctx context.Context) (next time.Time, err error) {
	worked, landed := drain(&s.worked), drain(&s.landed)
	agents, err := s.agents.All(ctx)
	if err != nil {
		return next, err
	} else if err := s.gather(ctx, agents); err != nil {
		return next, err
	} else if err := os.MkdirAll(s.scratch, 0o700); err != nil {
		return next, err
	}
	s.followClock()
	moved := map[string]bool{}
	for _, c := range s.checkouts {
		moved[c.repo] = moved[c.repo] || c.has(landed)
	}
	for _, c := range s.checkouts {
		if c.has(worked) || moved[c.repo] || landed[""] { // A landing that names no agent may be anywhere.
			c.lookSoon(c.rested)
		} else if c.filesChanged.Load() {
			c.lookSoon(c.calm)
		}
	}
	for _, c := range s.checkouts {
		c.yieldToStarts()
		if !c.due.IsZero() && !c.due.After(clock.Now()) {
			s.look(ctx, c)
		}
		next = loop.Earliest(next, c.due)
	}
	s.followClock()
	return next, s.publish(ctx, agents)
}

// followClock ends the rests that were planned before the clock was set back.
func (s *Service) followClock() {
	now := clock.Now()
	for _, c := range s.checkouts {
		if now.Before(s.stepped) {
			c.due, c.rested, c.calm = now, now, now
		}
	}
	s.stepped = now
}

func drain(names *sync.Map) map[string]bool {
	drained := map[string]bool{}
	for key := range names.Range {
		name, _ := key.(string)
		names.Delete(key)
		drained[name] = true
	}
	return drained
}

func (c *checkout) has(names map[string]bool) bool {
	return slices.ContainsFunc(c.agents, func(a agent.Agent) bool { return names[a.Name] })
}

// gather sorts the agents into checkouts. One that has ended counts only in a worktree, where its work waits to land.
func (s *Service) gather(ctx context.Context, agents []agent.Agent) error {
	places, members := map[string]place{}, map[string][]agent.Agent{}
	for _, a := range agents {
		p, err := s.placeOf(ctx, a)
		if err != nil {
			return err
		} else if p.root == "" || !a.Live() && p.tree.ID == 0 {
			continue
		}
		if members[p.root] = append(members[p.root], a); len(members[p.root]) == 1 {
			places[p.root] = p
		}
	}
	checkouts := map[string]*checkout{}
	for root, p := range places {
		c := s.checkouts[root]
		if c == nil {
			c = &checkout{due: clock.Now()}
			c.stirred = func() {
				if !c.filesChanged.Swap(true) {
					s.loop.Poke()
				}
			}
		} else if !c.since.Equal(p.since) {
			c.lookSoon(c.rested)
		}
		if c.place, c.agents, checkouts[root] = p, members[root], c; len(c.live()) == 0 {
			c.unwatch()
		}
	}
	for root, c := range s.checkouts {
		if checkouts[root] == nil {
			c.unwatch()
			c.seen.discard()
		}
	}
	s.checkouts = checkouts
	return nil
}

func (s *Service) placeOf(ctx context.Context, a agent.Agent) (p place, err error) {
	if p.root = rootOf(a.Dir); p.root != "" {
		p.repo, p.since = git.Repository(p.root), a.CreatedAt.Time
		p.tree, _, err = worktree.At(ctx, s.agents.DB, p.root)
	}
	return p, err
}

// envOf is the agent's own environment for as long as its holder has it, and then the login shell's.
func (s *Service) envOf(ctx context.Context, a agent.Agent) (environ.Env, error) {
	if info, err := s.agents.Holder(a).Info(ctx); err == nil {
		return info.Env, nil
	}
	return s.agents.Shell.Env(ctx)
}

// Diff is an agent's checkout as it stands now, against its base.
func (s *Service) Diff(ctx context.Context, name string, stat bool) (wire.Diff, error) {
	a, err := s.agents.Get(ctx, name)
	if err != nil {
		return wire.Diff{}, err
	}
	p, err := s.placeOf(ctx, a)
	if err != nil {
		return wire.Diff{}, err
	} else if p.root == "" {
		return wire.Diff{}, fault.New(fault.Failed, "%s has no diff: its folder, %s, has gone or is not in a git repository", a.Name, a.Dir)
	}
	live, err := s.agents.Live(ctx)
	if err != nil {
		return wire.Diff{}, err
	}
	for _, other := range live { // Those who share a checkout have one diff.
		if other.CreatedAt.Before(p.since) && rootOf(other.Dir) == p.root {
			p.since = other.CreatedAt.Time
		}
	}
	env, err := s.envOf(ctx, a)
	if err != nil {
		return wire.Diff{}, err
	}
	folder := git.Folder{Dir: p.root, Env: env}
	return Diff(ctx, folder, stat, p.bases(ctx, folder)...)
}
