package api

import (
	"context"

	"belay/backend/api/wire"
)

type textIDInput struct {
	ID string `path:"id"`
}

func (s *Server) scheduleRoutes() {
	answer(s, op{"GET", "/team/schedules", ownerOnly, "listSchedules", "List the agents' reminders and schedules, soonest first"},
		func(ctx context.Context, _ *none) ([]wire.Schedule, error) { return s.Team.Schedules(ctx) })
	answer(s, op{"POST", "/team/schedules/{id}/cancel", ownerOnly, "cancelSchedule", "Cancel a reminder or a schedule"},
		func(ctx context.Context, in *textIDInput) (wire.Cancellation, error) {
			return s.Team.CancelSchedule(ctx, in.ID)
		})
}
