//go:build linux

package main

import (
	"context"
	"slices"
	"sync"
	"time"

	"belay/backend/api/local"
	"belay/backend/api/wire"
)

// stream is the event log as a board gets it, resuming from the last id after each break.
type stream struct {
	mu     sync.Mutex
	events []wire.Event
	hangUp context.CancelFunc
}

func (s *stream) follow(ctx context.Context, api local.Client) {
	for ; ctx.Err() == nil; sleep(ctx, 100*time.Millisecond) {
		connection, hangUp := context.WithCancel(ctx)
		s.mu.Lock()
		s.hangUp = hangUp
		s.mu.Unlock()
		_ = api.Follow(connection, max(s.latest(), 1), func(e wire.Event) { // It breaks with each fault. The gaps are checked at the end.
			s.mu.Lock()
			defer s.mu.Unlock()
			s.events = append(s.events, e)
		})
		hangUp()
	}
}

func (s *stream) drop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.hangUp()
}

func (s *stream) latest() int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.events) == 0 {
		return 0
	}
	return s.events[len(s.events)-1].ID
}

func (s *stream) after(id int64) []wire.Event {
	s.mu.Lock()
	defer s.mu.Unlock()
	first := len(s.events)
	for first > 0 && s.events[first-1].ID > id {
		first--
	}
	return slices.Clone(s.events[first:])
}

func raises(e wire.Event, kinds ...string) bool {
	kind, _ := e.Data["kind"].(string)
	return (e.Type == "attention.raised" || e.Type == "attention.updated") && slices.Contains(kinds, kind)
}
