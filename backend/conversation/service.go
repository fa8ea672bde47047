// Package conversation reads transcripts as pages of parts, and follows them as they grow. It never writes to one.
package conversation

import (
	"context"
	"crypto/rand"
	"sync"
	"time"

	"belay/backend/event"
	"belay/backend/history/stores"
	"belay/backend/watch"
)

// Service is the reader. Its fields are set once.
type Service struct {
	Locate stores.Locator
	// Legs lists every agent's, to tell when one has left a conversation.
	Legs   func(context.Context) ([]stores.Leg, error)
	Files  *watch.Files
	Events *event.Log
	// Now is time.Now when nil.
	Now func() time.Time

	mu      sync.Mutex
	key     []byte
	indexes map[string]*index
	giant   giant
}

// Subject is what is read: one conversation, or an agent's thread.
type Subject struct {
	// Conversation is anything that Locate takes. Branch is empty for the default one.
	Conversation, Branch string
	// Agent and AgentID are of the one whose Stints are the thread, oldest first.
	Agent, AgentID string
	Stints         func(context.Context) ([]Stint, error)
}

// Stint is an agent's time in one conversation.
type Stint struct {
	Conversation string
	Since        time.Time
	// Marker and Note say how it began, unless it is the first.
	Marker, Note string
}

func (s *Service) now() time.Time {
	if s.Now == nil {
		return time.Now()
	}
	return s.Now()
}

// signingKey lasts as long as the epochs that cursors name.
func (s *Service) signingKey() []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.key == nil {
		s.key = []byte(rand.Text())
	}
	return s.key
}

func (s *Service) indexOf(id string) *index {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.indexes == nil {
		s.indexes = map[string]*index{}
	}
	if s.indexes[id] == nil {
		s.indexes[id] = &index{}
	}
	return s.indexes[id]
}
