package card

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"belay/backend/api/wire"
	"belay/backend/card/pipeline"
	"belay/backend/card/pull"
	"belay/backend/card/queue"
	"belay/backend/client"
	"belay/backend/config"
	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/handoff"
	"belay/backend/handoff/bundle"
	"belay/backend/login"
	"belay/backend/plain"
	"belay/backend/secret"
	"belay/backend/store"
)

// Add checks all that can be known of a card before it runs, and stores it.
func (s *Service) Add(ctx context.Context, request wire.NewCard) (wire.Card, error) {
	c := &change{card: card{CreatedAt: store.Now(), Since: store.Now()}}
	c.Spec.V.AddedBy, c.State.V.Levels = event.Actor(ctx), map[string]client.Level{}
	if request.From != "" {
		if err := s.inherit(ctx, c, &request); err != nil {
			return wire.Card{}, err
		}
	}
	place, err := s.check(ctx, c, request)
	if err != nil {
		return wire.Card{}, err
	}
	err = s.Agents.DB.Write(ctx, func(tx *store.Tx) error {
		for _, id := range c.Spec.V.After { // They are all older, so there can be no cycle.
			if _, err := get(ctx, tx, id); err != nil {
				return fault.New(fault.Usage, "--after: %w", err)
			}
		}
		if s.Added != nil {
			if err := s.Added(ctx, tx, c.Repo); err != nil {
				return err
			}
		}
		c.tx, c.ID = tx, tx.Save(ctx, `INSERT INTO cards (title, repo, status, lane, step, spec, state, created_at, since)
			VALUES (:title, :repo, '', '', '', :spec, :state, :created_at, :since)`, c.card)
		before := c.card
		if c.rest(backlog, "It is in the backlog; `belay card run %d` queues it.", c.ID); request.Queue {
			c.enqueue()
		}
		if from := c.Spec.V.From; from != nil {
			c.Step, c.State.V.Detail = adopting, "It takes over from "+from.Agent+"."
		}
		before.Status, before.State = c.Status, c.State
		c.tell("added", c.Title, nil)
		s.envs.Delete(c.ID) // A transaction that failed may have had this id.
		if len(request.Env) > 0 {
			s.keepEnv(c.ID, place.Env)
		}
		return s.save(ctx, before, c)
	})
	if err != nil || c.Step == resting {
		return c.wire(), err
	}
	return s.settled(ctx, c.ID)
}

func (s *Service) check(ctx context.Context, c *change, request wire.NewCard) (place login.Place, err error) {
	c.Task = strings.TrimSpace(strings.ReplaceAll(strings.TrimPrefix(request.Task, "\ufeff"), "\r\n", "\n"))
	if c.Task == "" {
		return place, fault.New(fault.Usage, "a card needs a task; give one with --task")
	} else if request.Repo == "" {
		return place, fault.New(fault.Usage, "a card needs a repository; name one with --repo")
	} else if place, err = s.Agents.PlaceOfCaller(ctx, wire.Caller{Dir: request.Repo, Env: request.Env}); err != nil {
		return place, err
	} else if !git.IsRoot(git.Root(place.Dir)) {
		return place, fault.New(fault.Usage, "%s is not in a git repository, and a card works in a worktree; name one with --repo", place.Dir)
	}
	c.Repo = git.MainCheckout(place.Dir)
	c.Title = plain.Line(secret.Scrub(cmp.Or(strings.TrimSpace(request.Title), c.Task), place.Env), 80)
	if c.Bundle.Task == "" {
		c.Bundle.Task = bundle.Contents{}.After(client.Digest{Prompts: []string{c.Task}}, handoff.Scrubber(place)).Task
	}
	sp := &c.Spec.V
	sp.Priority, sp.Test, sp.PR, sp.After = request.Priority, strings.TrimSpace(request.Test), request.PR, slices.Compact(slices.Sorted(slices.Values(request.After)))
	if sp.Leases, err = queue.CleanLeases(request.Leases); err != nil {
		return place, err
	} else if sp.Pipeline, err = s.pipelineOf(ctx, request, place); err != nil {
		return place, err
	} else if request.Edit {
		sp.Level = ""
	} else if cannotEdit(sp.Level) && slices.ContainsFunc(sp.Pipeline, buildsAtInheritedLevel) {
		return place, fault.New(fault.Refused, "%s has the level %s, and nobody is there to allow a card's edits, so it could change nothing; "+
			"let it edit files with --edit", sp.From.Agent, sp.Level)
	}
	here := checkout(place)
	if sp.Trunk = cmp.Or(strings.TrimSpace(request.Trunk), strings.TrimSpace(config.LandTrunk.In(place.Settings))); sp.Trunk == "" {
		sp.Trunk = here.Branch(ctx)
	}
	if sp.Trunk == "" {
		return place, fault.New(fault.Usage, "%s is on a detached HEAD; name the branch to start from with --trunk", place.Dir)
	} else if _, none := here.Run(ctx, "show-ref", "--verify", "refs/heads/"+sp.Trunk); none != nil {
		return place, fault.New(fault.Usage, "%s has no commit on a branch %q; make one, or name another branch with --trunk", c.Repo, sp.Trunk)
	}
	if sp.PR {
		_, err = pull.Check(ctx, here, sp.Trunk, config.PRRemotes.In(place.Settings))
	}
	return place, err
}

func buildsAtInheritedLevel(station pipeline.Station) bool {
	_, answers := artifactFile(station)
	return !answers && slices.ContainsFunc(station.Chain, func(link pipeline.Link) bool {
		return link.Mode == "" && login.ID(link.Login).Client() != nil
	})
}

// pipelineOf gives each agent station a chain, and adds the stations that --pr and --approve need.
func (s *Service) pipelineOf(ctx context.Context, request wire.NewCard, place login.Place) (pipeline.Pipeline, error) {
	chain, err := s.parseChain(ctx, request.Chain)
	if err != nil {
		return nil, err
	}
	p, err := pipeline.Library{Config: s.Agents.Logins.Config}.Resolve(request.Pipeline, place.Dir, place.Dir)
	if err != nil {
		return nil, err
	}
	p = p.WithChain(chain)
	for _, station := range p {
		if station.Name == string(backlog) || station.Name == string(done) {
			return nil, fault.New(fault.Usage, "%s names a column of the board; give that station another name", station.Name)
		} else if station.Kind == pipeline.Agent && len(station.Chain) == 0 {
			return nil, fault.New(fault.Usage, "the station %s has no login to run on; name some with --chain, such as --chain claude,codex", station.Name)
		} else if err := s.checkChain(ctx, station.Chain); err != nil {
			return nil, err
		}
	}
	extra := func(kind string) pipeline.Station {
		name := kind
		for p.Index(name) >= 0 {
			name = "last-" + name
		}
		return pipeline.Station{Name: name, Kind: kind}
	}
	end := len(p)
	if p[end-1].Kind == pipeline.Land {
		end--
	} else if request.PR {
		p = append(p, extra(pipeline.Land))
	}
	if request.Approve && (end == 0 || p[end-1].Kind != pipeline.Human) {
		p = slices.Insert(p, end, extra(pipeline.Human))
	}
	return p, nil
}
