package agent

import (
	"context"
	"os"

	"belay/backend/api/wire"
	"belay/backend/client"
	"belay/backend/client/clients"
	"belay/backend/login"
	"belay/backend/store"
)

// Launchable is what could be started with no caller, and so in the login shell's environment.
func (s *Service) Launchable(ctx context.Context) (offer wire.Launchable, err error) {
	// A worktree is its agent's own, so the folder that it was cut from is offered.
	offer.Dirs, err = store.All[string](ctx, s.DB, `SELECT coalesce(source || substr(dir, length(path) + 1), dir) AS folder
		FROM agents LEFT JOIN worktrees ON path = worktree WHERE agents.name NOT LIKE ? || '%'
		GROUP BY folder ORDER BY max(agents.created_at) DESC LIMIT 20`, signInPrefix)
	if err != nil {
		return offer, err
	}
	if repository, err := os.ReadFile(s.Home.DemoMarker()); err == nil && len(offer.Dirs) == 0 {
		offer.Dirs = []string{string(repository)}
	}
	env, err := s.Shell.Env(ctx)
	if err != nil {
		return offer, err
	}
	place, err := s.Logins.PlaceOf("", env)
	for _, each := range clients.All() {
		if _, runs := each.(client.Terminal); runs {
			entry := wire.LaunchableClient{Name: each.Name(), Title: each.Title(), Install: each.InstallHint()}
			if _, missing := login.Program(each, place); missing != nil {
				entry.Problem = new(missing.Error())
			}
			offer.Clients = append(offer.Clients, entry)
		}
	}
	return offer, err
}
