package api

import (
	"context"
	"errors"

	"belay/backend/api/wire"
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
		func(ctx context.Context, _ *none) ([]wire.Rescue, error) { return nil, errors.ErrUnsupported })
	answer(s, op{"GET", "/worktrees/contents", ownerOnly, "getWorktreeContents", "Say what removing a worktree would have to save"},
		func(ctx context.Context, in *Located) (wire.WorktreeContents, error) {
			return wire.WorktreeContents{}, errors.ErrUnsupported
		})
	answer(s, op{"DELETE", "/worktrees", ownerOnly, "removeWorktree", "Remove an orphaned worktree that Belay made"},
		func(ctx context.Context, in *removeWorktreeInput) (wire.RemovedWorktree, error) {
			return wire.RemovedWorktree{}, errors.ErrUnsupported
		})
	answer(s, op{"GET", "/agents/{name}/contents", ownAgent, "getAgentContents", "Say what removing an agent would have to save"},
		func(ctx context.Context, in *Named) (wire.AgentContents, error) {
			return wire.AgentContents{}, errors.ErrUnsupported
		})
	answer(s, op{"DELETE", "/agents/{name}", ownAgent, "removeAgent", "Forget an agent that has ended, and remove its worktree"},
		func(ctx context.Context, in *removeAgentInput) (wire.RemovedAgent, error) {
			return wire.RemovedAgent{Name: in.Name}, s.Agents.Remove(ctx, in.Name)
		})
}

func (s *Server) listWorktrees(context.Context, *wire.WorktreeQuery) ([]wire.Worktree, error) {
	return nil, errors.ErrUnsupported
}
