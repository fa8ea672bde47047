// Package usage keeps what the clients report of each login's windows and walls.
package usage

import (
	"context"
	"fmt"
	"math"
	"time"

	"belay/backend/api/wire"
	"belay/backend/client"
	"belay/backend/event"
	"belay/backend/login"
	"belay/backend/loop"
	"belay/backend/store"
)

// Service keeps the readings.
type Service struct {
	db     *store.DB
	events *event.Log
	resets loop.Loop
}

// New makes the service. Walls lift only while Serve runs.
func New(db *store.DB, events *event.Log) *Service {
	return &Service{db: db, events: events, resets: loop.New()}
}

// Window is the latest reading of one window.
type Window struct {
	Login       login.ID
	Name        string
	UsedPercent float64    `db:"used_percent"`
	ResetsAt    store.Time `db:"resets_at"`
	ReadAt      store.Time `db:"read_at"`
}

// Quota is what is known of one login at an instant.
type Quota struct {
	Windows []Window
	Walls   []Wall
}

// Record keeps a reading, unless a later one is known.
func (s *Service) Record(ctx context.Context, tx *store.Tx, id login.ID, windows []client.Window, at time.Time) error {
	for _, window := range windows {
		before, known, err := store.One[Window](ctx, tx, `SELECT * FROM usage_windows WHERE login = ? AND name = ?`, id, window.Name)
		if err != nil {
			return err
		} else if before.ReadAt.After(at) {
			continue
		}
		tx.Exec(ctx, `INSERT OR REPLACE INTO usage_windows VALUES (?, ?, ?, ?, ?)`,
			id, window.Name, window.UsedPercent, store.At(window.ResetsAt), store.At(at))
		moved := before.ResetsAt.Sub(window.ResetsAt).Abs() > time.Minute
		if !known || moved || math.Round(before.UsedPercent) != math.Round(window.UsedPercent) {
			s.events.Append(ctx, tx, event.Entry{
				Type: "usage.read", Text: fmt.Sprintf("%s has used %.0f%% of its %s window", id.Title(), window.UsedPercent, window.Name),
				Data: event.Data{"login": id, "window": window.Name, "used_percent": window.UsedPercent},
			})
		}
	}
	return nil
}

// Of reads a login's quota. A window that has reset since its reading is unknown, and so absent.
func (s *Service) Of(ctx context.Context, id login.ID, now time.Time) (quota Quota, err error) {
	quota.Windows, err = store.All[Window](ctx, s.db, `SELECT * FROM usage_windows
		WHERE login = ?1 AND coalesce(resets_at > ?2, TRUE) ORDER BY name`, id, store.At(now))
	if err == nil {
		quota.Walls, err = store.All[Wall](ctx, s.db, `SELECT * FROM walls
			WHERE login = ? AND NOT lifted AND until > ? ORDER BY model`, id, store.At(now))
	}
	return quota, err
}

// List reports on some logins.
func (s *Service) List(ctx context.Context, ids []login.ID) ([]wire.Usage, error) {
	list := make([]wire.Usage, len(ids))
	for i, id := range ids {
		quota, err := s.Of(ctx, id, time.Now())
		if err != nil {
			return nil, err
		}
		list[i] = wire.Usage{Login: string(id), Client: id.ClientName(), Title: id.Title(), Windows: []wire.Window{}}
		if len(quota.Walls) > 0 {
			wall := quota.Walls[0]
			list[i].Walled, list[i].ResetsAt, list[i].Reason = true, wall.ResetsAt.OrNil(), &wall.Reason
		}
		for _, w := range quota.Windows {
			list[i].Windows = append(list[i].Windows, wire.Window{
				Name: w.Name, UsedPercent: w.UsedPercent, ResetsAt: w.ResetsAt.OrNil(), ReadAt: w.ReadAt.Time,
			})
		}
	}
	return list, nil
}
