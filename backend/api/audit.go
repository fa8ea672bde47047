package api

import (
	"context"

	"belay/backend/api/wire"
	"belay/backend/audit"
	"belay/backend/clock"
	"belay/backend/event"
)

func (s *Server) auditRoutes() {
	answer(s, op{"GET", "/audit", ownerOnly, "listAudit", "List who did what, newest first"},
		func(ctx context.Context, in *wire.AuditQuery) (wire.AuditTrail, error) {
			return audit.Trail(ctx, s.Agents.Events, *in, clock.Now())
		})
}

// record puts in the trail an action for which no service logs an event, unless it failed.
func (s *Server) record(ctx context.Context, failure error, kind, text string) error {
	if failure != nil {
		return failure
	}
	return s.Agents.Events.Record(context.WithoutCancel(ctx), event.Entry{Type: kind, Text: text})
}
