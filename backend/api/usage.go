package api

import (
	"context"
	"errors"
	"time"

	"belay/backend/api/wire"
	"belay/backend/caller"
	"belay/backend/clock"
	"belay/backend/login"
)

type historyInput struct {
	Hours int `query:"hours" default:"168" minimum:"1" maximum:"840"`
}

func (s *Server) usageRoutes() {
	answer(s, op{"GET", "/usage", ownersSide, "listUsage", "List each login's windows and wall"},
		func(ctx context.Context, _ *none) ([]wire.Usage, error) {
			list, err := s.Agents.Usage.List(ctx)
			for i := 0; !ownerOnly.admits(caller.Of(ctx)) && i < len(list); i++ {
				list[i].Account = nil
			}
			return list, err
		})
	answer(s, op{"GET", "/usage/history", ownerOnly, "getUsageHistory", "Give each window's readings over time"},
		func(ctx context.Context, in *historyInput) ([]wire.Series, error) {
			return s.Agents.Usage.History(ctx, clock.Now().Add(-time.Duration(in.Hours)*time.Hour))
		})
	probe := fromCaller(s, func(ctx context.Context, place login.Place) (*none, error) {
		ids, err := s.Agents.Logins.All(ctx)
		for _, id := range ids {
			err = errors.Join(err, s.Agents.Usage.Probe(ctx, id, place))
		}
		return nil, err
	})
	register(s, op{"POST", "/usage/probe", ownerOnly, "probeUsage", "Ask each client that can be asked for its windows"}, probe)
}
