package team

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"belay/backend/agent"
	"belay/backend/api/wire"
	"belay/backend/caller"
	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/store"
)

// Room is a stored room with its members, in order of name.
type Room struct {
	ID        int64
	Name      string
	Repo      *string
	Archived  bool
	CreatedAt store.Time `db:"created_at"`
	Members   store.JSON[[]string]
}

const selectRooms = `SELECT *, (SELECT json_group_array(member ORDER BY member) FROM room_members WHERE room = id) AS members FROM rooms `

// Has reports whether a member, spelt as it is stored, is in the room.
func (r Room) has(member string) bool { return slices.Contains(r.Members.V, member) }

// Wire is the room as it is shown.
func (r Room) wire() wire.Room {
	return wire.Room{Name: r.Name, Repo: r.Repo, Archived: r.Archived, Members: r.Members.V, CreatedAt: r.CreatedAt.Time}
}

// RoomNamed reads a room, in any letter case.
func RoomNamed(ctx context.Context, q store.Querier, name string) (Room, error) {
	room, found, err := store.One[Room](ctx, q, selectRooms+`WHERE name = ?`, agent.NormalName(name))
	if err == nil && !found {
		err = Refuse(fault.NotFound, "unknown_room", "there is no room %.60q; %s names them", name, lister(ctx, "list_rooms", "room"))
	}
	return room, err
}

// lister is the tool for an agent, and the command for the owner.
func lister(ctx context.Context, tool, command string) string {
	if caller.Author(ctx) == event.Owner {
		return "`belay " + command + " ls`"
	}
	return tool
}

// RoomOf is RoomNamed for a room that a member must be in. A coordinator is no exception.
func RoomOf(ctx context.Context, q store.Querier, name, member string) (Room, error) {
	room, err := RoomNamed(ctx, q, name)
	if err == nil && !room.has(member) {
		return Room{}, Refuse(fault.Refused, "forbidden", "%s is not in the room %s; a coordinator or the owner can add it", member, room.Name)
	}
	return room, err
}

// CheckOpen refuses a room that takes no more messages or members.
func (r Room) CheckOpen() error {
	if r.Archived {
		return Refuse(fault.Refused, "room_archived", "the room %s is archived; use another", r.Name)
	}
	return nil
}

// Rooms lists the rooms of a member, or all if none is named.
func (s *Service) Rooms(ctx context.Context, member string) ([]wire.Room, error) {
	rooms, err := store.All[Room](ctx, s.agents.DB,
		selectRooms+`WHERE ?1 = '' OR id IN (SELECT room FROM room_members WHERE member = ?1) ORDER BY archived, name`, member)
	shown := make([]wire.Room, len(rooms))
	for i, room := range rooms {
		shown[i] = room.wire()
	}
	return shown, err
}

// Room describes one room.
func (s *Service) Room(ctx context.Context, name string) (wire.Room, error) {
	room, err := RoomNamed(ctx, s.agents.DB, name)
	return room.wire(), err
}

// CreateRoom makes a room.
func (s *Service) CreateRoom(ctx context.Context, name string, members []string) (made wire.Room, err error) {
	if name = agent.NormalName(name); agent.CheckName(name) != nil {
		return made, Invalid("%.80q cannot be a room's name; use up to 64 letters, digits, dots, dashes and underscores, and no reserved word", name)
	}
	err = s.agents.DB.Write(ctx, func(tx *store.Tx) error {
		if !s.insertRoom(ctx, tx, name, nil) {
			return Refuse(fault.Failed, "room_exists", "there is a room named %s already; choose another name", name)
		}
		made, err = s.changeRoom(ctx, tx, name, wire.RoomChange{Add: members}, false)
		return err
	})
	return made, err
}

func (s *Service) insertRoom(ctx context.Context, tx *store.Tx, name string, repo *string) bool {
	made := tx.Exec(ctx, `INSERT INTO rooms (name, repo, created_at) VALUES (?, ?, ?) ON CONFLICT DO NOTHING`, name, repo, store.Now())
	if made {
		s.logRoom(ctx, tx, name, "", "The room "+name+" was made")
	}
	return made
}

func (s *Service) logRoom(ctx context.Context, tx *store.Tx, room, member, text string) {
	s.agents.Events.Append(ctx, tx, event.Entry{Type: "team.room", Agent: member, Text: text, Data: event.Data{"room": room}})
}

// ChangeRoom adds and removes members. With replace, all who are not added are removed.
func (s *Service) ChangeRoom(ctx context.Context, name string, change wire.RoomChange, replace bool) (changed wire.Room, err error) {
	err = s.agents.DB.Write(ctx, func(tx *store.Tx) error {
		changed, err = s.changeRoom(ctx, tx, name, change, replace)
		return err
	})
	return changed, err
}

func (s *Service) changeRoom(ctx context.Context, tx *store.Tx, name string, change wire.RoomChange, replace bool) (wire.Room, error) {
	room, err := RoomNamed(ctx, tx, name)
	if err == nil && len(change.Add) > 0 {
		err = room.CheckOpen()
	}
	if err == nil {
		change.Add, err = memberNames(ctx, tx, change.Add)
	}
	if err == nil {
		change.Remove, err = memberNames(ctx, tx, change.Remove)
	}
	if err != nil {
		return wire.Room{}, err
	}
	for _, member := range change.Add {
		if tx.Exec(ctx, `INSERT INTO room_members VALUES (?, ?) ON CONFLICT DO NOTHING`, room.ID, member) {
			s.logRoom(ctx, tx, room.Name, member, "Joined the room "+room.Name)
		}
	}
	for _, member := range room.Members.V {
		if slices.Contains(change.Remove, member) || replace && !slices.Contains(change.Add, member) {
			tx.Exec(ctx, `DELETE FROM room_members WHERE room = ? AND member = ?`, room.ID, member)
			s.logRoom(ctx, tx, room.Name, member, "Left the room "+room.Name)
			if _, err := s.withdrawRoom(ctx, tx, room.ID, member); err != nil {
				return wire.Room{}, err
			}
		}
	}
	room, err = RoomNamed(ctx, tx, name)
	return room.wire(), err
}

// ArchiveRoom closes a room to new messages. It keeps its name, its members and the mail on its way.
func (s *Service) ArchiveRoom(ctx context.Context, name string) (archived wire.Room, err error) {
	err = s.agents.DB.Write(ctx, func(tx *store.Tx) error {
		room, err := RoomNamed(ctx, tx, name)
		if err != nil {
			return err
		}
		if tx.Exec(ctx, `UPDATE rooms SET archived = 1 WHERE id = ? AND NOT archived`, room.ID) {
			s.logRoom(ctx, tx, room.Name, "", "The room "+room.Name+" was archived")
		}
		room.Archived = true
		archived = room.wire()
		return nil
	})
	return archived, err
}

// DeleteRoom frees a room's name, withdraws its unseen messages and cancels its schedules.
func (s *Service) DeleteRoom(ctx context.Context, name string) (gone wire.DeletedRoom, err error) {
	err = s.agents.DB.Write(ctx, func(tx *store.Tx) error {
		room, err := RoomNamed(ctx, tx, name)
		if err != nil {
			return err
		}
		gone = wire.DeletedRoom{Name: room.Name, FormerMembers: room.Members.V}
		if gone.Withdrawn, err = s.withdrawRoom(ctx, tx, room.ID, ""); err != nil {
			return err
		} else if gone.CancelledSchedules, err = schedulesOfRoom(ctx, tx, room.ID); err != nil {
			return err
		}
		tx.Exec(ctx, `DELETE FROM rooms WHERE id = ?`, room.ID)
		s.logRoom(ctx, tx, room.Name, "", "The room "+room.Name+" was deleted")
		return nil
	})
	if err == nil && s.Memory != nil {
		err = s.Memory.FinishErasing(ctx)
	}
	return gone, err
}

// joinRepository puts a new agent in the room of its repository.
func (s *Service) joinRepository(ctx context.Context, tx *store.Tx, a agent.Agent) error {
	room, err := s.RepositoryRoom(ctx, tx, a.Dir)
	if err != nil || room.Archived {
		return err
	}
	_, err = s.changeRoom(ctx, tx, room.Name, wire.RoomChange{Add: []string{a.Name}}, false)
	return err
}

// RepositoryRoom finds or makes the room of the repository that dir is in, which its worktrees share.
func (s *Service) RepositoryRoom(ctx context.Context, tx *store.Tx, dir string) (Room, error) {
	repo := git.Repository(dir)
	room, found, err := store.One[Room](ctx, tx, selectRooms+`WHERE repo = ?`, repo)
	if found || err != nil {
		return room, err
	}
	stem := agent.NameFrom(strings.TrimSuffix(filepath.Base(repo), ".git"), "repo")
	name := stem
	for n := 2; !s.insertRoom(ctx, tx, name, &repo) && n < 1000; n++ {
		name = stem + "-" + strconv.Itoa(n)
	}
	return RoomNamed(ctx, tx, name)
}
