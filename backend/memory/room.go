package memory

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"belay/backend/api/wire"
	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/store"
	"belay/backend/team"
)

// room is a room that has or had memory.
type room struct {
	ID, Revision      int64
	Name              string
	Repo, Curator     *string
	Enabled, Archived bool
}

const selectRooms = `SELECT id, revision, name, repo, curator, enabled, archived FROM memories JOIN rooms ON id = room `

// roomNamed reads a room's memory, on or off. An agent must be in the room.
func roomNamed(ctx context.Context, q store.Querier, name string) (r room, err error) {
	var place team.Room
	if caller := event.ActingAgent(ctx); caller == "" {
		place, err = team.RoomNamed(ctx, q, name)
	} else {
		place, err = team.RoomOf(ctx, q, name, caller)
	}
	if err != nil {
		return r, err
	}
	r, found, err := store.One[room](ctx, q, selectRooms+`WHERE id = ?`, place.ID)
	if err == nil && !found {
		err = memoryOff(place.Name)
	}
	return r, err
}

func memoryOff(room string) error {
	return team.Refuse(fault.Refused, "memory_off", "the memory of %s is off; the owner turns it on with `belay memory on --room %[1]s`", room)
}

// checkOpen refuses a room that takes no more lessons.
func (r room) checkOpen() error {
	if !r.Enabled {
		return memoryOff(r.Name)
	}
	return team.Room{Name: r.Name, Archived: r.Archived}.CheckOpen()
}

// callersRooms is the room that was named, or all of the caller's whose memory is on. It is never empty.
func callersRooms(ctx context.Context, q store.Querier, name string) ([]room, error) {
	if name != "" {
		r, err := roomNamed(ctx, q, name)
		if err == nil && !r.Enabled {
			err = memoryOff(r.Name)
		}
		return []room{r}, err
	}
	rooms, err := store.All[room](ctx, q, selectRooms+`WHERE enabled AND NOT archived
		AND (?1 = '' OR id IN (SELECT room FROM room_members WHERE member = ?1)) ORDER BY name`, event.ActingAgent(ctx))
	if err == nil && len(rooms) == 0 {
		err = team.Refuse(fault.Refused, "memory_off", "none of your rooms has memory; the owner turns it on with `belay memory on`")
	}
	return rooms, err
}

// On turns on the memory of a room, or of a folder's repository, and gives it a curator.
func (s *Service) On(ctx context.Context, in wire.MemorySwitch) (wire.Memory, error) {
	var place team.Room
	err := s.db.Write(ctx, func(tx *store.Tx) (err error) {
		if place, err = s.roomToSwitch(ctx, tx, in); err != nil {
			return err
		}
		was, _, err := store.One[room](ctx, tx, selectRooms+`WHERE id = ?`, place.ID)
		if err = cmp.Or(err, place.CheckOpen()); err != nil {
			return err
		}
		curator, err := s.team.SeatCurator(ctx, tx, place, cmp.Or(in.Curator, wire.Or(was.Curator, "")))
		if err != nil || was.Enabled && wire.Or(was.Curator, "") == curator.Name {
			return err
		}
		tx.Exec(ctx, `INSERT INTO memories (room, enabled, curator) VALUES (?1, 1, ?2) ON CONFLICT DO UPDATE SET enabled = 1, curator = ?2`, place.ID, curator.Name)
		s.log(ctx, tx, "switched", place.Name, "The memory of "+place.Name+" is on, and "+curator.Name+" curates it")
		return nil
	})
	if err != nil {
		return wire.Memory{}, err
	}
	return s.Memory(ctx, place.Name)
}

func (s *Service) roomToSwitch(ctx context.Context, tx *store.Tx, in wire.MemorySwitch) (team.Room, error) {
	if in.Room != "" {
		return team.RoomNamed(ctx, tx, in.Room)
	} else if !filepath.IsAbs(in.Dir) {
		return team.Room{}, team.Invalid("name a room, or give the full path of a repository")
	} else if _, err := os.Stat(in.Dir); err != nil {
		return team.Room{}, team.Invalid("there is no folder %s; give the path of a repository", in.Dir)
	} else if !git.IsRoot(git.Root(in.Dir)) {
		return team.Room{}, team.Invalid("%s is in no git repository; go to one, or name a room", in.Dir)
	}
	return s.team.RepositoryRoom(ctx, tx, in.Dir)
}

// Off stops a room's memory from being read, written and curated, and keeps what is stored.
func (s *Service) Off(ctx context.Context, name string) (wire.Memory, error) {
	err := s.db.Write(ctx, func(tx *store.Tx) error {
		r, err := roomNamed(ctx, tx, name)
		if err == nil && tx.Exec(ctx, `UPDATE memories SET enabled = 0 WHERE room = ? AND enabled`, r.ID) {
			s.log(ctx, tx, "switched", r.Name, "The memory of "+r.Name+" is off")
		}
		return err
	})
	if err != nil {
		return wire.Memory{}, err
	}
	return s.Memory(ctx, name)
}
