// Package tokens counts each model call in the clients' transcripts once, and keeps the count when they are gone.
package tokens

import (
	"context"
	"embed"
	"log/slog"
	"sync"

	"belay/backend/history/stores"
	"belay/backend/home"
	"belay/backend/store"
)

// Migrations are those of its database.
//
//go:embed migrations/*.sql
var Migrations embed.FS

// Service keeps the count in a database of its own, which it opens when it first has a use for it.
type Service struct {
	Home   home.Dir
	Stores *stores.Service

	// mu lets one count or report run at a time.
	mu sync.Mutex
	db *store.DB
	// sources and slots mirror their tables, and are nil when they must be read again.
	sources map[location]*source
	slots   map[int64]*slot
}

// Serve counts as the stores change, until ctx ends.
func (s *Service) Serve(ctx context.Context) {
	s.Stores.Follow(ctx, "tokens", func(ctx context.Context, changed []stores.Home) error {
		s.mu.Lock()
		defer s.mu.Unlock()
		problems, err := s.count(ctx, changed)
		for _, problem := range problems {
			slog.DebugContext(ctx, "tokens were not counted", "problem", problem)
		}
		return err
	})
	s.Close()
}

// Close waits for the count in flight.
func (s *Service) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.db != nil {
		_ = s.db.Close() // Every change has been committed.
		s.db = nil
	}
}

func (s *Service) load(ctx context.Context) (err error) {
	if s.db == nil {
		if s.db, err = store.OpenOwn(ctx, s.Home.TokensDatabase(), Migrations); err != nil {
			return err
		}
	}
	if s.sources != nil {
		return nil
	}
	sources, err := store.All[*source](ctx, s.db, `SELECT * FROM sources`)
	if err != nil {
		return err
	}
	slots, err := store.All[*slot](ctx, s.db, `SELECT * FROM slots`)
	if err != nil {
		return err
	}
	s.sources, s.slots = make(map[location]*source, len(sources)), make(map[int64]*slot, len(slots))
	for _, each := range sources {
		s.sources[each.location()] = each
	}
	for _, each := range slots {
		s.slots[each.ID] = each
	}
	return nil
}
