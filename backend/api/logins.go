package api

import (
	"context"

	"belay/backend/api/wire"
)

func (s *Server) loginRoutes() {
	answer(s, op{"GET", "/usage", anyAgent, "listUsage", "List each login's windows and wall"},
		func(ctx context.Context, _ *none) ([]wire.Usage, error) {
			ids, err := s.Agents.Logins.All(ctx)
			if err != nil {
				return nil, err
			}
			return s.Agents.Usage.List(ctx, ids)
		})
	act(s, op{"POST", "/logins/recheck", ownerOnly, "recheckLogins", "Look again for a successor of each agent that is waiting"},
		func(context.Context, *none) error {
			s.Handoffs.Reconsider()
			return nil
		})
}
