package memory

import (
	"context"
	"fmt"
	"strings"

	"belay/backend/api/wire"
	"belay/backend/caller"
	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/store"
	"belay/backend/team"
)

const maxPending = 200

type fragment struct {
	ID, Room, About              int64
	RoomName                     string  `db:"room_name"`
	RequestID                    *string `db:"request_id"`
	Author, Kind, Text, Evidence string
	State, Note                  string
	Entries                      store.JSON[[]int64]
	CreatedAt                    store.Time `db:"created_at"`
	DecidedAt                    store.Time `db:"decided_at"`
}

const selectFragments = withRoomName + `memory_fragments `

// actorName is a member's name, or owner, which no member can be named.
func actorName(actor string) string { return strings.TrimPrefix(actor, event.AgentActor("")) }

func (f fragment) wire() wire.MemoryFragment {
	return wire.MemoryFragment{
		ID: f.ID, Room: f.RoomName, Author: actorName(f.Author), Kind: f.Kind, Text: f.Text, Evidence: f.Evidence, About: wire.OrNil(f.About),
		State: f.State, Note: wire.OrNil(f.Note), Entries: orEmpty(f.Entries.V), CreatedAt: f.CreatedAt.Time, DecidedAt: f.DecidedAt.OrNil(),
	}
}

func nextID(ctx context.Context, tx *store.Tx) (int64, error) {
	id, _, err := store.One[int64](ctx, tx, `UPDATE memory_ids SET last = last + 1 RETURNING last`)
	return id, err
}

// Remember stores a lesson for the curator. A retry gives the same fragment, in its current state.
func (s *Service) Remember(ctx context.Context, in wire.Lesson) (wire.MemoryFragment, error) {
	var t texts
	f := fragment{
		Author: caller.Author(ctx), About: in.About, State: wire.FragmentPending, CreatedAt: store.Now(),
		Kind: t.kind(in.Kind), Text: t.required("the text", in.Text, maxFragmentText), Evidence: t.evidence(in.Evidence),
		RequestID: wire.OrNil(in.RequestID),
	}
	if len(in.RequestID) > maxRequestID {
		t.fail(team.Invalid("client_request_id has at most %d characters", maxRequestID))
	}
	if t.err != nil {
		return wire.MemoryFragment{}, t.err
	}
	err := s.db.Write(ctx, func(tx *store.Tx) error {
		r, err := roomToWrite(ctx, tx, in.Room)
		if err != nil {
			return err
		}
		f.Room, f.RoomName = r.ID, r.Name
		if err := f.findEarlier(ctx, tx); err != nil || f.ID != 0 {
			return err
		} else if err := f.checkPlace(ctx, tx); err != nil {
			return err
		} else if f.ID, err = nextID(ctx, tx); err != nil {
			return err
		}
		tx.Save(ctx, `INSERT INTO memory_fragments (id, room, author, request_id, kind, text, evidence, about, created_at)
			VALUES (:id, :room, :author, :request_id, :kind, :text, :evidence, :about, :created_at)`, f)
		s.log(ctx, tx, "remembered", r.Name, fmt.Sprintf("Fragment %d waits for the curator of %s", f.ID, r.Name))
		f, _, err = store.One[fragment](ctx, tx, selectFragments+`WHERE id = ?`, f.ID)
		return err
	})
	return f.wire(), err
}

func roomToWrite(ctx context.Context, q store.Querier, name string) (room, error) {
	rooms, err := callersRooms(ctx, q, name)
	if err != nil {
		return room{}, err
	} else if len(rooms) > 1 {
		names := each(rooms, func(r room) string { return r.Name })
		return room{}, team.Invalid("several of your rooms have memory, so name one: %s", strings.Join(names, ", "))
	}
	return rooms[0], rooms[0].checkOpen()
}

// findEarlier replaces f with the fragment that it repeats: by its request id, or with none, word for word while that one waits.
func (f *fragment) findEarlier(ctx context.Context, q store.Querier) error {
	where, args := `WHERE author = ? AND request_id = ?`, []any{f.Author, f.RequestID}
	if f.RequestID == nil {
		where = `WHERE room = ? AND state = 'pending' AND (author, kind, text, evidence, about) = (?, ?, ?, ?, ?)`
		args = []any{f.Room, f.Author, f.Kind, f.Text, f.Evidence, f.About}
	}
	was, found, err := store.One[fragment](ctx, q, selectFragments+where, args...)
	if !found {
		return err
	}
	same := was.Room == f.Room && was.Kind == f.Kind && was.About == f.About && was.Text == f.Text && was.Evidence == f.Evidence
	if !same && was.State != wire.FragmentErased {
		return team.Refuse(fault.Failed, "idempotency_conflict", "that client_request_id was used for fragment %d, which differs; use a new one for a new lesson", was.ID)
	}
	*f = was
	return nil
}

// checkPlace checks that the room has space for a new fragment, and holds what it is about.
func (f *fragment) checkPlace(ctx context.Context, q store.Querier) error {
	room, _, err := store.One[struct{ Pending, Known int }](ctx, q, `SELECT count(*) AS pending,
		count(*) FILTER (WHERE id = ?2) + (SELECT count(*) FROM memory_entries WHERE room = ?1 AND id = ?2) AS known
		FROM memory_fragments WHERE room = ?1 AND state = 'pending'`, f.Room, f.About)
	switch {
	case err != nil:
		return err
	case room.Pending >= maxPending:
		return team.Refuse(fault.Refused, "memory_full", "%d fragments already wait in %s; try again once its curator has run", room.Pending, f.RoomName)
	case f.About != 0 && room.Known == 0:
		return team.Refuse(fault.NotFound, "unknown_entry", "%s has no entry or pending fragment %d; recall finds the entry that this corrects", f.RoomName, f.About)
	}
	return nil
}
