package team

import (
	"context"

	"belay/backend/api/wire"
)

type (
	roomInput struct {
		Room string `json:"room_id"`
	}
	roomMembersInput struct {
		Room    string   `json:"room_id"`
		Members []string `json:"members"`
	}
	roomList struct {
		Rooms []wire.Room `json:"rooms" see:"all"`
	}
)

func (s *Service) roomOperations() []Operation {
	return []Operation{
		operation("list_rooms", Reads, "List your rooms and their members. A coordinator sees all.",
			func(ctx context.Context, caller Member, _ struct{}) (list roomList, err error) {
				if caller.Coordinator {
					caller.Name = ""
				}
				list.Rooms, err = s.Rooms(ctx, caller.Name)
				return list, err
			}),
		operation("create_room", Coordinates, "Make an empty room.",
			func(ctx context.Context, _ Member, in roomInput) (wire.Room, error) {
				return s.CreateRoom(ctx, in.Room, nil)
			}),
		operation("delete_room", Coordinates, "Delete a room, withdraw its unseen messages and cancel its schedules.",
			func(ctx context.Context, _ Member, in roomInput) (wire.DeletedRoom, error) {
				return s.DeleteRoom(ctx, in.Room)
			}),
		operation("set_room_members", Coordinates, "Replace all of a room's members.",
			func(ctx context.Context, _ Member, in roomMembersInput) (wire.Room, error) {
				if in.Members == nil {
					return wire.Room{}, Invalid("give members; an empty list empties the room")
				}
				return s.ChangeRoom(ctx, in.Room, wire.RoomChange{Add: in.Members}, true)
			}),
		operation("add_room_members", Coordinates, "Add members to a room.",
			func(ctx context.Context, _ Member, in roomMembersInput) (wire.Room, error) {
				return s.ChangeRoom(ctx, in.Room, wire.RoomChange{Add: in.Members}, false)
			}),
		operation("remove_room_members", Coordinates, "Remove members from a room.",
			func(ctx context.Context, _ Member, in roomMembersInput) (wire.Room, error) {
				return s.ChangeRoom(ctx, in.Room, wire.RoomChange{Remove: in.Members}, false)
			}),
	}
}
