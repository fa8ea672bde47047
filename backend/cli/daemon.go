package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"belay/backend/api/local"
	"belay/backend/api/wire"
	"belay/backend/backup"
	"belay/backend/daemon"
	"belay/backend/desktop"
	"belay/backend/version"
)

func (a *app) upCommand() *cobra.Command {
	var foreground bool
	cmd := &cobra.Command{
		Use: "up", Short: "Start the daemon", Args: takes(0, 0),
		RunE: a.run(func(ctx context.Context, _ []string) error {
			if foreground {
				ctx, stop := untilInterrupted(ctx)
				defer stop()
				return daemon.Run(ctx, a.home, func([]backup.Loss) {})
			}
			if err := daemon.Ensure(ctx, a.api()); err != nil {
				return err
			}
			return a.printStatus(ctx)
		}),
	}
	cmd.Flags().BoolVar(&foreground, "foreground", false, "stay in this process, for a service manager")
	return cmd
}

func (a *app) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use: "status", Short: "Say whether the daemon is running", Args: takes(0, 0),
		RunE: a.run(func(ctx context.Context, _ []string) error {
			if loss, stands := a.database().Offer(); stands {
				note("%s", loss)
			}
			return a.printStatus(ctx)
		}),
	}
}

func (a *app) printStatus(ctx context.Context) error {
	status, err := daemon.Status(ctx, a.api())
	if errors.Is(err, local.ErrNotRunning) {
		return a.report(wire.Status{Version: version.Version, Home: string(a.home)}, func() {
			say("Belay is not running. `belay up` starts it.")
		})
	} else if err != nil {
		return err
	}
	if status.Version != version.Version {
		note("the daemon is version %s and this is %s; `belay down` and `belay up` replace it, and agents keep running",
			status.Version, version.Version)
	}
	return a.report(status, func() { say("Belay is running at %s (pid %d).", *status.URL, *status.PID) })
}

func (a *app) downCommand() *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use: "down", Short: "Stop the daemon and the tray; agents keep running", Args: takes(0, 0),
		RunE: a.run(func(ctx context.Context, _ []string) error {
			if err := ownerOnly(); err != nil {
				return err
			}
			left, err := stop(ctx, a.api(), all)
			if err != nil {
				return err
			}
			return a.report(wire.Status{Version: version.Version, Home: string(a.home)}, func() {
				say("Belay has stopped.")
				if left > 0 {
					say("Agents still running: %d. Their walls wait for `belay up`; `belay down --all` ends them.", left)
				}
			})
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "end every agent and curator too, and pause the cards that run")
	return cmd
}

// stop returns once the daemon has gone, with the number of agents that it left running.
func stop(ctx context.Context, api local.Client, endAgents bool) (left int, err error) {
	if !api.Running() && (!endAgents || !api.Home.Used()) {
		return 0, desktop.StopTray(api.Home)
	} else if err := daemon.Ensure(ctx, api); err != nil {
		return 0, err
	}
	agents, err := api.Agents(ctx)
	if endAgents {
		err = errors.Join(err, api.HaltCards(ctx), api.HaltCurators(ctx))
	}
	for _, each := range agents {
		if each.Live() && endAgents {
			_, failure := api.EndAgent(ctx, each.Name)
			err = errors.Join(err, failure)
		} else if each.Live() {
			left++
		}
	}
	if err := errors.Join(err, desktop.StopTray(api.Home), api.Shutdown(ctx)); err != nil {
		return left, err
	}
	for deadline := time.Now().Add(30 * time.Second); api.Running(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			return left, fmt.Errorf("the daemon has not stopped; see %s", api.Home.DaemonLog())
		}
	}
	return left, nil
}

func (a *app) tokenCommand() *cobra.Command {
	return &cobra.Command{
		Use: "token", Short: "Print the owner's bearer token for the API", Args: takes(0, 0),
		RunE: a.withDaemon(func(context.Context, []string) error {
			if err := ownerOnly(); err != nil {
				return err
			}
			token, err := a.api().Token()
			if err != nil {
				return err
			}
			return a.report(map[string]string{"token": token}, func() { say("%s", token) })
		}),
	}
}
