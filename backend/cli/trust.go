package cli

import (
	"context"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"belay/backend/fault"
	"belay/backend/login"
)

func (a *app) trustCommand() *cobra.Command {
	var revoke bool
	cmd := &cobra.Command{
		Use: "trust [DIR]", Short: "Trust this repository, in Belay and in each client", Args: takes(0, 1),
		Long: "Lets the commands in this repository's .belay folder run, and records in each installed client that the folder\n" +
			"is trusted, so that a hand-off does not stop at a dialog.",
		RunE: a.run(func(ctx context.Context, args []string) error {
			if err := ownerOnly(); err != nil {
				return err
			}
			dir, err := existingFolder(append(args, ".")[0])
			if err != nil {
				return err
			}
			root, err := a.settings().SetTrust(dir, !revoke)
			if err != nil {
				return err
			} else if revoke {
				return a.report(map[string]any{"dir": root, "trusted": false}, func() {
					say("Belay no longer trusts %s. Each client keeps its own record.", root)
				})
			}
			logins := login.Service{Config: a.settings()}
			trusting, err := logins.Trust(ctx, dir, os.Environ())
			_ = a.api().Recheck(ctx) // A daemon that is down checks when it starts.
			if printErr := a.report(map[string]any{"dir": root, "trusted": true, "logins": trusting}, func() {
				say("Belay trusts %s.", root)
				for _, id := range trusting {
					say("So does %s.", id.Title())
				}
			}); err == nil {
				return printErr
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&revoke, "revoke", false, "withdraw Belay's trust")
	return cmd
}

func existingFolder(path string) (string, error) {
	dir, err := filepath.Abs(path)
	if info, missing := os.Stat(dir); err != nil || missing != nil || !info.IsDir() {
		return "", fault.New(fault.Usage, "there is no folder %s", path)
	}
	return filepath.EvalSymlinks(dir)
}
