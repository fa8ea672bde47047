package api

import (
	"context"

	"belay/backend/api/wire"
)

func (s *Server) tokenRoutes() {
	answer(s, op{"POST", "/tokens", ownerOnly, "countTokens", "Bring the count of tokens up to date, and add it up"},
		func(ctx context.Context, in *body[wire.TokenQuery]) (wire.TokenReport, error) {
			return s.Tokens.Report(ctx, in.Body)
		})
}
