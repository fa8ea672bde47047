package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"belay/backend/api/wire"
	"belay/backend/plain"
)

func (a *app) usageCommand() *cobra.Command {
	var refresh bool
	cmd := &cobra.Command{
		Use: "usage", Short: "Show each login's windows and wall", Args: takes(0, 0),
		RunE: a.withDaemon(func(ctx context.Context, _ []string) error {
			if refresh {
				if err := a.api().ProbeUsage(ctx, caller()); err != nil {
					note("%v", err)
				}
			}
			logins, err := a.api().Usage(ctx)
			if err != nil {
				return err
			} else if !a.json {
				logins = slices.DeleteFunc(logins, func(login wire.Usage) bool { return !login.Seen })
			}
			return list(a, logins, "No login has been used yet. `belay login ls` checks them all.", "LOGIN ACCOUNT STATE WINDOWS",
				func(login wire.Usage) []string {
					return []string{login.Login, accountText(login.Account, login.Plan), wallText(login), windowsText(login.Windows)}
				})
		}),
	}
	cmd.Flags().BoolVar(&refresh, "refresh", false, "first ask each client that can be asked")
	return cmd
}

func accountText(account, plan *string) string {
	return strings.TrimSpace(wire.Or(account, "") + " " + wire.Or(plan, ""))
}

func wallText(login wire.Usage) string {
	walled := "walled"
	if login.Model != nil {
		walled += " for " + *login.Model
	}
	switch {
	case !login.Walled:
		return "open"
	case login.ResetsAt == nil:
		return walled + ", reset unknown"
	}
	return fmt.Sprintf("%s until %s (%s)", walled, plain.Moment(*login.ResetsAt, time.Now()), plain.Span(time.Until(*login.ResetsAt)))
}

func windowsText(windows []wire.Window) string {
	parts := make([]string, len(windows))
	for i, window := range windows {
		parts[i] = fmt.Sprintf("%s %.0f%% (read %s ago", window.Name, window.UsedPercent, ago(window.ReadAt))
		if window.ResetsAt != nil {
			parts[i] += ", resets in " + plain.Span(time.Until(*window.ResetsAt))
		}
		if window.Pace != nil {
			parts[i] += ", " + *window.Pace + " pace"
		}
		if window.RunsOutAt != nil {
			parts[i] += ", may run out at " + plain.Moment(*window.RunsOutAt, time.Now())
		}
		parts[i] += ")"
	}
	return cmp.Or(strings.Join(parts, ", "), "no reading yet")
}
