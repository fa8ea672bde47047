package cli

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"belay/backend/api/wire"
	"belay/backend/card/pipeline"
	"belay/backend/fault"
)

func (a *app) cardCommand() *cobra.Command {
	return parent("card", "Run tasks in the background, each in its own worktree", append([]*cobra.Command{
		a.cardAddCommand(), a.cardLsCommand(), a.cardShowCommand(), a.cardLogCommand(), a.cardDiffCommand(), a.cardWaitCommand(),
		a.cardActionCommand("run ID", "Queue a card that is in the backlog"),
		a.cardActionCommand("pause ID", "Stop a card, to be resumed"),
		a.cardActionCommand("resume ID", "Queue a card that is paused, or that waits for you"),
		a.cardActionCommand("kill ID", "Stop a card, and keep its work"),
		a.cardActionCommand("retry ID", "Queue a card that failed or was killed, at the same station"),
		a.cardActionCommand("reassign ID [CHAIN]", "Give a card to other logins"),
		a.cardActionCommand("approve ID [COMMENT]", "Pass a card that waits for approval"),
		a.cardActionCommand("changes ID [COMMENT]", "Send a card back to be built again, with a comment"),
		a.cardTakeCommand(), a.cardRmCommand(),
	}, a.cardExtraCommands()...)...)
}

// withCard is withDaemon for a command whose first argument is a card's id.
func (a *app) withCard(do func(ctx context.Context, id int64, rest []string) error) func(*cobra.Command, []string) error {
	return a.withDaemon(func(ctx context.Context, args []string) error {
		id, err := strconv.ParseInt(strings.TrimSpace(args[0]), 10, 64)
		if err != nil {
			return fault.New(fault.Usage, "%.40q is not a card's id, which is a number; `belay card ls` lists them", args[0])
		}
		return do(ctx, id, args[1:])
	})
}

func sayCard(c wire.Card) { say("Card %d (%s, at %s): %s", c.ID, c.Status, c.Station, c.Detail) }

func (a *app) cardAddCommand() *cobra.Command {
	var request wire.NewCard
	var file string
	var leases []string
	cmd := &cobra.Command{
		Use: "add", Short: "Add a card to the backlog, or with --queue run it", Args: takes(0, 0),
		Example: "  belay card add --task 'Add a checkout' --chain claude,codex --pipeline build-land --approve --queue\n" +
			"  belay card add --from shop --edit --queue",
		RunE: a.withDaemon(func(ctx context.Context, _ []string) (err error) {
			if request.From != "" && request.Repo != "" {
				return fault.New(fault.Usage, "a card from an agent stays in that agent's repository; leave out --repo")
			} else if request.Task, err = withFile(request.Task, file, "65,536 characters for a task; name the file in the task instead"); err != nil {
				return err
			} else if request.Repo, err = filepath.Abs(request.Repo); err != nil {
				return err
			}
			if pipeline.IsPath(request.Pipeline) {
				if request.Pipeline, err = filepath.Abs(strings.TrimSpace(request.Pipeline)); err != nil {
					return err
				}
			}
			for _, glob := range leases {
				if strings.ContainsAny(glob, "{[(") { // Its commas may be the glob's own.
					request.Leases = append(request.Leases, glob)
				} else {
					request.Leases = append(request.Leases, strings.Split(glob, ",")...)
				}
			}
			request.Env = os.Environ()
			c, err := a.api().AddCard(ctx, request)
			if err != nil {
				return err
			}
			return a.report(c, func() { sayCard(c) })
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&request.Repo, "repo", "", "a folder of the repository (default: this one)")
	flags.StringVar(&request.Task, "task", "", "what is to be done")
	flags.StringVar(&file, "file", "", "add this file's text to the task, or standard input for -")
	flags.StringVar(&request.Title, "title", "", "its name, and its commit's subject (default: the start of the task)")
	flags.StringVar(&request.From, "from", "", "end this agent, and carry on its task and its work")
	flags.BoolVar(&request.Edit, "edit", false, "with --from, let it edit files unasked, though the agent could not")
	flags.StringArrayVar(&request.Chain, "chain", nil, "the logins to use, in order: a comma list or JSON; naming one is consent to its bill")
	flags.StringVar(&request.Pipeline, "pipeline", "", "a pipeline's name, a list of stations, or a JSON file (default: build)")
	flags.StringArrayVar(&leases, "lease", nil, "a glob of the paths that it changes, or a comma list; may be repeated (default: all)")
	flags.IntVar(&request.Priority, "priority", 0, "from -100 to 100; higher runs sooner")
	flags.Int64SliceVar(&request.After, "after", nil, "cards that must be done first")
	flags.StringVar(&request.Trunk, "trunk", "", "the branch to start from and land on (default: land.trunk, or the current one)")
	flags.StringVar(&request.Test, "test", "", "the test command (default: land.test, or the project's usual one)")
	flags.BoolVar(&request.Approve, "approve", false, "wait for your approval before landing, or at the end")
	flags.BoolVar(&request.PR, "pr", false, "push and open a pull request, in place of landing")
	flags.BoolVar(&request.Queue, "queue", false, "run it as soon as it may")
	return cmd
}

func (a *app) cardActionCommand(use, short string) *cobra.Command {
	words := strings.Fields(use)
	action, flagged := words[0], ""
	cmd := &cobra.Command{Use: use, Short: short, Args: takes(1, len(words)-1)}
	cmd.RunE = a.withCard(func(ctx context.Context, id int64, rest []string) error {
		with := wire.CardAction{Env: os.Environ()}
		if len(rest) > 0 && flagged != "" {
			return fault.New(fault.Usage, "%q is not expected beside the flag; give one of them", rest[0])
		} else if text := cmp.Or(flagged, strings.Join(rest, "")); action == "reassign" {
			with.Chain = []string{text}
		} else {
			with.Comment = text
		}
		c, err := a.api().ActOnCard(ctx, id, action, with)
		if err != nil {
			return err
		}
		return a.report(c, func() { sayCard(c) })
	})
	if len(words) > 2 {
		name := strings.Trim(words[2], "[]")
		cmd.Flags().StringVar(&flagged, strings.ToLower(name), "", "the same as the argument "+name)
	}
	return cmd
}

func (a *app) cardTakeCommand() *cobra.Command {
	var l launch
	cmd := &cobra.Command{Use: "take ID [-- ARGS]", Short: "Pause a card, and continue it in a terminal", Args: takes(1, -1)}
	cmd.RunE = a.withCard(func(ctx context.Context, id int64, args []string) error {
		return a.startBy(ctx, l, func(n wire.NewAgent) (wire.StartedAgent, error) {
			return a.api().TakeCard(ctx, id, wire.Continuation{
				To: n.Login, Name: n.Name, Prompt: n.Prompt, Args: args, Env: n.Env, Cols: n.Cols, Rows: n.Rows, AwaitViewer: n.AwaitViewer,
			})
		})
	})
	l.addFlags(cmd.Flags())
	cmd.Flags().StringVar(&l.Login, "to", "", "the login to continue on (default: that of its last leg)")
	cmd.Flags().StringVar(&l.Prompt, "prompt", "", "what to tell it first")
	return cmd
}

func (a *app) cardRmCommand() *cobra.Command {
	var options wire.RemovalOptions
	cmd := &cobra.Command{Use: "rm ID", Short: "Forget a card that is not running, and remove its worktree", Args: takes(1, 1)}
	cmd.RunE = a.withCard(func(ctx context.Context, id int64, _ []string) error {
		removed, err := a.api().RemoveCard(ctx, id, options)
		if err != nil {
			return err
		}
		return a.report(removed, func() {
			if say("Removed card %d.", id); removed.Worktree != nil {
				sayRemovedWorktree(*removed.Worktree)
			}
		})
	})
	cmd.Flags().BoolVar(&options.Force, "force", false, forceHelp)
	cmd.Flags().BoolVar(&options.KeepWorktree, "keep-worktree", false, "leave its worktree")
	return cmd
}
