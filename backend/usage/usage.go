// Package usage keeps what the clients report of each login's windows and walls.
package usage

import (
	"context"
	"slices"
	"time"

	"belay/backend/api/wire"
	"belay/backend/attention"
	"belay/backend/clock"
	"belay/backend/event"
	"belay/backend/login"
	"belay/backend/loop"
	"belay/backend/store"
)

// Service keeps the readings.
type Service struct {
	db        *store.DB
	events    *event.Log
	attention attention.List
	logins    *login.Service
	resets    loop.Loop
}

// New makes the service. Walls and windows reset only while Serve runs.
func New(logins *login.Service, list attention.List) *Service {
	return &Service{db: list.DB, events: list.Events, attention: list, logins: logins, resets: loop.New()}
}

// Quota is what is known of one login at an instant.
type Quota struct {
	Windows []Window
	Walls   []Wall
}

// ScopeOf is the model that a window binds, or "" for all. A client that names no model's window reports the one behind
// a model's wall as the login's.
func (q Quota) ScopeOf(w Window) string {
	for _, wall := range q.Walls {
		if w.Model == "" && w.UsedPercent >= 100 && !w.ResetsAt.IsZero() && w.samePeriod(Window{ResetsAt: wall.ResetsAt}) &&
			!slices.ContainsFunc(q.Windows, func(own Window) bool { return own.Model == wall.Model && own.UsedPercent >= 100 }) {
			return wall.Model
		}
	}
	return w.Model
}

// Of reads a login's quota. A window that has reset since its reading is unknown, and so absent.
func (s *Service) Of(ctx context.Context, id login.ID, now time.Time) (quota Quota, err error) {
	quota.Windows, err = store.All[Window](ctx, s.db, `SELECT * FROM usage_readings
		WHERE login = ?1 AND coalesce(resets_at > ?2, TRUE) ORDER BY model, name`, id, store.At(now))
	if err == nil {
		quota.Walls, err = store.All[Wall](ctx, s.db, `SELECT * FROM walls
			WHERE login = ? AND NOT lifted AND until > ? ORDER BY model`, id, store.At(now))
	}
	return quota, err
}

// List reports on every login.
func (s *Service) List(ctx context.Context) ([]wire.Usage, error) {
	ids, err := s.logins.All(ctx)
	list := make([]wire.Usage, len(ids))
	for i := 0; err == nil && i < len(ids); i++ {
		list[i], err = s.describe(ctx, ids[i], clock.Now())
	}
	return list, err
}

func (s *Service) describe(ctx context.Context, id login.ID, now time.Time) (row wire.Usage, err error) {
	quota, err := s.Of(ctx, id, now)
	if err != nil {
		return row, err
	}
	account, seen, err := s.logins.AccountOf(ctx, id)
	row = wire.Usage{
		Login: string(id), Client: id.ClientName(), Title: id.Title(), Windows: make([]wire.Window, len(quota.Windows)),
		Seen:    seen || id.Name() != login.DefaultName || len(quota.Windows)+len(quota.Walls) > 0,
		Account: wire.OrNil(account.Account), Plan: wire.OrNil(account.Plan),
	}
	if len(quota.Walls) > 0 {
		wall := quota.Walls[0]
		row.Walled, row.Model, row.ResetsAt, row.Reason = true, wire.OrNil(wall.Model), wall.ResetsAt.OrNil(), &wall.Reason
	}
	for i := 0; err == nil && i < len(quota.Windows); i++ {
		row.Windows[i], err = s.describeWindow(ctx, quota.Windows[i], now)
	}
	return row, err
}

// Forget drops all that is known of a login.
func (s *Service) Forget(ctx context.Context, tx *store.Tx, id login.ID) error {
	for _, table := range []string{"usage_readings", "usage_samples", "walls"} {
		tx.Exec(ctx, `DELETE FROM `+table+` WHERE login = ?`, id)
	}
	return s.attention.ClearLogin(ctx, tx, string(id))
}

// Serve lifts each wall and forgets each window when its time comes, until ctx ends.
func (s *Service) Serve(ctx context.Context) {
	s.resets.Run(ctx, "usage", func(ctx context.Context) (time.Time, error) {
		err := s.db.Write(ctx, func(tx *store.Tx) error {
			if err := s.liftWalls(ctx, tx, " can be used again", `until <= ?`, store.Now()); err != nil {
				return err
			}
			tx.Exec(ctx, `DELETE FROM usage_samples WHERE read_at < ?`, store.At(clock.Now().Add(-keepSamples)))
			return s.forgetWindows(ctx, tx, `resets_at <= ?`, store.Now())
		})
		if err != nil {
			return time.Time{}, err
		}
		next, _, err := store.One[store.Time](ctx, s.db, `SELECT min(until) FROM
			(SELECT until FROM walls WHERE NOT lifted UNION ALL SELECT resets_at FROM usage_readings)`)
		return next.Time, err
	})
}

// TryNow stops believing that a login is out, since quota sometimes comes back early.
func (s *Service) TryNow(ctx context.Context, id login.ID) error {
	return s.db.Write(ctx, func(tx *store.Tx) error {
		if err := s.forgetWindows(ctx, tx, `login = ? AND used_percent >= 100`, id); err != nil {
			return err
		}
		return s.liftWalls(ctx, tx, " is to be tried again", `login = ?`, id)
	})
}
