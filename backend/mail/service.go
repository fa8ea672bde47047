package mail

import (
	"context"
	"log/slog"
	"os"
	"strings"
	"sync"
	"time"

	"belay/backend/agent"
	"belay/backend/api/wire"
	"belay/backend/clock"
	"belay/backend/config"
	"belay/backend/loop"
	"belay/backend/store"
)

// Service stores and delivers messages.
type Service struct {
	agents *agent.Service
	spawn  func(func(context.Context))

	mu       sync.Mutex
	couriers map[string]*courier // by recipient, while it has held messages
	meter    meter
}

// New makes the service. Spawn runs a function for as long as the daemon lives.
func New(agents *agent.Service, spawn func(func(context.Context))) *Service {
	return &Service{agents: agents, spawn: spawn, couriers: map[string]*courier{}, meter: newMeter()}
}

func (s *Service) settings() config.Settings {
	settings, _ := s.agents.Logins.Config.Load("", os.Environ()) // A broken file gives the defaults, and stops no mail.
	return settings
}

// Serve delivers what an earlier daemon left, and all that follows, until ctx ends.
func (s *Service) Serve(ctx context.Context) {
	follow := s.agents.Events.Follower(ctx)
	s.spawn(func(ctx context.Context) { loop.New().Run(ctx, "mail retention", s.Prune) })
	s.spawn(s.watchClock)
	s.spawn(func(ctx context.Context) { s.meter.loop.Run(ctx, "mail limits", s.clearLimits) })
	names, err := store.All[string](ctx, s.agents.DB, `SELECT DISTINCT recipient FROM messages WHERE resolved_at IS NULL AND status = ?`, Held)
	if err != nil {
		slog.ErrorContext(ctx, "read the mailbox", "error", err)
	}
	for _, name := range names {
		s.wake(name, true)
	}
	follow(func(e wire.Event) {
		if e.Agent != nil && !strings.HasPrefix(e.Type, "attention.") {
			s.wake(*e.Agent, e.Type == "mail.stored")
		}
	})
}

// Prune deletes what is old and needs no more reading, and says when to do so again.
func (s *Service) Prune(ctx context.Context) (time.Time, error) {
	keep := time.Duration(config.RetentionDays.In(s.settings())) * 24 * time.Hour
	return clock.Now().Add(time.Hour), s.agents.DB.Write(ctx, func(tx *store.Tx) error {
		old := store.At(clock.Now().Add(-keep))
		tx.Exec(ctx, `DELETE FROM messages WHERE resolved_at < ?1 AND NOT unseen AND coalesce(seen_at, 0) < ?1`, old)
		tx.Exec(ctx, `DELETE FROM letters WHERE coalesce(deliver_at, created_at) < ?
			AND NOT EXISTS (SELECT 1 FROM messages WHERE letter = letters.id AND letter != 0)`, old)
		return nil
	})
}

// wake pokes a recipient's courier, if it has one or is to have one.
func (s *Service) wake(name string, hire bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := strings.ToLower(name)
	c := s.couriers[key]
	if c == nil && hire {
		c = &courier{Service: s, name: name, loop: loop.New()}
		s.couriers[key] = c
		s.spawn(c.serve)
	}
	if c != nil {
		c.woken = true
		c.loop.Poke()
	}
}

// firstOutcome waits until a message has been delivered, or has been held for a reason.
func (s *Service) firstOutcome(ctx context.Context, m Message) Message {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for !m.NotBefore.After(m.CreatedAt.Time) {
		changed := s.agents.Events.Grown()
		now, err := Get(ctx, s.agents.DB, m.ID)
		if err != nil {
			break
		} else if m = now; m.Status != Held || m.Reason != "" {
			return m
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
	if ctx.Err() != nil && m.Reason == "" {
		m.Reason, m.Detail = "busy", "earlier messages are being delivered"
	}
	return m
}
