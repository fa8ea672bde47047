package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"belay/backend/agent"
	"belay/backend/api/wire"
	"belay/backend/client"
	"belay/backend/client/clients"
	"belay/backend/config"
	"belay/backend/daemon"
	"belay/backend/fault"
	"belay/backend/login"
	"belay/backend/proc"
	"belay/backend/terminal"
)

// launch is an agent as the command line asks for it.
type launch struct {
	wire.NewAgent
	detach, worktree, noWorktree bool
	size                         string
}

func (l *launch) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&l.Name, "name", "", "the agent's name (default: from the folder's)")
	flags.BoolVar(&l.detach, "detach", false, "start it in the background")
	flags.StringVar(&l.size, "size", "", "the terminal's size until a viewer sets it, as 120x40")
}

func (l *launch) addWorktreeFlags(flags *pflag.FlagSet) {
	flags.BoolVar(&l.noWorktree, "no-worktree", false, "work in this folder itself, even if another agent does")
	flags.BoolVar(&l.worktree, "worktree", false, "work in a new worktree, even if no other agent is here")
	flags.BoolVar(&l.WithChanges, "with-changes", false, "start a new worktree with a copy of the uncommitted edits")
}

func (a *app) runCommand() *cobra.Command {
	var l launch
	cmd := &cobra.Command{
		Use: "run -- PROGRAM [ARGS]", Short: "Run any program in a supervised terminal", Args: takes(1, -1),
		RunE: a.run(func(ctx context.Context, args []string) error {
			l.Args = args
			return a.start(ctx, l)
		}),
	}
	cmd.Flags().SetInterspersed(false)
	l.addFlags(cmd.Flags())
	l.addPersonFlag(cmd.Flags())
	l.addWorktreeFlags(cmd.Flags())
	return cmd
}

func (a *app) clientCommands() (commands []*cobra.Command) {
	for _, each := range clients.All() {
		if runs, ok := each.(client.Terminal); ok {
			commands = append(commands, a.clientCommand(runs))
		}
	}
	return commands
}

func (a *app) clientCommand(c client.Terminal) *cobra.Command {
	l := launch{NewAgent: wire.NewAgent{Client: c.Name()}}
	cmd := &cobra.Command{
		Use: c.Name() + " [flags] [-- ARGS]", Short: "Run " + c.Title() + " here", DisableFlagParsing: true,
		Long: fmt.Sprintf("Runs %s in this terminal, supervised. Flags that Belay does not know, and all after --, go to it.\n"+
			"%s detaches and leaves it running.", c.Title(), terminal.DetachKey),
	}
	l.addFlags(cmd.Flags())
	l.addPersonFlag(cmd.Flags())
	cmd.Flags().StringVar(&l.Login, "login", "", "the login to start on")
	cmd.Flags().StringSliceVar(&l.Order, "order", nil, "the logins to hand off to, best first")
	l.addWorktreeFlags(cmd.Flags())
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		cmd.Flags().AddFlagSet(cmd.InheritedFlags())
		own, rest := splitFlags(cmd.Flags(), args)
		if err := cmd.Flags().Parse(own); err != nil {
			return err
		} else if help, _ := cmd.Flags().GetBool("help"); help {
			return cmd.Help()
		}
		return a.run(func(ctx context.Context, _ []string) error {
			if l.Args = rest; !l.detach && !c.Interactive(rest) {
				return a.runBare(ctx, c, l)
			}
			return a.start(ctx, l)
		})(cmd, nil)
	}
	return cmd
}

// splitFlags takes Belay's own long flags out of a client's command line.
func splitFlags(flags *pflag.FlagSet, args []string) (own, rest []string) {
	for i := 0; i < len(args); i++ {
		if args[i] == "--" {
			return own, append(rest, args[i+1:]...)
		}
		name, _, hasValue := strings.Cut(strings.TrimPrefix(args[i], "--"), "=")
		flag := flags.Lookup(name)
		if flag == nil || !strings.HasPrefix(args[i], "--") {
			rest = append(rest, args[i])
			continue
		}
		own = append(own, args[i])
		if flag.NoOptDefVal == "" && !hasValue && i+1 < len(args) {
			i++
			own = append(own, args[i])
		}
	}
	return own, rest
}

// runBare gives way to a client that opens no prompt, as for --version, so that its pipes and exit code are its own.
func (a *app) runBare(ctx context.Context, c client.Terminal, l launch) error {
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	if l.Login != "" {
		if err := daemon.Ensure(ctx, a.api()); err != nil {
			return err
		}
		command, err := a.api().LoginCommand(ctx, login.Qualify(c.Name(), l.Login), caller())
		if err != nil {
			return err
		}
		return become(command.Program, l.Args, command.Env)
	}
	logins := login.Service{Config: a.settings()}
	place, err := logins.PlaceOf(dir, os.Environ())
	if err != nil {
		return err
	}
	program, err := login.Program(c, place)
	if err != nil {
		return err
	}
	return become(program, l.Args, place.Env)
}

func become(program string, args, env []string) error {
	code, err := proc.Become(program, args, env)
	if err != nil {
		return err
	}
	return exitError(code)
}

func parseSize(text string) (cols, rows int, err error) {
	if _, err := fmt.Sscanf(strings.ToLower(text)+"\n", "%dx%d\n", &cols, &rows); err != nil ||
		cols < 2 || rows < 2 || cols > agent.MaxCols || rows > agent.MaxRows {
		return 0, 0, fault.New(fault.Usage, "--size must be like 120x40, from 2x2 to %dx%d, not %q", agent.MaxCols, agent.MaxRows, text)
	}
	return cols, rows, nil
}

func (a *app) start(ctx context.Context, l launch) error {
	if l.worktree && l.noWorktree {
		return fault.New(fault.Usage, "give --worktree or --no-worktree, not both")
	} else if l.worktree || l.noWorktree {
		l.Worktree = &l.worktree
	}
	return a.startBy(ctx, l, func(request wire.NewAgent) (wire.StartedAgent, error) {
		defer time.AfterFunc(3*time.Second, func() {
			if settings, err := a.settings().Load(request.Dir, request.Env); err == nil && !l.noWorktree && config.WorktreeSetup.In(settings) != "" {
				note("still starting; a new worktree first runs the command in %s", config.WorktreeSetup.Name)
			}
		}).Stop()
		return a.api().StartAgent(ctx, request)
	})
}

func (a *app) startBy(ctx context.Context, l launch, ask func(wire.NewAgent) (wire.StartedAgent, error)) (err error) {
	if l.size != "" {
		l.Cols, l.Rows, err = parseSize(l.size)
	} else if cols, rows, notTerminal := term.GetSize(os.Stdout.Fd()); notTerminal == nil && !l.detach {
		l.Cols, l.Rows = min(cols, agent.MaxCols), min(rows, agent.MaxRows)
	}
	if err != nil {
		return err
	}
	if l.Dir, err = os.Getwd(); err != nil {
		return err
	}
	l.Env, l.AwaitViewer = os.Environ(), !l.detach
	if err := daemon.Ensure(ctx, a.api()); err != nil {
		return err
	}
	started, err := ask(l.NewAgent)
	if err != nil {
		return err
	}
	if started.Notice != nil {
		note("%s", *started.Notice)
	}
	if started.SetupProblem != nil {
		note("the worktree is not ready, and `belay setup %s` tries again: %s", started.Name, *started.SetupProblem)
	}
	if started.Warning != nil {
		note("%s", *started.Warning)
	}
	if started.Client != nil {
		var tray sync.WaitGroup
		defer tray.Wait()
		// A missing tray is no reason to disturb the start; `belay` by itself says what is wrong.
		tray.Go(func() { _ = a.startTray() })
	}
	if l.detach {
		return a.report(started, func() { say("Started %s. `belay attach %[1]s` shows it.", started.Name) })
	} else if a.json {
		if err := a.report(started, nil); err != nil {
			return err
		}
	}
	return a.attach(ctx, started.Name)
}

func (a *app) attachCommand() *cobra.Command {
	return &cobra.Command{
		Use: "attach AGENT", Short: "Bring an agent's terminal here; " + terminal.DetachKey + " detaches", Args: takes(1, 1),
		RunE: a.withDaemon(func(ctx context.Context, args []string) error { return a.attach(ctx, args[0]) }),
	}
}

func (a *app) attach(ctx context.Context, name string) error {
	holder, err := a.api().Holder(ctx, name)
	if err != nil {
		return err
	}
	code, err := terminal.Attach(holder.Address)
	if errors.Is(err, terminal.ErrDetached) {
		note("detached; `belay attach %s` brings it back", name)
		return nil
	} else if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return exitError(code)
}
