package api

import (
	"context"

	"belay/backend/api/wire"
	"belay/backend/land"
)

type landInput struct {
	Named
	Body wire.LandRequest
}

func (s *Server) landRoutes() {
	answer(s, op{"POST", "/agents/{name}/landings", ownAgent, "land", "Queue an agent's work to land, or join its landing that is under way"},
		func(ctx context.Context, in *landInput) (wire.Landing, error) {
			return s.Land.Ask(ctx, in.Name, in.Body)
		})
	answer(s, op{"GET", "/landings", ownersSide, "listLandings", "List landings, latest first"},
		func(ctx context.Context, in *wire.LandingQuery) ([]wire.Landing, error) {
			return land.List(ctx, s.Agents.DB, *in)
		})
	answer(s, op{"GET", "/landings/{id}", ownersSide, "getLanding", "Describe one landing"},
		func(ctx context.Context, in *idInput) (wire.Landing, error) {
			return land.Get(ctx, s.Agents.DB, in.ID)
		})
}
