package cli

import (
	"bytes"
	"context"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"belay/backend/agent/offer"
	"belay/backend/daemon"
	"belay/backend/environ"
	"belay/backend/shell"
	"belay/backend/terminal"
	"belay/backend/terminal/quick"
)

// reporters are run by clients. Whatever goes wrong in Belay they exit 0, since other codes block the client.
var reporters = map[string]func(){"hook": hook, "statusline": statusLine}

func readPayload() []byte {
	if quick.Unreported != nil {
		return quick.Unreported
	}
	payload, _ := io.ReadAll(io.LimitReader(os.Stdin, 64<<20))
	return payload
}

func toHolder(kind terminal.Kind, payload []byte) {
	if address := os.Getenv(environ.HolderVar); address != "" {
		_ = terminal.Report(address, os.Getenv(environ.LegVar), kind, payload)
	}
}

// hook reports, and hands over any text that waits for this moment.
func hook() {
	answer, report := offer.Folder(os.Getenv(environ.OffersVar)).Take(readPayload())
	toHolder(terminal.Hook, report)
	_, _ = os.Stdout.Write(answer)
}

// statusLine reports, and then lets the user's own command draw the line.
func statusLine() {
	payload := readPayload()
	toHolder(terminal.StatusLine, payload)
	if own := os.Getenv(environ.StatusLineVar); own != "" {
		cmd := shell.Command(context.Background(), own)
		cmd.Env = environ.Env(os.Environ()).Without(environ.StatusLineVar) // Their command may itself be this one.
		cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(payload), os.Stdout, os.Stderr
		_ = cmd.Run()
	}
}

// internalCommands are the processes that Belay starts for itself.
func (a *app) internalCommands() []*cobra.Command {
	return []*cobra.Command{
		{Use: "holder", Hidden: true, RunE: func(*cobra.Command, []string) error {
			a.started = true
			return terminal.RunHolder()
		}},
		a.atLoginCommand(),
		{Use: daemon.Command, Hidden: true, RunE: a.run(func(ctx context.Context, _ []string) error {
			signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // Whoever started it may go before it reports.
			ctx, stop := untilInterrupted(ctx)
			defer stop()
			return daemon.RunDetached(ctx, a.api())
		})},
	}
}

func untilInterrupted(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}
