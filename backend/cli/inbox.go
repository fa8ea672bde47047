package cli

import (
	"context"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"belay/backend/api/wire"
	"belay/backend/fault"
)

func (a *app) inboxCommand() *cobra.Command {
	var history bool
	var agent string
	cmd := &cobra.Command{
		Use: "inbox", Short: "List the messages that have not been delivered", Args: takes(0, 0),
		RunE: a.withDaemon(func(ctx context.Context, _ []string) error {
			messages, err := a.api().Messages(ctx, agent, history)
			if err != nil {
				return err
			}
			return list(a, messages, "No message is waiting.", "ID AGE FROM TO STATUS REASON WHY", func(m wire.Message) []string {
				reason := wire.Or(m.Reason, "")
				if m.Escalated && m.Reason != nil {
					reason += "!"
				}
				return []string{strconv.FormatInt(m.ID, 10), ago(m.CreatedAt), m.From, m.To, m.Status, reason, wire.Or(m.Detail, "")}
			})
		}),
	}
	cmd.Flags().BoolVar(&history, "all", false, "add the latest of those that are no longer waiting")
	cmd.Flags().StringVar(&agent, "agent", "", "only those for this agent")
	about := func(verb, short string, do func(ctx context.Context, id int64) error) {
		cmd.AddCommand(&cobra.Command{Use: verb + " ID", Short: short, Args: takes(1, 1), RunE: a.withDaemon(func(ctx context.Context, args []string) error {
			id, err := strconv.ParseInt(args[0], 10, 64)
			if err != nil {
				return fault.New(fault.NotFound, "%q is not the id of a message; `belay inbox` lists them", args[0])
			}
			return do(ctx, id)
		})})
	}
	about("show", "Print a message with its body", a.showMessage)
	for verb, short := range map[string]string{"dismiss": "Make sure that a message is never delivered", "resend": "Put a message that did not arrive back in line"} {
		about(verb, short, func(ctx context.Context, id int64) error {
			m, err := a.api().ActOnMessage(ctx, id, verb)
			if err != nil {
				return err
			}
			return a.report(m, func() { sayOutcome(m) })
		})
	}
	return cmd
}

func (a *app) showMessage(ctx context.Context, id int64) error {
	m, err := a.api().Message(ctx, id)
	if err != nil {
		return err
	}
	return a.report(m, func() {
		sayOutcome(m.Message)
		say("From %s, at %s.\n\n%s", m.From, m.CreatedAt.Local().Format(time.DateTime), m.Body)
	})
}
