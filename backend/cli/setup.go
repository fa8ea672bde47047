package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"
)

func (a *app) setupCommand() *cobra.Command {
	return &cobra.Command{
		Use: "setup AGENT", Short: "Prepare an agent's worktree again", Args: takes(1, 1),
		Long: "Copies the files named in .worktreeinclude and .belay/config.local.toml afresh, and runs the command in the\n" +
			"setting worktree.setup. A file that is replaced is kept.",
		RunE: a.withDaemon(func(ctx context.Context, args []string) error {
			setup, err := a.api().SetUpAgent(ctx, args[0])
			if err != nil {
				return err
			}
			err = a.report(setup, func() {
				say("Files copied to %s: %d.", setup.Worktree, setup.Copied)
				if setup.Replaced != nil {
					say("Those that they replaced are in %s.", *setup.Replaced)
				}
				if setup.Command != nil {
					say("Ran `%s`.", *setup.Command)
				}
			})
			if setup.Problem != nil {
				return errors.New(*setup.Problem)
			}
			return err
		}),
	}
}
