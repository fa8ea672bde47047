package api

import (
	"context"
	"os"
	"strings"

	"belay/backend/api/wire"
	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/land"
	"belay/backend/worktree"
)

type (
	// Located is the input of a route about one worktree.
	Located struct {
		Path string `query:"path" required:"true" doc:"The top of a worktree that Belay made."`
	}
	removeWorktreeInput struct {
		Located
		Force bool `query:"force" doc:"Rescue uncommitted and unlanded work first."`
	}
	removeAgentInput struct {
		Named
		wire.RemovalOptions
	}
)

func (s *Server) worktreeRoutes() {
	answer(s, op{"GET", "/worktrees", ownerOnly, "listWorktrees", "List the checkouts of every known repository"}, s.listWorktrees)
	answer(s, op{"GET", "/worktrees/rescued", ownerOnly, "listRescues", "List what was saved from removed worktrees, newest first"},
		func(ctx context.Context, _ *none) ([]wire.Rescue, error) {
			return s.Agents.Worktrees.Rescues(ctx, os.Environ())
		})
	answer(s, op{"GET", "/worktrees/contents", ownerOnly, "getWorktreeContents", "Say what removing a worktree would have to save"},
		func(ctx context.Context, in *Located) (wire.WorktreeContents, error) {
			tree, err := s.Agents.Worktrees.Recorded(ctx, in.Path)
			if err != nil {
				return wire.WorktreeContents{}, err
			}
			return s.worktreeContents(ctx, tree)
		})
	answer(s, op{"DELETE", "/worktrees", ownerOnly, "removeWorktree", "Remove an orphaned worktree that Belay made"}, s.removeOrphan)
	answer(s, op{"GET", "/agents/{name}/contents", ownAgent, "getAgentContents", "Say what removing an agent would have to save"},
		func(ctx context.Context, in *Named) (wire.AgentContents, error) {
			a, err := s.Agents.Get(ctx, in.Name)
			if err != nil {
				return wire.AgentContents{}, err
			}
			tree, owns, err := worktree.OwnedBy(ctx, s.Agents.DB, event.AgentActor(a.Name))
			if !owns {
				return wire.AgentContents{}, err
			}
			contents, err := s.worktreeContents(ctx, tree)
			return wire.AgentContents{Worktree: &contents}, err
		})
	answer(s, op{"DELETE", "/agents/{name}", ownAgent, "removeAgent", "Forget an agent that has ended, and remove its worktree"},
		func(ctx context.Context, in *removeAgentInput) (wire.RemovedAgent, error) {
			return s.Agents.Remove(ctx, in.Name, in.RemovalOptions, s.worktreeInUse)
		})
}

func (s *Server) listWorktrees(ctx context.Context, in *wire.WorktreeQuery) ([]wire.Worktree, error) {
	agents, err := s.Agents.All(ctx)
	if err != nil {
		return nil, err
	}
	conversations, err := s.History.Whereabouts(ctx)
	if err != nil {
		return nil, err
	}
	var visits []worktree.Visit
	for _, a := range agents {
		visit := worktree.Visit{Dir: a.Dir, At: a.StateSince.Time}
		if a.Live() {
			visit.Agent = a.Name
		}
		visits = append(visits, visit)
	}
	for _, c := range conversations {
		visits = append(visits, worktree.Visit{Dir: c.Dir, Repo: c.Repo, Conversation: c.Key, At: c.Updated.Time})
	}
	return s.Agents.Worktrees.List(ctx, *in, visits, os.Environ())
}

func (s *Server) worktreeInUse(ctx context.Context, tree worktree.Tree) error {
	if landing, err := land.UnderWay(ctx, s.Agents.DB, tree.Path); err != nil {
		return err
	} else if landing {
		return fault.New(fault.Refused, "the work in %s is landing; try again once `belay landings` shows the outcome", tree.Path)
	}
	return s.Agents.CheckVacant(ctx, tree)
}

func (s *Server) worktreeContents(ctx context.Context, tree worktree.Tree) (wire.WorktreeContents, error) {
	contents, err := worktree.Contents(ctx, tree, os.Environ())
	if inUse := s.worktreeInUse(ctx, tree); inUse != nil {
		contents.Obstacle = new(inUse.Error())
	}
	return contents, err
}

func (s *Server) removeOrphan(ctx context.Context, in *removeWorktreeInput) (wire.RemovedWorktree, error) {
	tree, err := s.Agents.Worktrees.Recorded(ctx, in.Path)
	if err != nil {
		return wire.RemovedWorktree{}, err
	} else if name, isAgent := strings.CutPrefix(tree.Owner, event.AgentActor("")); isAgent {
		return wire.RemovedWorktree{}, fault.New(fault.Refused, "%s belongs to %s; `belay rm %[2]s` removes both", tree.Path, name)
	} else if tree.Owner != "" {
		return wire.RemovedWorktree{}, fault.New(fault.Refused, "%s belongs to %s; remove that instead", tree.Path, tree.Owner)
	}
	return s.Agents.Worktrees.Remove(ctx, tree, worktree.Removal{Env: os.Environ(), Force: in.Force, InUse: s.worktreeInUse})
}
