package cli

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"belay/backend/api/wire"
)

func (a *app) tokensCommand() *cobra.Command {
	var query wire.TokenQuery
	cmd := &cobra.Command{
		Use: "tokens", Short: "Count the tokens in every conversation, and estimate their cost", Args: takes(0, 0),
		Example: "  belay tokens --since 7d\n  belay tokens --by model --client codex",
		RunE: a.withDaemon(func(ctx context.Context, _ []string) error {
			query.Caller = caller()
			report, err := a.api().Tokens(ctx, query)
			if err != nil {
				return err
			}
			for _, problem := range report.Problems {
				note("not counted: %s", problem)
			}
			return a.report(report, func() { a.printTokens(report) })
		}),
	}
	cmd.Flags().StringVar(&query.By, "by", "day", "day, model, repo, agent, login or client")
	cmd.Flags().StringVar(&query.Client, "client", "", "count only this client")
	cmd.Flags().StringVar(&query.Since, "since", "", "the first day: 2026-09-01, or 7d or 4w up to today")
	cmd.Flags().StringVar(&query.Until, "until", "", "the last day")
	return cmd
}

func (a *app) printTokens(report wire.TokenReport) {
	if len(report.Rows) == 0 {
		say("No model calls were found. They are counted from the clients' transcripts; `belay history clients` shows where Belay looks.")
		return
	}
	report.Rows = append(report.Rows, wire.TokenRow{Key: new("total"), TokenCounts: report.Totals, TokenCost: report.TokenCost})
	_ = list(a, report.Rows, "", strings.ToUpper(report.By)+" INPUT OUTPUT CACHE-READ CACHE-WRITE COST", func(row wire.TokenRow) []string {
		return []string{
			shortPath(wire.Or(row.Key, "(none)")), thousands(row.Input), thousands(row.Output), thousands(row.CacheRead), thousands(row.CacheWrite),
			costText(row.TokenCost),
		}
	}) // Only JSON can fail.
	say("\nThe cost is an estimate at the list prices of %s, whatever your plan charges.", report.PricesDate)
	if len(report.Unpriced) > 0 {
		say("It leaves out %s: no price is known. Add one to %s.", strings.Join(report.Unpriced, ", "), shortPath(report.PricesFile))
	}
}

func costText(cost wire.TokenCost) string {
	if cost.Cost == nil {
		return "unknown"
	}
	text := fmt.Sprintf("$%.2f", *cost.Cost)
	if text == "$0.00" && *cost.Cost > 0 {
		text = "<$0.01"
	}
	if len(cost.Unpriced) > 0 {
		text += " + unknown"
	}
	return text
}

func thousands(n int64) string {
	text := strconv.FormatInt(n, 10)
	for at := len(text) - 3; at > 0; at -= 3 {
		text = text[:at] + "," + text[at:]
	}
	return text
}
