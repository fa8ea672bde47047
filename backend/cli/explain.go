package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"belay/backend/api/wire"
	"belay/backend/client"
	"belay/backend/environ"
	"belay/backend/fault"
	"belay/backend/files"
	"belay/backend/login"
	"belay/backend/screen"
)

const (
	maxErrorText = 1 << 20
	maxCapture   = 64 << 20
)

func (a *app) explainCommand() *cobra.Command {
	return parent("explain", "Show how Belay reads a screen or an error", a.explainScreenCommand(), a.explainWallCommand())
}

// capable finds a client that has a capability.
func capable[T any](name, lacking string) (found T, err error) {
	if name == "" {
		return found, fault.New(fault.Usage, "name the client with --client: %s", strings.Join(login.ClientNames(), ", "))
	}
	id, err := login.Parse(name)
	found, ok := id.Client().(T)
	if err == nil && !ok {
		err = fault.New(fault.Usage, "Belay %s of %s", lacking, id.Title())
	}
	return found, err
}

func (a *app) explainScreenCommand() *cobra.Command {
	var name, size string
	cmd := &cobra.Command{
		Use: "screen FILE", Short: "Replay raw terminal output, and say whether the prompt is clear", Args: takes(1, 1),
		RunE: a.run(func(_ context.Context, args []string) error {
			reader, err := capable[client.Terminal](name, "does not read the screen")
			if err != nil {
				return err
			}
			cols, rows, err := parseSize(size)
			if err != nil {
				return err
			}
			capture, err := readInput(args[0], maxCapture, io.ReadAll, fmt.Sprintf("%d MiB for a capture; keep its end", maxCapture>>20))
			if err != nil {
				return err
			}
			prompt := reader.ReadScreen(screen.Replay(capture, cols, rows))
			return a.report(map[string]any{
				"clear": prompt.Clear(), "reason": prompt.Reason, "working": prompt.Working,
				"draft": wire.OrNil(prompt.Draft), "question": wire.OrNil(prompt.Question),
			}, func() {
				if prompt.Clear() {
					say("clear: %s", prompt.Reason)
				} else {
					say("%s", strings.TrimSpace(fmt.Sprintf("not clear: %s\n%s", prompt.Reason, prompt.Draft+prompt.Question)))
				}
			})
		}),
	}
	cmd.Flags().StringVar(&name, "client", "", "the client that drew it")
	cmd.Flags().StringVar(&size, "size", "120x40", "the terminal's size")
	return cmd
}

func (a *app) explainWallCommand() *cobra.Command {
	var name, nowText string
	cmd := &cobra.Command{
		Use: "wall < TEXT", Short: "Classify an error text, and find its reset in the zone of TZ", Args: takes(0, 0),
		RunE: a.run(func(context.Context, []string) error {
			classifier, err := capable[client.ErrorClassifier](name, "does not read the errors")
			if err != nil {
				return err
			}
			now := time.Now()
			if nowText != "" {
				if now, err = time.Parse(time.RFC3339, strings.ToUpper(nowText)); err != nil {
					return fault.New(fault.Usage, "--now must be like 2026-01-31T15:04:05Z, not %q", nowText)
				}
			}
			now = now.In(environ.Env(os.Environ()).Zone())
			text, err := readInput("-", maxErrorText, files.Text, fmt.Sprintf("%d MiB for an error text; keep its end", maxErrorText>>20))
			if err != nil {
				return err
			}
			return a.printFailure(classifier.ClassifyError(string(text), now), now)
		}),
	}
	cmd.Flags().StringVar(&name, "client", "", "the client that printed it")
	cmd.Flags().StringVar(&nowText, "now", "", "when it was printed, in RFC 3339")
	return cmd
}

func (a *app) printFailure(failure client.Failure, now time.Time) error {
	wall := failure.Class == client.ClassWall
	return a.report(map[string]any{
		"wall": wall, "class": failure.Class, "resets_at": wire.OrNil(failure.ResetsAt.UTC()), "model": wire.OrNil(failure.Model),
	}, func() {
		switch {
		case !wall:
			say("not a wall: %s", failure.Class)
		case failure.ResetsAt.IsZero():
			say("wall, with no reset time")
		default:
			say("wall, until %s", failure.ResetsAt.In(now.Location()).Format(time.RFC3339))
		}
	})
}
