package usage

import (
	"context"
	"math"
	"slices"
	"time"

	"belay/backend/api/wire"
	"belay/backend/store"
)

const (
	week        = 7 * 24 * time.Hour
	keepSamples = 5 * week
	// A forecast looks at this many of the latest samples, if there are enough of them over enough time.
	forecastSamples, leastSamples = 24, 3
	leastSpan                     = 10 * time.Minute
)

// sample keeps a reading for plots and forecasts: each change, and an unchanged one every ten minutes.
func sample(ctx context.Context, tx *store.Tx, w Window, changed bool) {
	gap := 10 * time.Minute
	if changed {
		gap = 0
	}
	tx.Exec(ctx, `INSERT OR REPLACE INTO usage_samples SELECT ?1, ?2, ?3, ?4, ?5, ?6 WHERE NOT EXISTS
		(SELECT 1 FROM usage_samples WHERE (login, name, model) = (?1, ?2, ?3) AND read_at > ?7)`,
		w.Login, w.Name, w.Model, w.UsedPercent, w.ResetsAt, w.ReadAt, store.At(w.ReadAt.Add(-gap)))
}

// Pace compares a weekly window with an even spend over its week.
func Pace(w Window, now time.Time) (pace string, lead float64, known bool) {
	if w.Name != "7d" || w.ResetsAt.IsZero() {
		return "", 0, false
	}
	line := min(max(100*(1-w.ResetsAt.Sub(now).Hours()/week.Hours()), 0), 100)
	switch lead = math.Round(10*(w.UsedPercent-line)) / 10; {
	case lead > 5:
		return "ahead", lead, true
	case lead < -5:
		return "behind", lead, true
	}
	return "on", lead, true
}

// Forecast is when a window fills at the rate of its samples, latest first, or zero if it lasts until its reset.
func Forecast(w Window, samples []Window, now time.Time) time.Time {
	if earlier := slices.IndexFunc(samples, func(s Window) bool { return !s.samePeriod(w) }); earlier >= 0 {
		samples = samples[:earlier]
	}
	if len(samples) < leastSamples || w.UsedPercent >= 100 {
		return time.Time{}
	}
	first := samples[len(samples)-1]
	span, used := w.ReadAt.Sub(first.ReadAt.Time), w.UsedPercent-first.UsedPercent
	if span < leastSpan || used < 1 {
		return time.Time{}
	}
	full := w.ReadAt.Add(time.Duration(float64(span) * (100 - w.UsedPercent) / used)).Round(time.Minute)
	if full.Before(now) || !w.ResetsAt.IsZero() && !full.Before(w.ResetsAt.Time) { // A time gone by means that work has paused.
		return time.Time{}
	}
	return full
}

func (s *Service) describeWindow(ctx context.Context, w Window, now time.Time) (wire.Window, error) {
	samples, err := store.All[Window](ctx, s.db, `SELECT * FROM usage_samples WHERE (login, name, model) = (?, ?, ?)
		ORDER BY read_at DESC LIMIT ?`, w.Login, w.Name, w.Model, forecastSamples)
	row := wire.Window{
		Name: w.Label(), Model: wire.OrNil(w.Model), UsedPercent: w.UsedPercent, ResetsAt: w.ResetsAt.OrNil(), ReadAt: w.ReadAt.Time,
		RunsOutAt: store.At(Forecast(w, samples, now)).OrNil(),
	}
	if pace, lead, known := Pace(w, now); known {
		row.Pace, row.Lead = &pace, &lead
	}
	return row, err
}

// History gives each window's samples since an instant, oldest first.
func (s *Service) History(ctx context.Context, since time.Time) ([]wire.Series, error) {
	samples, err := store.All[Window](ctx, s.db, `SELECT * FROM usage_samples WHERE read_at >= ?
		ORDER BY login, model, name, read_at`, store.At(since))
	all := []wire.Series{}
	for i, w := range samples {
		if i == 0 || w.warningKey() != samples[i-1].warningKey() {
			all = append(all, wire.Series{Login: string(w.Login), Name: w.Label()})
		}
		series := &all[len(all)-1]
		series.Samples = append(series.Samples, wire.Sample{At: w.ReadAt.Time, UsedPercent: w.UsedPercent, ResetsAt: w.ResetsAt.OrNil()})
	}
	return all, err
}
