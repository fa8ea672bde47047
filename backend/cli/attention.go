package cli

import (
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"belay/backend/api/wire"
	"belay/backend/fault"
)

func (a *app) attentionCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "attention", Short: "List what waits on you", Args: takes(0, 0),
		RunE: a.withDaemon(func(ctx context.Context, _ []string) error {
			items, err := a.api().Attention(ctx)
			if err != nil {
				return err
			}
			return list(a, items, "Nothing needs you.", "ID FOR KIND WHAT", func(item wire.Attention) []string {
				return []string{strconv.FormatInt(item.ID, 10), ago(item.Since), item.Kind, item.Title + ". " + item.Detail}
			})
		}),
	}
	cmd.AddCommand(&cobra.Command{
		Use: "ack ID", Short: "Take an item off the list", Args: takes(1, 1),
		RunE: a.withDaemon(func(ctx context.Context, args []string) error {
			id, err := strconv.ParseInt(args[0], 10, 64)
			if err != nil {
				return fault.New(fault.Usage, "%q is not the id of an item; `belay attention` lists them", args[0])
			} else if err := a.api().Acknowledge(ctx, id); err != nil {
				return err
			}
			return a.report(map[string]int64{"id": id}, func() { say("Dismissed.") })
		}),
	})
	return cmd
}
