package usage

import (
	"context"
	"fmt"
	"math"
	"strings"
	"time"

	"belay/backend/api/wire"
	"belay/backend/attention"
	"belay/backend/client"
	"belay/backend/clock"
	"belay/backend/event"
	"belay/backend/login"
	"belay/backend/plain"
	"belay/backend/store"
)

// Window is a reading of one window.
type Window struct {
	Login       login.ID
	Name, Model string
	UsedPercent float64    `db:"used_percent"`
	ResetsAt    store.Time `db:"resets_at"`
	ReadAt      store.Time `db:"read_at"`
}

// Label names the window among its login's: "5h", "7d opus".
func (w Window) Label() string { return strings.TrimSpace(w.Name + " " + w.Model) }

// String is the reading in a sentence.
func (w Window) String() string {
	return fmt.Sprintf("%s has used %.0f%% of its %s window", w.Login.Title(), w.UsedPercent, w.Label())
}

func (w Window) warningKey() string { return "usage:" + string(w.Login) + ":" + w.Label() }

func (w Window) samePeriod(other Window) bool {
	return w.ResetsAt.Sub(other.ResetsAt.Time).Abs() <= 5*time.Minute
}

// Covers reports whether a wall or window of one scope applies to a model. Every scope applies to an unknown model.
func Covers(scope, model string) bool {
	return model == "" || strings.Contains(strings.ToLower(model), strings.ToLower(scope))
}

// Record keeps readings, unless later ones are known.
func (s *Service) Record(ctx context.Context, tx *store.Tx, id login.ID, windows []client.Window, at time.Time) error {
	for _, each := range windows {
		w := Window{
			Login: id, Name: plain.Line(each.Name, 20), Model: plain.Line(each.Model, 40), UsedPercent: max(each.UsedPercent, 0),
			ResetsAt: store.At(each.ResetsAt), ReadAt: store.At(at),
		}
		before, known, err := store.One[Window](ctx, tx, `SELECT * FROM usage_readings WHERE (login, name, model) = (?, ?, ?)`, id, w.Name, w.Model)
		if err != nil {
			return err
		} else if overtaken(at, before.ReadAt) || !w.ResetsAt.IsZero() && !w.ResetsAt.After(at) {
			continue
		}
		tx.Save(ctx, `INSERT OR REPLACE INTO usage_readings VALUES (:login, :name, :model, :used_percent, :resets_at, :read_at)`, w)
		changed := !known || !w.samePeriod(before) || math.Round(before.UsedPercent) != math.Round(w.UsedPercent)
		sample(ctx, tx, w, changed)
		if changed {
			s.events.Append(ctx, tx, event.Entry{
				Type: "usage.read", Text: w.String(), Data: event.Data{"login": id, "window": w.Label(), "used_percent": w.UsedPercent},
			})
			tx.AfterCommit(s.resets.Poke)
			if err := s.warn(ctx, tx, w); err != nil {
				return err
			}
		}
	}
	return nil
}

// warn leaves a full window to its wall, which has an item of its own.
func (s *Service) warn(ctx context.Context, tx *store.Tx, w Window) error {
	if w.UsedPercent < wire.WarningPercent || w.UsedPercent >= 100 {
		return s.attention.Clear(ctx, tx, w.warningKey())
	}
	item := attention.Item{Key: w.warningKey(), Kind: "usage", Login: string(w.Login), Title: w.String(), Detail: "It named no reset."}
	if !w.ResetsAt.IsZero() {
		item.Detail = "It resets at " + plain.Moment(w.ResetsAt.Time, clock.Now()) + "."
	}
	s.attention.Raise(ctx, tx, item)
	return nil
}

func (s *Service) forgetWindows(ctx context.Context, tx *store.Tx, where string, value any) error {
	gone, err := store.All[Window](ctx, tx, `DELETE FROM usage_readings WHERE `+where+` RETURNING *`, value)
	for _, w := range gone {
		s.events.Append(ctx, tx, event.Entry{
			Type: "usage.expired", Text: fmt.Sprintf("The reading of the %s window of %s is out of date", w.Label(), w.Login.Title()),
			Data: event.Data{"login": w.Login, "window": w.Label()},
		})
		if err := s.attention.Clear(ctx, tx, w.warningKey()); err != nil {
			return err
		}
	}
	return err
}
