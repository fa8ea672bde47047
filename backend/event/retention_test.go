package event

import (
	"path/filepath"
	"testing"
	"time"

	"belay/backend/store"
)

func TestTheLogKeepsWhatIsYoungWithinBounds(t *testing.T) {
	ctx := t.Context()
	db, err := store.Open(ctx, filepath.Join(t.TempDir(), "db"))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	const count = pruneBatch + 100
	err = db.Write(ctx, func(tx *store.Tx) error { // One an hour, up to now.
		tx.Exec(ctx, `WITH RECURSIVE ages (age) AS (SELECT ?1 - 1 UNION ALL SELECT age - 1 FROM ages WHERE age > 0)
			INSERT INTO events (at, type, agent, actor, text, data) SELECT ?2 - age * 3600000, '', '', '', '', '{}' FROM ages`, count, store.Now())
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		keep Retention
		want int
	}{
		{Kept, count},
		{Retention{Age: 10000 * time.Hour, Least: 10, Most: 90}, 90},
		{Retention{Age: 49*time.Hour + 30*time.Minute, Least: 10, Most: 90}, 50},
		{Retention{Age: -time.Hour, Least: 10, Most: 90}, 10},
	} {
		err := New(db).Prune(ctx, c.keep)
		left, _ := New(db).Recent(ctx, "", 0, count)
		if err != nil || len(left) != c.want || left[len(left)-1].ID != count {
			t.Errorf("%+v left %d events, want the last %d: %v", c.keep, len(left), c.want, err)
		}
	}
}
