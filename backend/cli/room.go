package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"belay/backend/api/wire"
)

func (a *app) roomCommand() *cobra.Command {
	return parent("room", "Keep the rooms in which members talk",
		a.simple("ls", "List the rooms", 0, 0, a.listRooms),
		a.simple("show ROOM", "Describe a room", 1, 1, func(ctx context.Context, args []string) error {
			return a.reportRoom(a.api().Room(ctx, args[0]))
		}),
		a.simple("create ROOM [MEMBER...]", "Make a room", 1, -1, func(ctx context.Context, args []string) error {
			return a.reportRoom(a.api().CreateRoom(ctx, wire.NewRoom{Name: args[0], Members: args[1:]}))
		}),
		a.simple("add ROOM MEMBER...", "Add members to a room", 2, -1, func(ctx context.Context, args []string) error {
			return a.reportRoom(a.api().ChangeRoom(ctx, args[0], wire.RoomChange{Add: args[1:]}))
		}),
		a.simple("remove ROOM MEMBER...", "Take members out of a room", 2, -1, func(ctx context.Context, args []string) error {
			return a.reportRoom(a.api().ChangeRoom(ctx, args[0], wire.RoomChange{Remove: args[1:]}))
		}),
		a.simple("archive ROOM", "Close a room to new messages, and keep its name", 1, 1, func(ctx context.Context, args []string) error {
			return a.reportRoom(a.api().ArchiveRoom(ctx, args[0]))
		}),
		a.simple("rm ROOM", "Delete a room, withdraw its unseen messages and cancel its schedules", 1, 1, a.deleteRoom),
	)
}

func roomTitle(room wire.Room) string {
	if room.Archived {
		return room.Name + " (archived)"
	}
	return room.Name
}

func (a *app) reportRoom(room wire.Room, err error) error {
	if err != nil {
		return err
	}
	return a.report(room, func() { say("%s: %s", roomTitle(room), cmp.Or(strings.Join(room.Members, ", "), "no members")) })
}

func (a *app) listRooms(ctx context.Context, _ []string) error {
	rooms, err := a.api().Rooms(ctx)
	if err != nil {
		return err
	}
	return list(a, rooms, "There is no room. Start an agent, or run `belay room create NAME`.", "ROOM REPOSITORY MEMBERS", func(room wire.Room) []string {
		return []string{roomTitle(room), shortPath(wire.Or(room.Repo, "")), strings.Join(room.Members, " ")}
	})
}

func (a *app) deleteRoom(ctx context.Context, args []string) error {
	gone, err := a.api().DeleteRoom(ctx, args[0])
	if err != nil {
		return err
	}
	return a.report(gone, func() {
		say("Deleted %s. Unseen messages withdrawn: %d. Schedules cancelled: %d.", gone.Name, gone.Withdrawn, len(gone.CancelledSchedules))
	})
}
