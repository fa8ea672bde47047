package api

import (
	"context"
	"slices"
	"strings"

	"belay/backend/agent"
	"belay/backend/api/wire"
	"belay/backend/caller"
	"belay/backend/fault"
	"belay/backend/git"
)

func (s *Server) repositoryRoute() {
	answer(s, op{"GET", "/repositories", cardRunners, "listRepositories", "List the repositories that an operator may name"},
		func(ctx context.Context, _ *none) ([]wire.Repository, error) { return s.repositories(ctx) })
}

// repositories are those with an open room, which each gets from its first agent or card.
func (s *Server) repositories(ctx context.Context) ([]wire.Repository, error) {
	rooms, err := s.Team.Rooms(ctx, "")
	found := []wire.Repository{}
	for _, room := range rooms {
		if room.Repo == nil || room.Archived {
			continue
		} else if git.IsRoot(*room.Repo) {
			found = append(found, wire.Repository{Name: room.Name, Path: *room.Repo})
		}
	}
	return found, err
}

// repositoryPath reads how the caller names a repository: the owner by a path, and an operator by its room.
func (s *Server) repositoryPath(ctx context.Context, named string) (string, error) {
	if named == "" || ownerOnly.admits(caller.Of(ctx)) {
		return named, nil
	}
	known, err := s.repositories(ctx)
	if err != nil {
		return "", err
	}
	name := agent.NormalName(strings.TrimSpace(named))
	if i := slices.IndexFunc(known, func(r wire.Repository) bool { return strings.EqualFold(r.Name, name) }); i >= 0 {
		return known[i].Path, nil
	}
	return "", fault.New(fault.Usage, "name a repository that the owner already uses, by its room; %s/repositories lists them", wire.Prefix)
}
