package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"
)

func (a *app) orderCommand() *cobra.Command {
	return &cobra.Command{
		Use: "order AGENT [A,B]", Short: "Show or change the logins that one agent hands off to", Args: takes(1, 2),
		Long: "Each entry is LOGIN[/MODEL][@below:N|@walled-only], best first. An empty list follows the setting `order` again.",
		RunE: a.withDaemon(func(ctx context.Context, args []string) error {
			agent, err := a.api().Agent(ctx, args[0])
			if err == nil && len(args) == 2 {
				agent, err = a.api().SetOrder(ctx, args[0], append([]string{}, strings.FieldsFunc(args[1], func(r rune) bool { return r == ',' || r == ' ' })...))
			}
			if err != nil {
				return err
			}
			return a.report(agent.Order, func() {
				if len(agent.Order) == 0 {
					say("%s follows the setting `order`.", agent.Name)
				} else {
					say("%s", strings.Join(agent.Order, ","))
				}
			})
		}),
	}
}
