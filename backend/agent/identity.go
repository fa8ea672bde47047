package agent

import (
	"context"
	"strings"

	"belay/backend/api/wire"
	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/store"
)

// Identify says whose token this is. It only reads, so it works with the daemon down.
func Identify(ctx context.Context, q store.Querier, token string) (wire.Identity, error) {
	a, found, err := store.One[Agent](ctx, q, selectAgents+`WHERE token_hash = ?`, HashToken(token))
	if err == nil && !found {
		err = fault.New(fault.Failed, "this process has a token that belongs to no agent")
	}
	row := a.Wire()
	return wire.Identity{Type: "agent", Name: a.Name, Workspace: a.Dir, Client: row.Client, Login: row.Login, Parent: row.Parent}, err
}

// Addressed is Get for an address, which may also be "parent": the agent that started the caller.
func (s *Service) Addressed(ctx context.Context, address string) (Agent, error) {
	if !strings.EqualFold(address, "parent") {
		return s.Get(ctx, address)
	}
	caller := event.ActingAgent(ctx)
	if caller == "" {
		return Agent{}, fault.New(fault.NotFound, "only an agent has a parent; name the agent instead")
	}
	child, err := s.Get(ctx, caller)
	if err != nil {
		return child, err
	} else if child.Parent == "" {
		return child, fault.New(fault.NotFound, "%s has no parent, since no agent started it", child.Name)
	}
	return s.Get(ctx, child.Parent)
}
