package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"belay/backend/api/wire"
	"belay/backend/fault"
)

func (a *app) landCommand() *cobra.Command {
	var request wire.LandRequest
	var noWait bool
	cmd := &cobra.Command{Use: "land AGENT", Short: "Rebase an agent's work, test it, and move the trunk to it", Args: takes(1, 1)}
	cmd.RunE = a.withDaemon(func(ctx context.Context, args []string) error {
		if cmd.Flags().Changed("test") && strings.TrimSpace(request.Test) == "" {
			return fault.New(fault.Usage, "--test is empty; give a command, or leave it out")
		}
		request.Env = os.Environ()
		l, err := a.api().Land(ctx, args[0], request)
		if err == nil && !noWait {
			l, err = a.awaitLanding(ctx, l)
		}
		if err != nil {
			return err
		} else if err = a.report(l, func() { sayLanding(l) }); l.Status == "bounced" {
			return exitError(1)
		}
		return err
	})
	cmd.Flags().StringVar(&request.Test, "test", "", "the test command (default: land.test, or the project's usual one)")
	cmd.Flags().StringVar(&request.Onto, "onto", "", "the branch to land on (default: the trunk)")
	cmd.Flags().BoolVar(&noWait, "no-wait", false, "return once it is queued")
	return cmd
}

// awaitLanding waits for a daemon to come back, and starts none, since it may have been stopped on purpose.
func (a *app) awaitLanding(ctx context.Context, l wire.Landing) (wire.Landing, error) {
	const patience = time.Minute
	said := l.Detail
	for heard := time.Now(); l.FinishedAt == nil; {
		time.Sleep(100 * time.Millisecond)
		news := "the daemon does not answer; `belay up` finishes the landing"
		latest, err := a.api().Landing(ctx, l.ID)
		if err == nil {
			l, heard, news = latest, time.Now(), latest.Detail
		} else if time.Since(heard) > patience {
			return l, fmt.Errorf("the landing is not finished, and `belay landings` will show its outcome: %w", err)
		}
		if news != said && l.FinishedAt == nil && !a.json {
			said = news
			note("%s", news)
		}
	}
	return l, nil
}

func sayLanding(l wire.Landing) {
	switch {
	case l.FinishedAt == nil:
		say("%s `belay landings` shows the outcome.", l.Detail)
	case l.Reason != nil:
		say("Bounced (%s): %s", *l.Reason, l.Detail)
	case l.Pushed:
		say("%s Pushed.", l.Detail)
	default:
		say("%s", l.Detail)
	}
	for _, path := range l.Blocking {
		say("  %s", path)
	}
	if l.TestTail != nil {
		say("\n%s", *l.TestTail)
	}
	for _, warning := range l.Warnings {
		say("%s", warning)
	}
}

func (a *app) landingsCommand() *cobra.Command {
	var query wire.LandingQuery
	cmd := &cobra.Command{
		Use: "landings [AGENT]", Short: "List who landed what and when, with the queue and the bounces", Args: takes(0, 1),
		RunE: a.withDaemon(func(ctx context.Context, args []string) (err error) {
			if query.Agent = strings.Join(args, ""); query.Repo != "" {
				if query.Repo, err = filepath.Abs(query.Repo); err != nil {
					return err
				}
			}
			query.Status = strings.ToLower(query.Status)
			landings, err := a.api().Landings(ctx, query)
			if err != nil {
				return err
			}
			return list(a, landings, "No landings. `belay land AGENT` lands an agent's work.", "ID AGO WHO REPO STATUS WHAT", func(l wire.Landing) []string {
				what := l.Detail
				if len(l.Commits) > 0 {
					what = l.Commits[0].Subject + ": " + what
				}
				return []string{fmt.Sprint(l.ID), ago(wire.Or(l.FinishedAt, l.AskedAt)), wire.Or(l.Agent, l.Owner), filepath.Base(l.Repo), l.Status, what}
			})
		}),
	}
	cmd.Flags().StringVar(&query.Repo, "repo", "", "only those of the repository around this folder")
	cmd.Flags().StringVar(&query.Status, "status", "", "only those that are queued, running, landed or bounced")
	cmd.Flags().IntVar(&query.Limit, "limit", 50, "the most to list, up to 1000")
	return cmd
}
