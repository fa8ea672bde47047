package cli

import (
	"context"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"belay/backend/cli/doctor"
	"belay/backend/daemon"
)

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use: "doctor", Short: "Check the clients, git, the desktop and Belay's own files", Args: takes(0, 0),
		Long: "Checks what Belay depends on, and gives a remedy for what is wrong. It changes nothing, and exits 1 only for a fault.",
		RunE: a.run(func(ctx context.Context, _ []string) error {
			ctx, stop := untilInterrupted(ctx) // What it starts is out of the terminal's reach.
			defer stop()
			here := caller()
			findings := doctor.Exam{Databases: daemon.Databases(a.home), Config: a.settings(), Dir: here.Dir, Env: here.Env, Patience: 20 * time.Second}.Run(ctx)
			if ctx.Err() != nil {
				return exitError(130)
			}
			err := a.report(findings, func() { printFindings(findings) })
			if err == nil && slices.ContainsFunc(findings, func(f doctor.Finding) bool { return f.Status == doctor.Fault }) {
				return exitError(1)
			}
			return err
		}),
	}
}

func printFindings(findings []doctor.Finding) {
	width := 0
	for _, f := range findings {
		width = max(width, len(f.Check))
	}
	for _, f := range findings {
		say("%-7s  %-*s  %s", f.Status, width, f.Check, f.Detail)
		if f.Remedy != nil {
			say("%-7s  %-*s  %s", "", width, "", *f.Remedy)
		}
	}
}
