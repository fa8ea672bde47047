package curator

import (
	"context"
	"maps"
	"strings"
	"time"

	"belay/backend/api/wire"
	"belay/backend/clock"
	"belay/backend/loop"
)

func (s *Service) notice(e wire.Event) {
	if strings.HasPrefix(e.Type, "memory.") || e.Type == "team.room" || e.Type == "team.rights" || e.Type == "team.removed" {
		s.loop.Poke()
	}
}

// step starts the runs that are due, and brings the attention list up to date.
func (s *Service) step(ctx context.Context) (next time.Time, err error) {
	// A room that is busy is noted before it is read, so that what is read of any other includes its last run.
	held := s.heldRooms()
	memories, err := s.memory.Memories(ctx)
	if err != nil {
		return next, err
	}
	now := clock.Now()
	for _, m := range memories {
		if !curated(m) || s.halted.Err() != nil || m.Pending+m.Entries == 0 && m.LastRunAt == nil {
			continue
		}
		j := s.newJob(m, wire.CurateRequest{})
		b, auto, err := s.backlogOf(ctx, m, j)
		if err != nil {
			return next, err
		}
		switch due := b.dueAt(now); {
		case !auto || due.IsZero() && m.Entries > 0: // A setting holds it back, and no event tells when that changes.
			next = loop.Earliest(next, now.Add(interval))
		case due.IsZero() || due.After(now):
			next = loop.Earliest(next, due)
		case held[m.Room].After(now):
			next = loop.Earliest(next, held[m.Room])
		default:
			j.Scheduled, j.Facts.DailyLook = true, !b.lookAt(now).After(now)
			s.start(j)
		}
	}
	return next, s.updateAttention(ctx, memories)
}

// heldRooms says until when no run is to be scheduled. The end of a run wakes the loop anyway.
func (s *Service) heldRooms() map[string]time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	held := maps.Clone(s.notBefore)
	for room := range s.running {
		held[room] = clock.Now().Add(interval)
	}
	return held
}
