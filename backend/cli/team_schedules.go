package cli

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"belay/backend/api/wire"
	"belay/backend/plain"
)

func (a *app) teamSchedulesCommand() *cobra.Command {
	cmd := a.simple("schedules", "List the agents' reminders and schedules", 0, 0, func(ctx context.Context, _ []string) error {
		all, err := a.api().Schedules(ctx)
		if err != nil {
			return err
		}
		return list(a, all, "Nothing is scheduled. Agents do that with schedule_message and deliver_at.", "ID FROM ROOM TO NEXT REPEATS MESSAGE SKIPPED", scheduleRow)
	})
	cmd.AddCommand(a.simple("cancel ID", "Cancel a reminder or a schedule", 1, 1, func(ctx context.Context, args []string) error {
		outcome, err := a.api().CancelSchedule(ctx, args[0])
		if err != nil {
			return err
		}
		return a.report(outcome, func() { say("%s is cancelled.", args[0]) })
	}))
	return cmd
}

func scheduleRow(s wire.Schedule) []string {
	var repeats string
	if r := s.Repeat; r != nil {
		repeats = strings.Join(r.Weekdays, ",") + " " + strings.Join(r.Times, ",") + " " + r.TimeZone
	}
	return []string{
		s.ID, s.From, wire.Or(s.Room, ""), strings.Join(s.To, ","), plain.Moment(*s.NextAt, time.Now()),
		strings.TrimSpace(repeats), plain.Line(s.Excerpt, 60), wire.Or(s.LastError, ""),
	}
}
