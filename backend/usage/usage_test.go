package usage_test

import (
	"path/filepath"
	"testing"
	"time"

	"belay/backend/attention"
	"belay/backend/client"
	"belay/backend/event"
	"belay/backend/store"
	"belay/backend/usage"
)

const id = "claude:default"

type books struct {
	*usage.Service
	t  *testing.T
	db *store.DB
}

func open(t *testing.T) books {
	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return books{usage.New(nil, attention.List{DB: db, Events: event.New(db)}), t, db}
}

func (b books) write(change func(*store.Tx) error) {
	b.t.Helper()
	if err := b.db.Write(b.t.Context(), change); err != nil {
		b.t.Fatal(err)
	}
}

func (b books) wall(failure client.Failure, at time.Time) (wall usage.Wall) {
	b.write(func(tx *store.Tx) (err error) {
		wall, err = b.RecordWall(b.t.Context(), tx, id, failure, at)
		return err
	})
	return wall
}

func (b books) quota(at time.Time) usage.Quota {
	b.t.Helper()
	quota, err := b.Of(b.t.Context(), id, at)
	if err != nil {
		b.t.Fatal(err)
	}
	return quota
}

func TestAWallEndsAtItsResetOrAtALaterReply(t *testing.T) {
	b, now := open(t), time.Now()
	b.wall(client.Failure{ResetsAt: now.Add(time.Hour)}, now)
	b.wall(client.Failure{ResetsAt: now.Add(time.Hour), Model: "opus"}, now)
	if len(b.quota(now.Add(61*time.Minute)).Walls) != 0 {
		t.Error("a wall outlasts its reset")
	}
	for _, c := range []struct {
		model string
		after time.Duration
		left  int
	}{{"claude-opus-5", -time.Second, 2}, {"claude-sonnet-5", time.Second, 1}, {"claude-Opus-5", time.Second, 0}} {
		b.write(func(tx *store.Tx) error { return b.RecordReply(t.Context(), tx, id, c.model, now.Add(c.after)) })
		if walls := b.quota(now).Walls; len(walls) != c.left {
			t.Errorf("after %+v the walls are %+v", c, walls)
		}
	}
}

func TestAWallWithNoResetBacksOff(t *testing.T) {
	b, now := open(t), time.Now()
	for _, minutes := range []float64{15, 30, 60, 120, 120} {
		if wall := b.wall(client.Failure{}, now); wall.Until.Sub(now).Minutes() != minutes || !wall.ResetsAt.IsZero() {
			t.Errorf("want %g minutes, got %+v", minutes, wall)
		}
		b.write(func(tx *store.Tx) error {
			tx.Exec(t.Context(), `UPDATE walls SET lifted = 1`)
			return nil
		})
	}
}

func TestOnlyTheLatestCurrentReadingCounts(t *testing.T) {
	b, now := open(t), time.Now()
	for percent, at := range map[float64]time.Time{40: now, 10: now.Add(-time.Minute)} {
		b.write(func(tx *store.Tx) error {
			return b.Record(t.Context(), tx, id, []client.Window{{Name: "5h", UsedPercent: percent, ResetsAt: now.Add(time.Hour)}}, at)
		})
	}
	if windows := b.quota(now).Windows; len(windows) != 1 || windows[0].UsedPercent != 40 {
		t.Errorf("got %+v", windows)
	}
	if windows := b.quota(now.Add(2 * time.Hour)).Windows; len(windows) != 0 {
		t.Errorf("after its reset a window still reads %+v", windows)
	}
}

func TestPaceAndForecast(t *testing.T) {
	now := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	reading := func(name string, percent float64, age, resetsIn time.Duration) usage.Window {
		return usage.Window{Name: name, UsedPercent: percent, ReadAt: store.At(now.Add(-age)), ResetsAt: store.At(now.Add(resetsIn))}
	}
	for percent, want := range map[float64]string{44: "behind", 45: "on", 55: "on", 56: "ahead"} {
		if pace, lead, _ := usage.Pace(reading("7d", percent, 0, 84*time.Hour), now); pace != want || lead != percent-50 {
			t.Errorf("%g%% at midweek is %s by %g", percent, pace, lead)
		}
	}
	for name, c := range map[string]struct {
		samples []usage.Window
		fullIn  time.Duration
	}{
		"rising":         {[]usage.Window{reading("5h", 60, 0, 3*time.Hour), reading("5h", 50, 10*time.Minute, 3*time.Hour), reading("5h", 40, 30*time.Minute, 3*time.Hour)}, time.Hour},
		"reset first":    {[]usage.Window{reading("5h", 60, 0, time.Minute), reading("5h", 50, 10*time.Minute, time.Minute), reading("5h", 40, 30*time.Minute, time.Minute)}, 0},
		"flat":           {[]usage.Window{reading("5h", 60, 0, 3*time.Hour), reading("5h", 60, 10*time.Minute, 3*time.Hour), reading("5h", 60, 30*time.Minute, 3*time.Hour)}, 0},
		"across a reset": {[]usage.Window{reading("5h", 60, 0, 3*time.Hour), reading("5h", 50, 10*time.Minute, 3*time.Hour), reading("5h", 40, 3*time.Hour, -2*time.Hour)}, 0},
	} {
		if got := usage.Forecast(c.samples[0], c.samples, now); got.IsZero() != (c.fullIn == 0) || !got.IsZero() && got.Sub(now) != c.fullIn {
			t.Errorf("%s: runs out at %s", name, got)
		}
	}
}

func TestAWallFromBeforeTheClockWasSetBackHidesNoNewOne(t *testing.T) {
	b, now := open(t), time.Now().Truncate(time.Second)
	b.wall(client.Failure{}, now.Add(time.Hour))
	if wall := b.wall(client.Failure{ResetsAt: now.Add(5 * time.Hour)}, now); !wall.ResetsAt.Equal(now.Add(5 * time.Hour)) {
		t.Errorf("the wall is %+v", wall)
	}
}
