package cli

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"belay/backend/api/wire"
	"belay/backend/plain"
)

func (a *app) sendCommand() *cobra.Command {
	var request wire.NewMessage
	var file string
	var delay int
	var all bool
	cmd := &cobra.Command{
		Use: "send AGENT [TEXT]", Short: "Send a message, which waits until the agent's prompt is empty",
		Long:    "Sends TEXT, a file, both, or standard input. AGENT may be `parent`. With --all there is no AGENT.",
		Example: "  belay send shop 'Rebase on main first'\n  belay send --all --file notes.md",
		Args: func(cmd *cobra.Command, args []string) error {
			if all {
				return takes(0, 1)(cmd, args)
			}
			return takes(1, 2)(cmd, args)
		},
	}
	cmd.RunE = a.withDaemon(func(ctx context.Context, args []string) (err error) {
		if all {
			request.AllIn = caller().Dir
		} else {
			request.To, args = args[0], args[1:]
		}
		if cmd.Flags().Changed("delay") {
			request.Delay = &delay
		}
		if len(args) == 0 && file == "" && !term.IsTerminal(os.Stdin.Fd()) {
			file = "-"
		}
		if request.Text, err = withFile(strings.Join(args, ""), file, messageLimit()); err != nil {
			return err
		}
		sent, err := a.api().Send(ctx, request)
		if err != nil {
			return err
		} else if !all {
			return a.report(sent[0], func() { sayOutcome(sent[0]) })
		}
		return a.report(sent, func() {
			for _, m := range sent {
				sayOutcome(m)
			}
		})
	})
	cmd.Flags().StringVar(&file, "file", "", "add this file's text, or standard input for -")
	cmd.Flags().IntVar(&delay, "delay", 0, "deliver after this many seconds, from 1 to 3600")
	cmd.Flags().BoolVar(&request.Raw, "raw", false, "with no frame, so that it can be a slash or shell command")
	cmd.Flags().BoolVar(&request.NoEnter, "no-enter", false, "leave it in the prompt box")
	cmd.Flags().BoolVar(&request.Interrupt, "interrupt", false, "end a running turn, and go first in line")
	cmd.Flags().BoolVar(&all, "all", false, "to every running agent of this repository")
	return cmd
}

func sayOutcome(m wire.Message) {
	line := fmt.Sprintf("Message %d to %s is %s", m.ID, m.To, m.Status)
	switch {
	case m.Status == "scheduled":
		line += ", for " + m.NotBefore.Local().Format("15:04:05")
	case m.Status == "held":
		line += fmt.Sprintf(" (%s): %s. It goes in by itself once it can", wire.Or(m.Reason, ""), wire.Or(m.Detail, ""))
	case m.Detail != nil:
		line += ": " + plain.Line(*m.Detail, 300)
	}
	say("%s.", line)
}

func (a *app) interruptCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "interrupt AGENT", Short: "End an agent's turn", Args: takes(1, 1),
		RunE: a.withDaemon(func(ctx context.Context, args []string) error {
			result, err := a.api().Interrupt(ctx, args[0])
			if err != nil {
				return err
			}
			return a.report(result, func() {
				if !result.Interrupted {
					say("%s is not in a turn, so no key was pressed.", result.Agent)
				} else if say("Interrupted %s.", result.Agent); result.SavedID != nil {
					say("Its prompt came back to the box, and is saved: `belay inbox show %d`.", *result.SavedID)
				}
			})
		}),
	}
	cmd.Flags().Bool("no-enter", true, "has no effect: an interrupt is never followed by Enter")
	return cmd
}
