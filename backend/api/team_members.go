package api

import (
	"context"

	"belay/backend/api/wire"
	"belay/backend/clock"
)

type (
	memberChangeInput struct {
		Named
		Body wire.MemberChange
	}
	// InRoom is the input of a route about one room. It is exported because huma reads only such embedded types.
	InRoom struct {
		Room string `path:"room"`
	}
	roomChangeInput struct {
		InRoom
		Body wire.RoomChange
	}
	ownerAnswerInput struct {
		ID   int64 `path:"id"`
		Body wire.OwnerAnswer
	}
)

func (s *Server) teamMemberRoutes() {
	answer(s, op{"GET", "/team/members", ownerOnly, "listMembers", "List the team, with each member's rights, activity and usage"},
		func(ctx context.Context, _ *none) ([]wire.Member, error) { return s.Team.Members(ctx, clock.Now()) })
	answer(s, op{"POST", "/team/members", ownerOnly, "admitMember", "Admit an agent that Belay does not start"},
		func(ctx context.Context, in *body[wire.NewMember]) (wire.Credential, error) {
			token, err := s.Team.Admit(ctx, in.Body.Name, in.Body.MemberChange)
			return wire.Credential{URL: s.URL, Name: in.Body.Name, Token: token}, err
		})
	act(s, op{"PATCH", "/team/members/{name}", ownerOnly, "changeMember", "Set a member's rights"},
		func(ctx context.Context, in *memberChangeInput) error {
			return s.Team.ChangeMember(ctx, in.Name, in.Body)
		})
	act(s, op{"DELETE", "/team/members/{name}", ownerOnly, "removeMember", "Forget an outside member"},
		func(ctx context.Context, in *Named) error { return s.Team.RemoveMember(ctx, in.Name) })
	answer(s, op{"POST", "/team/members/{name}/token", ownerOnly, "rotateMemberToken", "Replace an outside member's token"},
		func(ctx context.Context, in *Named) (wire.Credential, error) {
			credential, err := s.Team.Rotate(ctx, in.Name)
			credential.URL = s.URL
			return credential, err
		})

	answer(s, op{"GET", "/team/rooms", ownerOnly, "listRooms", "List the rooms"},
		func(ctx context.Context, _ *none) ([]wire.Room, error) { return s.Team.Rooms(ctx, "") })
	answer(s, op{"POST", "/team/rooms", ownerOnly, "createRoom", "Make a room"},
		func(ctx context.Context, in *body[wire.NewRoom]) (wire.Room, error) {
			return s.Team.CreateRoom(ctx, in.Body.Name, in.Body.Members)
		})
	answer(s, op{"GET", "/team/rooms/{room}", ownerOnly, "getRoom", "Describe a room"},
		func(ctx context.Context, in *InRoom) (wire.Room, error) { return s.Team.Room(ctx, in.Room) })
	answer(s, op{"PATCH", "/team/rooms/{room}", ownerOnly, "changeRoom", "Add members to a room, and remove others"},
		func(ctx context.Context, in *roomChangeInput) (wire.Room, error) {
			return s.Team.ChangeRoom(ctx, in.Room, in.Body, false)
		})
	answer(s, op{"POST", "/team/rooms/{room}/archive", ownerOnly, "archiveRoom", "Close a room to new messages"},
		func(ctx context.Context, in *InRoom) (wire.Room, error) { return s.Team.ArchiveRoom(ctx, in.Room) })
	answer(s, op{"DELETE", "/team/rooms/{room}", ownerOnly, "deleteRoom", "Delete a room, and withdraw its unseen messages"},
		func(ctx context.Context, in *InRoom) (wire.DeletedRoom, error) {
			return s.Team.DeleteRoom(ctx, in.Room)
		})

	answer(s, op{"GET", "/team/requests", ownerOnly, "listOwnerRequests", "List what the members ask of the owner"},
		func(ctx context.Context, _ *none) ([]wire.OwnerRequest, error) { return s.Team.OwnerRequests(ctx) })
	act(s, op{"POST", "/team/requests/{id}/answer", ownerOnly, "answerOwnerRequest", "Mail an answer, and close the request"},
		func(ctx context.Context, in *ownerAnswerInput) error { return s.Team.Answer(ctx, in.ID, in.Body.Text) })
}
