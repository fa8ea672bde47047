package cli

import (
	"context"
	"encoding/json"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"belay/backend/api/wire"
	"belay/backend/fault"
	"belay/backend/plain"
)

func (a *app) eventsCommand() *cobra.Command {
	var follow bool
	var limit int
	cmd := &cobra.Command{
		Use: "events [AGENT]", Short: "Print the event log, or one agent's timeline", Args: takes(0, 1),
		RunE: a.withDaemon(func(ctx context.Context, args []string) error {
			agent := append(args, "")[0]
			events, err := a.api().Events(ctx, agent, limit)
			if err != nil {
				return err
			} else if follow {
				return a.follow(ctx, agent, events)
			}
			return a.report(events, func() {
				for _, e := range events {
					a.printEvent(e)
				}
			})
		}),
	}
	cmd.Flags().BoolVarP(&follow, "follow", "f", false, "keep printing; with --json, one object a line")
	cmd.Flags().IntVar(&limit, "limit", 1000, "how many of the latest to print")
	return cmd
}

func (a *app) printEvent(e wire.Event) {
	if a.json {
		_ = json.NewEncoder(os.Stdout).Encode(e) // A closed pipe ends the process.
		return
	}
	say("%s  %-22s %-12s %-6s %s", e.At.In(time.Now().Location()).Format(time.DateTime), e.Type, wire.Or(e.Agent, "-"), e.Actor, plain.Line(e.Text, 400))
}

// follow outlasts restarts of the daemon, and misses nothing across them.
func (a *app) follow(ctx context.Context, agent string, earlier []wire.Event) error {
	var last int64
	show := func(e wire.Event) {
		if last = e.ID; agent == "" || strings.EqualFold(agent, wire.Or(e.Agent, "")) {
			a.printEvent(e)
		}
	}
	for _, e := range earlier {
		show(e)
	}
	for {
		if err := a.api().Follow(ctx, last, show); fault.Expected(err) {
			return err
		}
		time.Sleep(500 * time.Millisecond)
	}
}
