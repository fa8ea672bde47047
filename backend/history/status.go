package history

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"belay/backend/api/wire"
	"belay/backend/client"
	"belay/backend/client/clients"
	"belay/backend/history/stores"
	"belay/backend/store"
)

// The phases of wire.HistoryStatus.
const (
	listing  = "listing"
	indexing = "indexing"
)

type progress struct{ done, total, workers int64 }

// failureKey names a transcript, or with no path a whole store.
type failureKey struct {
	home stores.Home
	path string
}

// begin starts a phase, or joins it, until end is called.
func (s *Service) begin(phase string, total int64) (end func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.progress[phase] == nil {
		s.progress[phase] = &progress{total: total}
	}
	s.progress[phase].workers++
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.progress[phase].workers--; s.progress[phase].workers == 0 {
			delete(s.progress, phase)
		}
	}
}

func (s *Service) advance(phase string, done, total int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.progress[phase].done += done
	s.progress[phase].total += total
}

// fail records why something could not be read, or with nil that it could.
func (s *Service) fail(key failureKey, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if delete(s.failures, key); err != nil {
		s.failures[key] = err
	}
}

// Status says how far the index has got, and what it has of each client.
func (s *Service) Status(ctx context.Context) (wire.HistoryStatus, error) {
	options, err := s.options()
	status := wire.HistoryStatus{Phase: "idle", FullText: options.fullText, Clients: []wire.HistoryClient{}}
	if err != nil {
		return status, err
	}
	homes, err := s.Stores.Homes(ctx)
	if err != nil {
		return status, err
	}
	for _, each := range clients.All() {
		if _, listed := each.(client.Historian); !listed {
			continue
		}
		_, readable := each.(client.Skimmer)
		_, resumes := each.(client.Resumer)
		entry := wire.HistoryClient{Name: each.Name(), Title: each.Title(), Readable: readable, CanContinue: resumes, Homes: []string{}}
		if entry.Conversations, _, err = store.One[int](ctx, s.db,
			`SELECT count(DISTINCT key) FROM conversations WHERE client = ? AND NOT hidden`, each.Name()); err != nil {
			return status, err
		}
		for _, home := range homes {
			if home.Login.ClientName() == each.Name() {
				entry.Homes = append(entry.Homes, home.Dir)
			}
		}
		entry.Error = wire.OrNil(s.trouble(each.Name(), homes))
		status.Clients, status.Conversations = append(status.Clients, entry), status.Conversations+entry.Conversations
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, phase := range []string{indexing, listing} {
		if p := s.progress[phase]; p != nil && p.total > 0 {
			status.Phase, status.Done, status.Total = phase, min(p.done, p.total), p.total
		}
	}
	return status, nil
}

func (s *Service) trouble(clientName string, homes []stores.Home) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var texts []string
	for key, err := range s.failures {
		if key.home.Login.ClientName() == clientName && slices.Contains(homes, key.home) {
			texts = append(texts, fmt.Sprintf("%s cannot be read: %v", filepath.Join(key.home.Dir, key.path), err))
		}
	}
	switch len(texts) {
	case 0:
		return ""
	case 1:
		return texts[0]
	}
	return fmt.Sprintf("%s (and %d more)", slices.Min(texts), len(texts)-1)
}
