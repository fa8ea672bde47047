// Package history keeps one index of the conversations in every client's store. It never writes to a store.
package history

import (
	"context"
	"embed"
	"errors"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"belay/backend/api/wire"
	"belay/backend/attention"
	"belay/backend/config"
	"belay/backend/history/stores"
	"belay/backend/loop"
	"belay/backend/store"
)

// Migrations are those of its database.
//
//go:embed migrations/*.sql
var Migrations embed.FS

// Service owns history.db, which is apart from the main database so that indexing holds up no agent.
type Service struct {
	Stores    *stores.Service
	Config    config.Source
	Attention attention.List
	// Agents gives each agent's name and current conversation.
	Agents func(context.Context) ([]Worker, error)

	db *store.DB
	// Listing the stores is quick, and reading them whole is not, so each has its own turn.
	listing, reading turn
	reader           loop.Loop
	// Whoever has the listing turn owns these two.
	seen       map[stores.Home]map[string]seen
	knownHomes []stores.Home

	archiveFine atomic.Bool
	archiving   sync.Mutex

	mu       sync.Mutex
	progress map[string]*progress
	failures map[failureKey]error
}

// Worker is an agent, as far as history cares.
type Worker struct {
	Name string
	// Conversation is an id in history, or "".
	Conversation string
	Running      bool
}

// Open opens the index, which is closed when Serve returns.
func (s *Service) Open(ctx context.Context) (err error) {
	s.listing, s.reading, s.reader = make(turn, 1), make(turn, 1), loop.New()
	s.seen, s.progress, s.failures = map[stores.Home]map[string]seen{}, map[string]*progress{}, map[failureKey]error{}
	s.db, err = store.OpenOwn(ctx, s.Config.Home.HistoryDatabase(), Migrations)
	return errors.Join(err, os.RemoveAll(s.unpacked()))
}

// Serve keeps the index current.
func (s *Service) Serve(ctx context.Context) {
	defer s.db.Close()
	var running sync.WaitGroup
	defer running.Wait()
	running.Go(func() {
		s.reader.Run(ctx, "history text", func(ctx context.Context) (time.Time, error) { return time.Time{}, s.readAll(ctx) })
	})
	select { // The command that started the daemon goes first.
	case <-time.After(time.Second):
	case <-ctx.Done():
	}
	s.Stores.Follow(ctx, "history", func(ctx context.Context, changed []stores.Home) error {
		s.Stores.MakeWay(ctx)
		return s.scan(ctx, changed, false)
	})
}

// Refresh brings the list up to date with the stores, and if asked the text and the archive too.
func (s *Service) Refresh(ctx context.Context, request wire.HistoryRefresh) error {
	if err := s.Stores.Notice(ctx, request.Env, request.Dir); err != nil {
		return err
	}
	if err := s.scanAll(ctx, request.Full); err != nil || !request.Text {
		return err
	}
	return s.readAll(ctx)
}

func (s *Service) scanAll(ctx context.Context, full bool) error {
	homes, err := s.Stores.Homes(ctx)
	if err != nil {
		return err
	}
	return s.scan(ctx, homes, full)
}

type options struct{ fullText, archive bool }

func (s *Service) options() (options, error) {
	settings, err := s.Config.Load("", os.Environ())
	return options{config.FullText.In(settings), config.Archive.In(settings)}, err
}

// turn is a lock that a caller can give up waiting for.
type turn chan struct{}

func (t turn) take(ctx context.Context) error {
	select {
	case t <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (t turn) release() { <-t }
