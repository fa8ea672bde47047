package agent

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"belay/backend/api/wire"
	"belay/backend/attention"
	"belay/backend/client"
	"belay/backend/config"
	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/login"
	"belay/backend/store"
	"belay/backend/worktree"
)

// arrivals are the agents that are being started and have no row yet.
type arrivals struct {
	sync.Mutex
	// checkouts has, by name, the checkout that each will work in, or "" for a worktree that is still to be made.
	checkouts map[string]string
}

// Placement is what a start has to say of the agent's folder. It is not stored.
type Placement struct{ Notice, SetupProblem string }

// seat is where a new agent is to work.
type seat struct {
	// neighbour is a live agent in the checkout that it was started in.
	neighbour string
	moves     bool
	// stays is why it does not move, when it otherwise would.
	stays string
}

// arrive names an agent and decides where it works, in one step, so that of many that start at once only one finds
// the checkout free. Call leave once it has a row, or has failed.
func (s *Service) arrive(ctx context.Context, a *Agent, place login.Place, request wire.NewAgent, continued bool) (at seat, leave func(), err error) {
	root := git.Root(a.Dir)
	s.arriving.Lock()
	defer s.arriving.Unlock()
	if a.Name, err = claimName(ctx, s.DB, a.Name, a.Dir, s.arriving.checkouts); err != nil {
		return at, nil, err
	} else if at.neighbour, err = s.neighbourIn(ctx, root); err != nil {
		return at, nil, err
	}
	forced := wire.Or(request.Worktree, false)
	switch {
	case !wire.Or(request.Worktree, at.neighbour != "" && config.AutoWorktree.In(place.Settings)):
	case !git.IsRoot(root) || isHome(root, place): // A home that is kept in git is no project.
		if forced {
			at.stays = "this folder is in no project's repository"
		}
	case continued || keepsFolder(*a):
		at.stays = "it resumes a conversation or picks its own folder"
	default:
		at.moves, root = true, ""
	}
	if s.arriving.checkouts == nil {
		s.arriving.checkouts = map[string]string{}
	}
	name := a.Name
	s.arriving.checkouts[name] = root
	return at, func() {
		s.arriving.Lock()
		defer s.arriving.Unlock()
		delete(s.arriving.checkouts, name)
	}, nil
}

func (s *Service) neighbourIn(ctx context.Context, root string) (string, error) {
	live, err := s.Live(ctx)
	if i := slices.IndexFunc(live, func(other Agent) bool { return git.Root(other.Dir) == root }); i >= 0 {
		return live[i].Name, nil
	}
	for name, checkout := range s.arriving.checkouts {
		if checkout == root {
			return name, nil
		}
	}
	return "", err
}

func isHome(dir string, place login.Place) bool {
	home, err := filepath.EvalSymlinks(place.Env.UserHome())
	return err == nil && home == dir
}

// keepsFolder asks the client, even one that `belay run` starts.
func keepsFolder(a Agent) bool {
	id, args := a.Login, a.Args.V
	if id == "" {
		id, _ = login.Parse(strings.TrimSuffix(filepath.Base(args[0]), filepath.Ext(args[0]))) // Most programs are no client.
		args = args[1:]
	}
	resumer, can := id.Client().(client.Resumer)
	return can && resumer.KeepsFolder(args)
}

// settle moves an agent into a worktree of its own if its seat says so. The tree is zero unless one was made.
func (s *Service) settle(ctx context.Context, a *Agent, place *login.Place, at seat, withChanges bool) (t worktree.Tree, err error) {
	if at.moves {
		if a.Login != "" { // A missing client is reported now, and not after a long set-up.
			if _, err := login.Program(a.Login.Client(), *place); err != nil {
				return t, err
			}
		}
		t, err = s.Worktrees.Make(ctx, worktree.Request{Place: *place, Name: a.Name, Owner: event.AgentActor(a.Name), WithChanges: withChanges})
		if errors.Is(err, worktree.ErrNoCommit) {
			at.moves, at.stays = false, err.Error()+" to cut one from"
		} else if err != nil {
			return t, fmt.Errorf("make a worktree: %w; --no-worktree works in this folder itself", err)
		}
	}
	if !at.moves {
		if at.stays != "" && at.neighbour != "" {
			a.Placement.Notice = fmt.Sprintf("%s shares this checkout with %s, and gets no worktree: %s.", a.Name, at.neighbour, at.stays)
		} else if at.stays != "" {
			a.Placement.Notice = fmt.Sprintf("%s gets no worktree: %s.", a.Name, at.stays)
		}
		existing, _, err := worktree.At(ctx, s.DB, git.Root(a.Dir))
		a.Worktree, a.Base = existing.Path, existing.Base
		return t, err
	}
	folder := strings.TrimPrefix(a.Dir, t.Source)
	a.Dir, a.Worktree, a.Base = filepath.Join(t.Path, folder), t.Path, t.Base
	a.Placement = Placement{movedNotice(a.Name, at.neighbour, t, withChanges), wire.Or(s.ready(ctx, t, *place, folder).Problem, "")}
	place.Dir = a.Dir
	place.Settings, err = s.Logins.Config.Load(a.Dir, place.Env)
	return t, err
}

func movedNotice(name, neighbour string, t worktree.Tree, withChanges bool) string {
	why, edits := "", "--with-changes brings uncommitted edits"
	if neighbour != "" {
		why = neighbour + " is in this checkout, so "
	}
	if withChanges {
		edits = "it has a copy of the uncommitted edits"
	}
	path := strings.TrimPrefix(t.Path, t.Source+string(filepath.Separator))
	return fmt.Sprintf("%s%s works in the worktree %s, on %s; %s.", why, name, path, t.Branch, edits)
}

// ready prepares a worktree for an agent that works in one of its folders.
func (s *Service) ready(ctx context.Context, t worktree.Tree, caller login.Place, folder string) wire.Setup {
	report, problem := s.Worktrees.Setup(ctx, t.Source, login.Place{Dir: t.Path, Env: caller.Env})
	dir := filepath.Join(t.Path, folder)
	problem = errors.Join(problem, os.MkdirAll(dir, 0o750)) // Git has no folder that holds nothing committed.
	problem = errors.Join(problem, s.Logins.ExtendTrust(ctx, caller, filepath.Join(t.Source, folder), dir))
	if problem != nil {
		report.Problem = new(problem.Error())
	}
	return report
}

// Setup prepares an agent's worktree again, from the checkout that it was cut from.
func (s *Service) Setup(ctx context.Context, name string) (report wire.Setup, err error) {
	a, err := s.Get(ctx, name)
	if err != nil {
		return report, err
	}
	t, found, err := worktree.At(ctx, s.DB, a.Worktree)
	switch {
	case err != nil:
		return report, err
	case !found:
		return report, fault.New(fault.Refused, "%s works in %s, which is no worktree of Belay's, so there is nothing to set up", a.Name, a.Dir)
	case git.Root(t.Path) != t.Path:
		return report, fault.New(fault.Failed, "the worktree %s has gone; `belay worktrees` lists those that are left", t.Path)
	case git.Root(t.Source) != t.Source:
		t.Source = t.Repo // It was cut from a worktree that has gone since.
	}
	place, err := s.Place(ctx, a)
	if err != nil {
		place, err = s.PlaceOfCaller(ctx, wire.Caller{Dir: t.Source}) // Its environment went with its holder.
	}
	if err != nil {
		return report, err
	}
	report = s.ready(ctx, t, place, strings.TrimPrefix(a.Dir, t.Path))
	return report, s.DB.Write(ctx, func(tx *store.Tx) error {
		s.Events.Append(ctx, tx, event.Entry{Type: "agent.setup", Agent: a.Name, Text: "Its worktree was set up again"})
		return s.flagSetup(ctx, tx, a.Name, wire.Or(report.Problem, ""))
	})
}

func (s *Service) flagSetup(ctx context.Context, tx *store.Tx, name, problem string) error {
	key := "setup:" + name
	if problem == "" {
		return s.Attention.Clear(ctx, tx, key)
	}
	s.Attention.Raise(ctx, tx, attention.Item{
		Key: key, Kind: "setup", Agent: name, Title: "The worktree of " + name + " is not ready",
		Detail: fmt.Sprintf("%s\n`belay setup %s` tries again.", problem, name),
	})
	return nil
}
