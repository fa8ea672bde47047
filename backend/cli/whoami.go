package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"belay/backend/agent"
	"belay/backend/api/local"
	"belay/backend/api/wire"
	"belay/backend/store"
)

func (a *app) whoamiCommand() *cobra.Command {
	return &cobra.Command{
		Use: "whoami", Short: "Say which agent this terminal belongs to, by its token", Args: takes(0, 0),
		RunE: a.run(func(ctx context.Context, _ []string) error {
			identity, err := a.identify(ctx)
			if err != nil {
				return errors.Join(err, a.report(map[string]string{"error": err.Error()}, func() {}))
			}
			return a.report(identity, func() {
				say("name: %s\ntype: %s\nworkspace: %s", identity.Name, identity.Type, identity.Workspace)
				if identity.Login != nil {
					say("login: %s", *identity.Login)
				}
				if identity.Parent != nil {
					say("parent: %s", *identity.Parent)
				}
			})
		}),
	}
}

func (a *app) identify(ctx context.Context) (wire.Identity, error) {
	if !local.InsideAgent() {
		return wire.Identity{}, errors.New("this is not an agent's terminal; commands from here are the owner's")
	}
	token, err := a.api().Token()
	if err != nil {
		return wire.Identity{}, errors.New(err.Error()) // Not knowing is a failure, and no refusal.
	}
	db := store.OpenReadOnly(a.home.Database())
	defer db.Close()
	return agent.Identify(ctx, db, token)
}
