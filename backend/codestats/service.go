// Package codestats counts a trunk's commits and lines from git alone, and keeps the count of each room fresh.
package codestats

import (
	"context"
	"os"
	"sync"

	"belay/backend/api/wire"
	"belay/backend/clock"
	"belay/backend/config"
	"belay/backend/environ"
	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/loop"
	"belay/backend/store"
	"belay/backend/team"
	"belay/backend/watch"
)

// Service counts.
type Service struct {
	db     *store.DB
	events *event.Log
	config config.Source
	files  *watch.Files
	rooms  func(ctx context.Context, member string) ([]wire.Room, error)

	loop         loop.Loop
	repositories sync.Map // of path to *repository
	stale        sync.Map // of a room's repository to when it is to be counted again
}

// New makes the service. Rooms are counted only while Serve runs.
func New(db *store.DB, events *event.Log, source config.Source, files *watch.Files, broker *team.Service) *Service {
	return &Service{db: db, events: events, config: source, files: files, rooms: broker.Rooms, loop: loop.New()}
}

// Count counts a repository as it is now, by the caller's days.
func (s *Service) Count(ctx context.Context, query wire.CodeStatsQuery) (stats wire.CodeStats, err error) {
	if query.Room != "" {
		if query.Dir, err = s.repositoryOf(ctx, query.Room); err != nil {
			return stats, err
		}
	}
	env := environ.Env(query.Env)
	if len(env) == 0 {
		env = os.Environ()
	}
	r, err := s.locate(ctx, query.Dir, env)
	if err != nil {
		return stats, err
	}
	defer s.markStale(r.path) // The board then agrees, even after a change that moved no ref.
	return s.count(ctx, r, env, clock.Now().In(env.Zone()))
}

// OfRoom reads the last count of a room's repository. It runs no git.
func (s *Service) OfRoom(ctx context.Context, room string) (wire.RoomCodeStats, error) {
	repo, err := s.repositoryOf(ctx, room)
	if err != nil {
		return wire.RoomCodeStats{}, err
	}
	last, err := s.stored(ctx, repo)
	return wire.RoomCodeStats{Stats: last.Stats.V, Problem: last.Problem}, err
}

func (s *Service) repositoryOf(ctx context.Context, name string) (string, error) {
	room, err := team.RoomNamed(ctx, s.db, name)
	if err == nil && room.Repo == nil {
		err = fault.New(fault.NotFound, "the room %s belongs to no repository; name a folder with --repo", room.Name)
	}
	return wire.Or(room.Repo, ""), err
}

type lastCount struct {
	Repo, Problem string
	Stats         store.JSON[*wire.CodeStats]
	DueAt         store.Time `db:"due_at"`
}

func (s *Service) stored(ctx context.Context, repo string) (lastCount, error) {
	last, _, err := store.One[lastCount](ctx, s.db, `SELECT * FROM code_stats WHERE repo = ?`, repo)
	return last, err
}
