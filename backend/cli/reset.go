package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"belay/backend/api/local"
	"belay/backend/api/wire"
	"belay/backend/environ"
	"belay/backend/fault"
)

func (a *app) resetCommand() *cobra.Command {
	var request wire.ResetRequest
	var file string
	cmd := &cobra.Command{
		Use: "reset AGENT", Short: "Have an agent save its state, and give it a fresh conversation", Args: takes(1, 1),
		RunE: a.withDaemon(func(ctx context.Context, args []string) (err error) {
			if min(request.Timeout, request.MinBytes, request.QuietWindow) < 1 {
				return fault.New(fault.Usage, "--timeout, --min-bytes and --quiet-window must be above zero")
			} else if request.Note, err = withFile(request.Note, file, messageLimit()); err != nil {
				return err
			}
			r, err := a.api().Reset(ctx, args[0], request)
			// An agent that waited for its own reset would keep its turn from ending.
			if err == nil && !request.DryRun && !strings.EqualFold(os.Getenv(environ.AgentVar), r.Agent) {
				r, err = a.awaitReset(ctx, r)
			}
			if err != nil {
				return err
			}
			if err = a.report(r, func() { sayReset(r) }); r.Error != nil {
				return errors.New(*r.Error)
			}
			return err
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&request.Note, "note", "", "add this to the re-orientation")
	flags.StringVar(&file, "file", "", "add this file's text to the re-orientation")
	flags.BoolVar(&request.DryRun, "dry-run", false, "print what would be sent, and change nothing")
	flags.BoolVar(&request.InterruptFirst, "interrupt-first", false, "end a running turn before asking")
	flags.IntVar(&request.Timeout, "timeout", 300, "seconds to wait for the saved state")
	flags.IntVar(&request.MinBytes, "min-bytes", 1000, "the least size of a saved state")
	flags.IntVar(&request.QuietWindow, "quiet-window", 1500, "milliseconds at rest that count as the turn's end")
	return cmd
}

func (a *app) awaitReset(ctx context.Context, r wire.Reset) (wire.Reset, error) {
	var cleared time.Time
	for r.Status != "done" && r.Status != "failed" {
		if r.Status != "reorienting" {
			cleared = time.Now()
		} else if time.Since(cleared) > 90*time.Second {
			return r, fmt.Errorf("the conversation of %s was cleared, and its re-orientation is still held; see `belay inbox`", r.Agent)
		}
		time.Sleep(200 * time.Millisecond)
		all, err := a.api().Resets(ctx, r.Agent)
		i := slices.IndexFunc(all, func(each wire.Reset) bool { return each.ID == r.ID })
		if errors.Is(err, local.ErrNotRunning) {
			return r, errors.New("the daemon stopped meanwhile; `belay up` carries the reset on")
		} else if i < 0 {
			return r, errors.Join(fmt.Errorf("the reset of %s was lost sight of", r.Agent), err)
		}
		r = all[i]
	}
	return r, nil
}

func sayReset(r wire.Reset) {
	switch r.Status {
	case "planned":
		say("--- The save request\n%s\n\n--- The re-orientation\n%s\n\n--- The briefing\n%s", *r.SaveRequest, *r.Reorientation, *r.Briefing)
	case "saving":
		say("The reset has begun. End your turn; the request to save your state comes next.")
	case "done":
		say("%s saved its state, and is at work in a fresh conversation.", r.Agent)
	}
}
