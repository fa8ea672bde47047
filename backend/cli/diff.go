package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"belay/backend/api/wire"
)

func (a *app) diffCommand() *cobra.Command {
	var stat bool
	cmd := &cobra.Command{
		Use: "diff AGENT", Short: "Show what an agent has changed, committed or not", Args: takes(1, 1),
		RunE: a.withDaemon(func(ctx context.Context, args []string) error {
			diff, err := a.api().Diff(ctx, args[0], stat)
			if err != nil {
				return err
			}
			return a.report(diff, func() { printDiff(diff) })
		}),
	}
	cmd.Flags().BoolVar(&stat, "stat", false, "list the files, with no patches")
	return cmd
}

func printDiff(diff wire.Diff) {
	for _, file := range diff.Files {
		name, size := file.Path, fmt.Sprintf("+%d -%d", file.Added, file.Removed)
		if file.From != nil {
			name = *file.From + " → " + name
		}
		if file.Binary {
			size = "binary"
		}
		if file.Mode != nil {
			size += ", mode " + *file.Mode
		}
		if say("%-8s  %s  %s", file.Status, name, size); file.Patch != "" {
			say("%s", file.Patch)
		}
		if file.Cut {
			say("[the rest of this file is too long to show]\n")
		}
	}
	if unlisted := diff.Changes.Files - len(diff.Files); unlisted > 0 {
		say("[%d more files]", unlisted)
	}
	say("%s since %.10s", diff.Changes, diff.Base)
}

// changesCell is an agent's changes in `belay ls`.
func changesCell(agent wire.Agent) string {
	if agent.Changes == nil || agent.Changes.Files == 0 {
		return ""
	}
	return agent.Changes.String()
}

// noteCell puts an agent's overlaps, the conflicts first, before its note in `belay ls`.
func noteCell(agent wire.Agent, note string) string {
	const few = 3
	var conflicts, others []string
	for _, overlap := range agent.Overlaps {
		if len(overlap.Conflicts) > 0 {
			conflicts = append(conflicts, overlap.String())
		} else {
			others = append(others, overlap.String())
		}
	}
	parts := slices.Concat(conflicts, others)
	if len(parts) > few {
		parts = append(parts[:few], fmt.Sprintf("overlaps with %d more", len(parts)-few))
	}
	return strings.TrimSuffix(strings.Join(append(parts, note), "; "), "; ")
}
