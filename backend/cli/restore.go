package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"belay/backend/api/wire"
)

func (a *app) restoreCommand() *cobra.Command {
	return &cobra.Command{
		Use: "restore [AGENT...]", Short: "Bring back the agents that were lost, each in its conversation",
		RunE: a.withDaemon(func(ctx context.Context, names []string) error {
			agents, err := a.api().Agents(ctx)
			every := len(names) == 0
			for _, each := range agents {
				if every && each.State == "lost" && each.Client != nil {
					names = append(names, each.Name)
				} else if every && each.State == "lost" {
					note("%s ran a program that is no client, so it is not restored", each.Name)
				}
			}
			restored := []wire.Agent{}
			for _, name := range names {
				agent, failure := a.api().RestoreAgent(ctx, name, caller())
				if err = errors.Join(err, failure); failure == nil {
					restored = append(restored, agent)
				}
			}
			if len(restored) > 0 {
				_ = a.startTray() // As at a start.
			}
			return errors.Join(err, a.report(restored, func() {
				if len(names) == 0 {
					say("No agent is lost.")
				}
				for _, agent := range restored {
					say("Restored %s. `belay attach %[1]s` shows it.", agent.Name)
				}
			}))
		}),
	}
}
