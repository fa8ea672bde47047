// Package cli is the command line. A command parses, calls the daemon once and prints.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"belay/backend/api/local"
	"belay/backend/client/portable"
	"belay/backend/config"
	"belay/backend/daemon"
	"belay/backend/fault"
	"belay/backend/home"
	"belay/backend/login"
	"belay/backend/plain"
	"belay/backend/version"
)

// app is what every command shares.
type app struct {
	home home.Dir
	json bool
	// started is set once a command's own code runs. Any error before that is one of usage.
	started bool
}

// maxError bounds an error that quotes a huge argument. Its start and its remedy stay.
const maxError = 8 << 10

// exitError ends a command with a code and no message.
type exitError int

func (c exitError) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// Main runs a command line and returns its exit code.
func Main(args []string) int {
	if len(args) > 0 && args[0] == portable.ShimCommand {
		return hookShim(args[1:])
	}
	if len(args) > 0 && reporters[args[0]] != nil { // Clients run these all the time, so they skip everything else.
		defer func() { _ = recover() }()
		switch {
		case slices.ContainsFunc(args[1:], isOutsideFlag):
			reportFromOutside(args[0], args[1:])
		case len(args) > 2 && args[0] == "hook" && args[1] == "--memory":
			rulesHook(args[2:])
		default:
			reporters[args[0]]()
		}
		return 0
	}
	var a app
	root := a.commands()
	root.SetArgs(args)
	if len(args) > 0 && strings.HasPrefix(args[0], cobra.ShellCompRequestCmd) {
		a.addCompletions(root)
	}
	cmd, err := root.ExecuteContextC(context.Background())
	if code, ok := errors.AsType[exitError](err); ok || err == nil {
		return int(code)
	}
	fmt.Fprintln(os.Stderr, "belay: "+plain.Clip(strings.TrimSpace(plain.Text(err.Error())), maxError))
	switch kind := fault.KindOf(err); {
	case !a.started:
		fmt.Fprintf(os.Stderr, "See `%s --help`.\n", cmd.CommandPath())
		return 2
	case kind == fault.Usage:
		return 2
	case kind == fault.Refused:
		return 3
	case kind == fault.Blocked:
		return fault.ExitBlocked
	}
	return 1
}

func (a *app) commands() *cobra.Command {
	root := &cobra.Command{
		Use:   "belay",
		Short: "Belay keeps coding agents working",
		Long: "Belay keeps coding agents working: it supervises their terminals, hands the task to another login at a usage limit,\n" +
			"and tells you when a person is needed. By itself, `belay` starts the daemon, the tray and the window.",
		Example: "  belay claude          work as usual, supervised\n  belay demo            see a hand-off, with no account",
		Version: version.Version, SilenceErrors: true, SilenceUsage: true,
		RunE: a.run(a.openEverything),
	}
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print JSON")
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		if !strings.HasPrefix(err.Error(), "unknown shorthand") && !strings.HasPrefix(err.Error(), "bad flag") {
			return err
		}
		return fmt.Errorf("%w; put -- before text that starts with a dash", err)
	})
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	group("Start an agent", append(a.clientCommands(), a.runCommand())...)
	group("Work with agents", a.lsCommand(), a.attachCommand(), a.screenCommand(), a.diffCommand(), a.typeCommand(), a.handoffCommand(),
		a.orderCommand(), a.setupCommand(), a.endCommand(), a.restoreCommand(), a.rmCommand(), a.worktreesCommand())
	group("Land their work", a.landCommand(), a.landingsCommand())
	group("Work in the background", a.cardCommand())
	group("Talk to agents", a.sendCommand(), a.inboxCommand(), a.interruptCommand(), a.resetCommand(), a.cronCommand(), a.whoamiCommand(),
		a.mcpCommand())
	group("Run a team", a.teamCommand(), a.roomCommand(), a.memoryCommand())
	group("Share the board", a.shareCommand())
	group("Look back", a.historyCommand(), a.tokensCommand(), a.repoCommand(), a.auditCommand())
	group("See what is going on", a.attentionCommand(), a.notificationsCommand(), a.notifyCommand(), a.usageCommand(), a.eventsCommand(), a.explainCommand(), a.openCommand())
	group("Set up", a.upCommand(), a.downCommand(), a.statusCommand(), a.loginCommand(), a.harnessCommand(), a.customCommand(), a.configCommand(), a.trustCommand(), a.tokenCommand(),
		a.backupCommand(), a.demoCommand(), a.doctorCommand(), a.completionCommand(), a.uninstallCommand())
	root.AddCommand(a.internalCommands()...)
	root.AddCommand(a.installerCommands()...)
	return root
}

type action func(ctx context.Context, args []string) error

// run makes a command's code of an action.
func (a *app) run(do action) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) (err error) {
		a.started = true
		if a.home, err = home.Find(); err != nil {
			return err
		}
		return do(cmd.Context(), args)
	}
}

// withDaemon is run for an action that needs the daemon, which is started if it must be.
func (a *app) withDaemon(do action) func(*cobra.Command, []string) error {
	return a.run(func(ctx context.Context, args []string) error {
		if err := daemon.Ensure(ctx, a.api()); err != nil {
			return err
		}
		return do(ctx, args)
	})
}

func (a *app) api() local.Client { return local.Client{Home: a.home} }

func (a *app) settings() config.Source {
	return config.Source{Home: a.home, Clients: login.ClientNames()}
}

// ownerOnly guards the commands that act on the owner's files with no daemon between.
func ownerOnly() error {
	if local.InsideAgent() {
		return fault.New(fault.Refused, "only the owner may do this; run the command outside the agent")
	}
	return nil
}

// takes checks the number of arguments, and shows the command's form when it is wrong.
func takes(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		form := strings.TrimSuffix(cmd.UseLine(), " [flags]")
		if len(args) < least {
			return fmt.Errorf("an argument is missing; the form is `%s`", form)
		} else if most >= 0 && len(args) > most {
			return fmt.Errorf("%q is not expected here; the form is `%s`", args[most], form)
		}
		return nil
	}
}

// parent is a command that only holds others.
func parent(use, short string, children ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, RunE: func(_ *cobra.Command, args []string) error {
		names := make([]string, len(children))
		for i, child := range children {
			names[i] = child.Name()
		}
		if len(args) > 0 {
			return fmt.Errorf("%s has no command %q; it has %s", use, args[0], strings.Join(names, ", "))
		}
		return fmt.Errorf("%s needs one of %s", use, strings.Join(names, ", "))
	}}
	cmd.AddCommand(children...)
	return cmd
}
