package usage

import (
	"context"
	"fmt"
	"slices"
	"time"

	"belay/backend/client"
	"belay/backend/clock"
	"belay/backend/login"
	"belay/backend/store"
)

// Probe asks a login's client for its windows. A failure erases nothing.
func (s *Service) Probe(ctx context.Context, id login.ID, place login.Place) error {
	prober, can := id.Client().(client.UsageProber)
	if ready := s.logins.Check(ctx, id, place, login.Recent); !can || !ready.SignedIn || ready.Metered {
		return nil
	}
	opened, err := s.logins.Open(ctx, id, place)
	if err != nil {
		return err
	}
	limited, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	asked := clock.Now()
	windows, err := prober.ProbeUsage(limited, opened.Login)
	if err != nil {
		return fmt.Errorf("ask %s for its usage: %w", id.Title(), err)
	}
	return s.db.Write(ctx, func(tx *store.Tx) error {
		full := slices.ContainsFunc(windows, func(w client.Window) bool { return w.UsedPercent >= 100 })
		if err := s.Record(ctx, tx, id, windows, asked); err != nil || full || len(windows) == 0 {
			return err
		}
		// A wall with no stated reset is a spend cap, which windows say nothing of. A new one may not show in them yet.
		return s.liftWalls(ctx, tx, " has room again", `login = ? AND resets_at IS NOT NULL AND since < ?`,
			id, store.At(asked.Add(-10*time.Minute)))
	})
}
