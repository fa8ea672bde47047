package cli

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"belay/backend/api/wire"
	"belay/backend/daemon"
	"belay/backend/plain"
)

func (a *app) lsCommand() *cobra.Command {
	return &cobra.Command{
		Use: "ls", Short: "List the agents", Args: takes(0, 0),
		RunE: a.run(func(ctx context.Context, _ []string) error {
			agents, err := a.agents(ctx)
			if err != nil {
				return err
			}
			return list(a, agents, "No agents yet. Run `belay claude` or `belay codex` in a project.",
				"NAME LOGIN STATE FOR FOLDER BRANCH CHANGES NOTE", func(agent wire.Agent) []string {
					if agent.Person != nil {
						agent.Name += " (" + *agent.Person + ")"
					}
					return []string{
						agent.Name, wire.Or(agent.Login, ""), agent.State, ago(agent.StateSince), shortPath(agent.Dir),
						wire.Or(agent.Branch, ""), changesCell(agent), noteCell(agent, plain.Line(wire.Or(agent.Detail, wire.Or(agent.Task, "")), 60)),
					}
				})
		}),
	}
}

// agents asks before it looks for the daemon, since prompts and status bars run `belay ls` all the time.
func (a *app) agents(ctx context.Context) ([]wire.Agent, error) {
	soon, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	if agents, err := a.api().Agents(soon); err == nil {
		return agents, nil
	} else if err := daemon.Ensure(ctx, a.api()); err != nil {
		return nil, err
	}
	return a.api().Agents(ctx)
}

func (a *app) screenCommand() *cobra.Command {
	return &cobra.Command{
		Use: "screen AGENT", Short: "Print an agent's screen as text", Args: takes(1, 1),
		RunE: a.withDaemon(func(ctx context.Context, args []string) error {
			screen, err := a.api().Screen(ctx, args[0])
			if err != nil {
				return err
			}
			return a.report(screen, func() { say("%s", strings.TrimRight(screen.Text, "\n")) })
		}),
	}
}

func (a *app) typeCommand() *cobra.Command {
	var enter bool
	cmd := &cobra.Command{
		Use: "type AGENT [TEXT]", Short: "Type into an agent's terminal, whatever it shows", Args: takes(1, 2),
		RunE: a.withDaemon(func(ctx context.Context, args []string) error {
			keys := wire.Keys{Text: append(args, "")[1], Enter: enter}
			if err := a.api().Type(ctx, args[0], keys); err != nil {
				return err
			}
			return a.report(map[string]any{"agent": args[0], "bytes": len(keys.Text), "enter": enter}, func() {})
		}),
	}
	cmd.Flags().BoolVar(&enter, "enter", false, "press Enter afterwards")
	return cmd
}

func (a *app) endCommand() *cobra.Command {
	return &cobra.Command{
		Use: "end AGENT", Short: "End an agent and every process that it started", Args: takes(1, 1),
		RunE: a.withDaemon(func(ctx context.Context, args []string) error {
			ended, err := a.api().EndAgent(ctx, args[0])
			if err != nil {
				return err
			}
			return a.report(ended, func() { say("%s has ended.", ended.Name) })
		}),
	}
}

func (a *app) rmCommand() *cobra.Command {
	var everyEnded bool
	var options wire.RemovalOptions
	cmd := &cobra.Command{
		Use: "rm AGENT...", Short: "Forget agents that have ended, and remove their worktrees",
		Args: func(cmd *cobra.Command, args []string) error {
			if everyEnded {
				return takes(0, 0)(cmd, args)
			}
			return takes(1, -1)(cmd, args)
		},
		RunE: a.withDaemon(func(ctx context.Context, names []string) error {
			agents, err := a.api().Agents(ctx)
			for _, each := range agents {
				if everyEnded && each.State == "ended" {
					names = append(names, each.Name)
				}
			}
			removed := []wire.RemovedAgent{}
			for _, name := range names {
				result, failure := a.api().RemoveAgent(ctx, name, options)
				if err = errors.Join(err, failure); failure == nil {
					removed = append(removed, result)
				}
			}
			return errors.Join(err, a.report(removed, func() {
				for _, each := range removed {
					if say("Removed %s.", each.Name); each.Worktree != nil {
						sayRemovedWorktree(*each.Worktree)
					}
				}
			}))
		}),
	}
	cmd.Flags().BoolVar(&everyEnded, "ended", false, "forget every agent that has ended")
	cmd.Flags().BoolVar(&options.Force, "force", false, forceHelp)
	cmd.Flags().BoolVar(&options.KeepWorktree, "keep-worktree", false, "leave the worktree and its branch")
	return cmd
}
