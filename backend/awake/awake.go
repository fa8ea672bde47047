// Package awake keeps the machine from sleeping while there is work. Each system's hold ends with the process.
package awake

import (
	"context"
	"log/slog"
	"os"
	"strings"
	"time"

	"belay/backend/api/wire"
	"belay/backend/clock"
	"belay/backend/config"
	"belay/backend/event"
	"belay/backend/loop"
)

// Service holds the machine awake while the setting is on and something works.
type Service struct {
	Config config.Source
	Events *event.Log
	// Busy reports whether an agent or a card is working.
	Busy func(context.Context) (bool, error)

	release func() // nil while no hold is wanted
}

// Serve runs until ctx ends.
func (s *Service) Serve(ctx context.Context) {
	changes, follow := loop.New(), s.Events.Follower(ctx)
	go follow(func(e wire.Event) {
		switch topic, _, _ := strings.Cut(e.Type, "."); topic {
		case "agent", "handoff", "card", "setting":
			changes.Poke()
		}
	})
	changes.Run(ctx, "keep awake", s.step)
	s.letGo()
}

func (s *Service) step(ctx context.Context) (next time.Time, err error) {
	settings, _ := s.Config.Load("", os.Environ()) // A broken file is reported elsewhere, and keeps nothing awake.
	wanted := config.KeepAwake.In(settings)
	if wanted {
		if wanted, err = s.Busy(ctx); err != nil {
			return next, err
		}
	}
	if !wanted {
		s.letGo()
		return next, nil
	}
	if s.release == nil {
		if s.release, err = Hold(ctx); err != nil {
			slog.WarnContext(ctx, "cannot keep the machine awake", "error", err)
			s.release = func() {} // The system is asked again for the next stretch of work.
		}
	}
	return clock.Now().Add(time.Minute), nil // An edit of the settings file has no event.
}

func (s *Service) letGo() {
	if s.release != nil {
		s.release()
		s.release = nil
	}
}
