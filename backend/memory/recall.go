package memory

import (
	"context"
	"slices"
	"strings"

	"belay/backend/api/wire"
	"belay/backend/caller"
	"belay/backend/clock"
	"belay/backend/store"
	"belay/backend/team"
)

const maxRecallIDs = 20

// Recall searches the caller's rooms, reads entries by id, or lists the caller's own fragments. It never gives another's fragment.
func (s *Service) Recall(ctx context.Context, in wire.Recall) (out wire.Recalled, err error) {
	out = wire.Recalled{Entries: []wire.MemoryEntry{}, Fragments: []wire.MemoryFragment{}, Missing: []int64{}}
	asked := slices.DeleteFunc([]bool{strings.TrimSpace(in.Query) != "", len(in.IDs) > 0, in.Mine}, func(given bool) bool { return !given })
	if len(asked) != 1 {
		return out, team.Invalid("give one of query, ids and mine")
	} else if len(in.IDs) > maxRecallIDs {
		return out, team.Invalid("recall reads at most %d ids at a time; ask again for the rest", maxRecallIDs)
	}
	rooms, err := callersRooms(ctx, s.db, in.Room)
	if err != nil {
		return out, err
	}
	roomIDs := each(rooms, func(r room) int64 { return r.ID })
	switch {
	case in.Mine:
		out.Fragments, err = shown[fragment](ctx, s.db, selectFragments+`WHERE author = ? AND room`+inList+
			`AND (decided_at IS NULL OR decided_at > ?) ORDER BY id DESC`, caller.Author(ctx), list(roomIDs), store.At(clock.Now().Add(-keepFragments)))
	case len(in.IDs) > 0:
		ids := union(nil, in.IDs...)
		out.Entries, err = entriesByID(ctx, s.db, roomIDs, ids)
		out.Missing = slices.DeleteFunc(ids, func(id int64) bool {
			return slices.ContainsFunc(out.Entries, func(e wire.MemoryEntry) bool { return e.ID == id })
		})
	default:
		out.Entries, err = s.find(ctx, Scope{Rooms: roomIDs}, in.Query)
	}
	return out, err
}

func (s *Service) find(ctx context.Context, in Scope, query string) ([]wire.MemoryEntry, error) {
	ids, err := Search(ctx, s.db, in, query)
	if err != nil {
		return nil, err
	}
	return entriesByID(ctx, s.db, in.Rooms, ids)
}
