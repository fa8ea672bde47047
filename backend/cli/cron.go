package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"belay/backend/api/wire"
	"belay/backend/plain"
)

func (a *app) cronCommand() *cobra.Command {
	about := func(verb, short string, do func(context.Context, wire.CronTarget) error) *cobra.Command {
		return &cobra.Command{Use: verb + " NAME", Short: short, Args: takes(1, 1), RunE: a.withDaemon(func(ctx context.Context, args []string) error {
			return do(ctx, wire.CronTarget{Dir: caller().Dir, Name: args[0]})
		})}
	}
	switchTo := func(verb string) func(context.Context, wire.CronTarget) error {
		return func(ctx context.Context, target wire.CronTarget) error {
			return a.printTask(a.api().SwitchCronTask(ctx, target, verb))
		}
	}
	return parent("cron", "See and run the tasks in this repository's .belay/cron", a.cronListCommand(),
		about("status", "Describe a task and its last run", func(ctx context.Context, target wire.CronTarget) error {
			return a.printTask(a.api().CronTask(ctx, target))
		}),
		about("run", "Run a task now", a.runTask),
		about("enable", "Turn a task on, on this machine", switchTo("enable")),
		about("disable", "Turn a task off, on this machine", switchTo("disable")))
}

func (a *app) cronListCommand() *cobra.Command {
	var everywhere bool
	cmd := &cobra.Command{
		Use: "list", Aliases: []string{"ls"}, Short: "List the tasks", Args: takes(0, 0),
		RunE: a.withDaemon(func(ctx context.Context, _ []string) error {
			dir := caller().Dir
			if everywhere {
				dir = ""
			}
			tasks, err := a.api().CronTasks(ctx, dir)
			if err != nil {
				return err
			}
			return list(a, tasks, "No tasks. Each is a YAML file in .belay/cron.", "NAME SCHEDULE TARGET LAST NEXT", func(t wire.CronTask) []string {
				return []string{t.Name, wire.Or(t.Schedule, ""), wire.Or(t.Target, ""), runText(t.LastRun), nextText(t)}
			})
		}),
	}
	cmd.Flags().BoolVar(&everywhere, "all", false, "those of every trusted repository")
	return cmd
}

func nextText(t wire.CronTask) string {
	switch {
	case t.Error != nil:
		return *t.Error
	case !t.Enabled:
		return "disabled"
	case t.NextAt == nil:
		return "when the daemon starts"
	}
	return plain.Moment(*t.NextAt, time.Now())
}

func runText(run *wire.CronRun) string {
	if run == nil {
		return "never run"
	}
	sent := "sent nothing"
	if run.MessageID != nil {
		sent = fmt.Sprint("sent message ", *run.MessageID)
	} else if run.Error != nil {
		sent += ": " + *run.Error
	}
	return fmt.Sprintf("%s ago, exit code %d, %s", ago(run.At), run.ExitCode, sent)
}

func (a *app) printTask(t wire.CronTask, err error) error {
	if err != nil {
		return err
	}
	return a.report(t, func() {
		say("name: %s\nfile: %s\nschedule: %s\ncommand: %s\ntarget: %s\nnext: %s\nlast: %s", t.Name, t.File,
			wire.Or(t.Schedule, "-"), wire.Or(t.Command, "-"), wire.Or(t.Target, "-"), nextText(t), runText(t.LastRun))
		if t.LastRun != nil && t.LastRun.Output != "" {
			say("\n%s", t.LastRun.Output)
		}
	})
}

func (a *app) runTask(ctx context.Context, target wire.CronTarget) error {
	run, err := a.api().RunCronTask(ctx, target)
	if err != nil {
		return err
	}
	err = a.report(run, func() {
		if say("Ran %s", runText(&run)); run.Output != "" {
			say("\n%s", run.Output)
		}
	})
	if run.Error != nil {
		return errors.New(*run.Error)
	}
	return err
}
