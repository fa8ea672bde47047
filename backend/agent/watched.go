package agent

import (
	"context"
	"time"

	"belay/backend/clock"
	"belay/backend/terminal"
)

// SetWatching takes a board's word that the owner has just stirred on an agent's page, or has left it.
func (s *Service) SetWatching(ctx context.Context, name string, watching bool) error {
	a, err := s.Get(ctx, name)
	if err != nil {
		return err
	}
	if watching {
		s.watchedUntil.Store(a.ID, clock.Now().Add(terminal.FocusLasts))
	} else {
		s.watchedUntil.Delete(a.ID)
	}
	return nil
}

// Watched reports whether the owner is looking at an agent, on the board or in a terminal. In doubt they are not.
func (s *Service) Watched(ctx context.Context, name string) bool {
	a, err := s.Get(ctx, name)
	if err != nil {
		return false
	}
	kept, _ := s.watchedUntil.Load(a.ID)
	if until, _ := kept.(time.Time); clock.Now().Before(until) {
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, 500*time.Millisecond)
	defer cancel()
	info, err := s.Holder(a).Info(ctx)
	return err == nil && info.Watched
}
