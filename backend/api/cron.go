package api

import (
	"context"

	"belay/backend/api/wire"
)

type (
	cronInput struct {
		Dir string `query:"dir" doc:"A folder of one repository. Every trusted one when left out."`
	}
	cronTaskInput struct {
		Dir  string `query:"dir" required:"true"`
		Name string `query:"name" required:"true"`
	}
)

func (s *Server) cronRoutes() {
	type target = body[wire.CronTarget]
	answer(s, op{"GET", "/cron", ownerOnly, "listCronTasks", "List the cron tasks, with their last results"},
		func(ctx context.Context, in *cronInput) ([]wire.CronTask, error) { return s.Cron.List(ctx, in.Dir) })
	answer(s, op{"GET", "/cron/task", ownerOnly, "getCronTask", "Describe one task"},
		func(ctx context.Context, in *cronTaskInput) (wire.CronTask, error) {
			return s.Cron.Describe(ctx, wire.CronTarget{Dir: in.Dir, Name: in.Name})
		})
	answer(s, op{"POST", "/cron/run", ownerOnly, "runCronTask", "Run a task now, and wait for its result"},
		func(ctx context.Context, in *target) (wire.CronRun, error) { return s.Cron.Run(ctx, in.Body) })
	answer(s, op{"POST", "/cron/enable", ownerOnly, "enableCronTask", "Turn a task on"},
		func(ctx context.Context, in *target) (wire.CronTask, error) { return s.Cron.Switch(ctx, in.Body, true) })
	answer(s, op{"POST", "/cron/disable", ownerOnly, "disableCronTask", "Turn a task off"},
		func(ctx context.Context, in *target) (wire.CronTask, error) {
			return s.Cron.Switch(ctx, in.Body, false)
		})
}
