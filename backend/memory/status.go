package memory

import (
	"context"

	"belay/backend/api/wire"
	"belay/backend/clock"
	"belay/backend/store"
	"belay/backend/team"
)

// Memories describes every room that has or had memory.
func (s *Service) Memories(ctx context.Context) ([]wire.Memory, error) {
	rooms, err := store.All[room](ctx, s.db, selectRooms+`ORDER BY archived, NOT enabled, name`)
	all := make([]wire.Memory, len(rooms))
	for i := 0; err == nil && i < len(rooms); i++ {
		all[i], err = s.describe(ctx, rooms[i])
	}
	return all, err
}

// Memory describes one room's memory.
func (s *Service) Memory(ctx context.Context, name string) (wire.Memory, error) {
	r, err := roomNamed(ctx, s.db, name)
	if err != nil {
		return wire.Memory{}, err
	}
	return s.describe(ctx, r)
}

type counts struct {
	Entries, Archived, Disputed, Pending, Failures int
	Oldest, Checked, Ran, Looked                   store.Time
}

func countsOf(ctx context.Context, q store.Querier, r room) (counts, error) {
	c, _, err := store.One[counts](ctx, q, `WITH runs AS (SELECT * FROM memory_runs WHERE room = ?1 AND NOT by_hand) SELECT * FROM
		(SELECT count(*) AS entries, count(nullif(dispute, '')) AS disputed, min(checked_at) AS checked FROM memory_entries WHERE room = ?1 AND archived_at IS NULL),
		(SELECT count(*) AS archived FROM memory_entries WHERE room = ?1 AND archived_at IS NOT NULL),
		(SELECT count(*) AS pending, min(created_at) AS oldest FROM memory_fragments WHERE room = ?1 AND state = 'pending'),
		(SELECT max(ended_at) AS ran, max(ended_at) FILTER (WHERE error = '' AND facts ->> 'daily_look') AS looked,
			count(*) FILTER (WHERE facts ->> 'cut_short' IS NOT 1 AND id > (SELECT coalesce(max(id), 0) FROM runs WHERE error = '')) AS failures FROM runs)`, r.ID)
	return c, err
}

func (s *Service) describe(ctx context.Context, r room) (wire.Memory, error) {
	c, err := countsOf(ctx, s.db, r)
	if err != nil {
		return wire.Memory{}, err
	}
	load, err := s.load(ctx, r.ID)
	_, curating := s.curating.Load(r.Name)
	return wire.Memory{
		Room: r.Name, Repo: r.Repo, Enabled: r.Enabled, RoomArchived: r.Archived, Curator: r.Curator, Revision: r.Revision,
		Entries: c.Entries, Archived: c.Archived, Disputed: c.Disputed, Pending: c.Pending, Failures: c.Failures, Curating: curating, Load: load,
		OldestPendingAt: c.Oldest.OrNil(), OldestCheckAt: c.Checked.OrNil(), LastRunAt: c.Ran.OrNil(), LastLookAt: c.Looked.OrNil(),
	}, err
}

// ByCurator gives list_agents the backlog of each curator's rooms.
func (s *Service) ByCurator(ctx context.Context) (map[string][]team.Curated, error) {
	rooms, err := store.All[room](ctx, s.db, selectRooms+`WHERE enabled AND NOT archived AND curator IS NOT NULL ORDER BY name`)
	curated := map[string][]team.Curated{}
	for _, r := range rooms {
		c, err := countsOf(ctx, s.db, r)
		if err != nil {
			return nil, err
		}
		row := team.Curated{Room: r.Name, Pending: c.Pending, Failures: c.Failures}
		if c.Pending > 0 {
			row.OldestSeconds = new(int(clock.Since(c.Oldest.Time).Seconds()))
		}
		curated[*r.Curator] = append(curated[*r.Curator], row)
	}
	return curated, err
}
