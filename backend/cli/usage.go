package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"belay/backend/api/wire"
	"belay/backend/plain"
)

func (a *app) usageCommand() *cobra.Command {
	return &cobra.Command{
		Use: "usage", Short: "Show each login's windows and wall", Args: takes(0, 0),
		RunE: a.withDaemon(func(ctx context.Context, _ []string) error {
			logins, err := a.api().Usage(ctx)
			if err != nil {
				return err
			}
			return list(a, logins, "No logins.", "LOGIN STATE WINDOWS", func(login wire.Usage) []string {
				return []string{login.Login, wallText(login), windowsText(login.Windows)}
			})
		}),
	}
}

func wallText(login wire.Usage) string {
	switch {
	case !login.Walled:
		return "open"
	case login.ResetsAt == nil:
		return "walled, reset unknown"
	}
	return fmt.Sprintf("walled until %s (%s)", plain.Moment(*login.ResetsAt, time.Now()), plain.Span(time.Until(*login.ResetsAt)))
}

func windowsText(windows []wire.Window) string {
	parts := make([]string, len(windows))
	for i, window := range windows {
		parts[i] = fmt.Sprintf("%s %.0f%% (read %s ago", window.Name, window.UsedPercent, ago(window.ReadAt))
		if window.ResetsAt != nil {
			parts[i] += ", resets in " + plain.Span(time.Until(*window.ResetsAt))
		}
		parts[i] += ")"
	}
	return cmp.Or(strings.Join(parts, ", "), "no reading yet")
}
