package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"belay/backend/api/wire"
)

const forceHelp = "save uncommitted and unlanded work under a ref, then remove the worktree"

func (a *app) worktreesCommand() *cobra.Command {
	var query wire.WorktreeQuery
	cmd := &cobra.Command{
		Use: "worktrees", Short: "List the checkouts of every known repository", Args: takes(0, 0),
		RunE: a.withDaemon(func(ctx context.Context, _ []string) (err error) {
			if repo := query.Repo; repo == "." || repo == ".." || strings.ContainsAny(repo, `/\`) {
				if query.Repo, err = filepath.Abs(repo); err != nil {
					return err
				}
			}
			rows, err := a.api().Worktrees(ctx, query)
			if err != nil {
				return err
			}
			return list(a, rows, "No checkouts. Belay knows the repositories that agents and conversations have worked in.",
				"PATH BRANCH OWNER UNCOMMITTED CONVERSATIONS ACTIVE STATE", worktreeCells)
		}),
	}
	cmd.Flags().StringVar(&query.Repo, "repo", "", "only this repository, by name or path")
	cmd.Flags().BoolVar(&query.NoDirty, "no-dirty", false, "do not count uncommitted files")
	cmd.AddCommand(a.worktreeRmCommand(), a.rescuedCommand())
	return cmd
}

func worktreeCells(w wire.Worktree) []string {
	var uncommitted, active string
	if w.Uncommitted != nil {
		uncommitted = strconv.Itoa(*w.Uncommitted)
	}
	if w.ActiveAt != nil {
		active = ago(*w.ActiveAt)
	}
	var states []string
	for _, state := range []struct {
		holds bool
		word  string
	}{{w.Main, "main checkout"}, {len(w.Agents) > 0, "in use"}, {w.Orphaned, "orphaned"}, {w.Stale, "stale"}, {w.Missing, "missing"}} {
		if state.holds {
			states = append(states, state.word)
		}
	}
	return []string{
		shortPath(w.Path), wire.Or(w.Branch, ""), strings.TrimPrefix(wire.Or(w.Owner, ""), "agent:"), uncommitted,
		strconv.Itoa(len(w.Conversations)), active, strings.Join(states, ", "),
	}
}

func (a *app) worktreeRmCommand() *cobra.Command {
	var force bool
	cmd := &cobra.Command{
		Use: "rm PATH", Short: "Remove an orphaned worktree that Belay made", Args: takes(1, 1),
		RunE: a.withDaemon(func(ctx context.Context, args []string) error {
			path, err := filepath.Abs(args[0])
			if err != nil {
				return err
			}
			removed, err := a.api().RemoveWorktree(ctx, path, force)
			if err != nil {
				return err
			}
			return a.report(removed, func() { sayRemovedWorktree(removed) })
		}),
	}
	cmd.Flags().BoolVar(&force, "force", false, forceHelp)
	return cmd
}

func (a *app) rescuedCommand() *cobra.Command {
	return &cobra.Command{
		Use: "rescued", Short: "List what was saved from removed worktrees", Args: takes(0, 0),
		RunE: a.withDaemon(func(ctx context.Context, _ []string) error {
			rescues, err := a.api().Rescues(ctx)
			if err != nil {
				return err
			}
			return a.report(rescues, func() {
				if len(rescues) == 0 {
					say("Nothing has been rescued.")
				}
				for i, rescue := range rescues {
					if i > 0 {
						fmt.Println()
					}
					say("%s, %s ago", shortPath(rescue.Path), ago(rescue.At))
					sayRescue(rescue)
				}
			})
		}),
	}
}

func sayRemovedWorktree(removed wire.RemovedWorktree) {
	if removed.Removed {
		say("Removed the worktree %s.", shortPath(removed.Path))
	}
	if removed.Note != nil {
		say("%s", *removed.Note)
	}
	if removed.Rescue != nil {
		sayRescue(*removed.Rescue)
	}
}

func sayRescue(rescue wire.Rescue) {
	if rescue.SetAside != nil {
		say("Its ignored files are in %s", *rescue.SetAside)
	}
	if rescue.Command != nil {
		say("Saved %s under %s. To bring it back:\n  %s", wire.Or(rescue.Summary, ""), wire.Or(rescue.Ref, ""), *rescue.Command)
	}
}
