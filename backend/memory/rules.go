package memory

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"belay/backend/api/wire"
	"belay/backend/git"
	"belay/backend/loop"
	"belay/backend/rules"
	"belay/backend/store"
)

// ruleLines implements agent.Service.Memory. A repository's room comes before the others.
func (s *Service) ruleLines(ctx context.Context, member, dir string) (rules.Rooms, error) {
	repo := ""
	if dir != "" {
		repo = git.Repository(dir)
	}
	ids, err := store.All[int64](ctx, s.db, `SELECT id FROM rooms JOIN memories ON room = id WHERE enabled AND NOT archived AND CASE
		WHEN EXISTS (SELECT 1 FROM members WHERE name = ?1) THEN id IN (SELECT room FROM room_members WHERE member = ?1)
		ELSE repo = ?2 END ORDER BY repo IS ?2 DESC, name`, member, repo)
	rooms := make(rules.Rooms, len(ids))
	for i := 0; i < len(ids) && err == nil; i++ {
		rooms[i], err = s.linesOf(ctx, ids[i])
	}
	return rooms, err
}

// linesOf puts a room's gotchas before its other entries, and the newest first.
func (s *Service) linesOf(ctx context.Context, id int64) (room rules.Room, err error) {
	type row struct {
		ID                      int64
		Kind, Title, Text, Room string
		Disputed                bool
		Entries                 int
	}
	const active = ` FROM memory_entries WHERE room = ?1 AND archived_at IS NULL `
	rows, err := store.All[row](ctx, s.db, `SELECT id, kind, title, dispute != '' AS disputed,
		iif(kind = 'gotcha' AND NOT instr(title, '→') AND NOT instr(title, '->'), text, '') AS text,
		(SELECT name FROM rooms WHERE id = ?1) AS room, (SELECT count(*)`+active+`) AS entries`+
		active+`ORDER BY kind = 'gotcha' DESC, id DESC LIMIT ?2`, id, rules.MaxLines)
	for _, e := range rows {
		if e.Disputed {
			e.Kind += " (disputed)"
		}
		if e.Text != "" { // Its title is no rule yet, and would not warn by itself.
			e.Title += " — " + e.Text
		}
		room.Name, room.Entries = e.Room, e.Entries
		room.Lines = append(room.Lines, fmt.Sprintf("- #%d %s: %s", e.ID, e.Kind, oneLine(e.Title)))
	}
	return room, err
}

// load is what a member of this room alone is given.
func (s *Service) load(ctx context.Context, id int64) (wire.MemoryLoad, error) {
	room, err := s.linesOf(ctx, id)
	parts, lines := rules.Rooms{room}.Parts()
	load := wire.MemoryLoad{Lines: lines, LeftOut: room.Entries - lines, Budget: rules.MaxParts * rules.PartSize}
	for _, part := range parts {
		load.Characters += rules.Length(part)
	}
	return load, err
}

// ServeRules keeps the agents' rule lines current, until ctx ends.
func (s *Service) ServeRules(ctx context.Context) {
	follow, renders := s.agents.Events.Follower(ctx), loop.New()
	causes := []string{"memory.switched", "memory.curated", "memory.erased", "team.room", "agent.restored", "agent.given"}
	var follower sync.WaitGroup
	defer follower.Wait()
	follower.Go(func() {
		follow(func(e wire.Event) {
			if slices.Contains(causes, e.Type) {
				renders.Poke()
			}
		})
	})
	renders.Run(ctx, "rule lines", func(ctx context.Context) (time.Time, error) { return time.Time{}, s.agents.RefreshRules(ctx) })
}
