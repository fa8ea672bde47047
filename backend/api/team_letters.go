package api

import (
	"context"

	"belay/backend/api/wire"
)

type lettersInput struct {
	Room   string `query:"room"`
	A      string `query:"a" doc:"With b, the two of a direct thread. Either may be owner."`
	B      string `query:"b"`
	Cursor string `query:"cursor"`
	Limit  int    `query:"limit"`
}

func (s *Server) letterRoutes() {
	answer(s, op{"GET", "/team/messages", ownerOnly, "listTeamMessages", "Read the thread of a room, of a pair or of the whole team, latest first"},
		func(ctx context.Context, in *lettersInput) (wire.LetterPage, error) {
			return s.Team.Thread(ctx, in.Room, in.A, in.B, in.Cursor, in.Limit)
		})
	answer(s, op{"POST", "/team/messages", ownerOnly, "postTeamMessage", "Write to a member or a room as the owner"},
		func(ctx context.Context, in *body[wire.NewLetter]) (wire.SentLetter, error) {
			return s.Team.PostAsOwner(ctx, in.Body)
		})
	answer(s, op{"GET", "/team/pairs", ownerOnly, "listTeamPairs", "List the direct threads, latest first"},
		func(ctx context.Context, _ *none) ([]wire.Conversants, error) { return s.Team.Pairs(ctx) })
}
