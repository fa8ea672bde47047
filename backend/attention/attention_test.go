package attention_test

import (
	"path/filepath"
	"testing"

	"belay/backend/attention"
	"belay/backend/event"
	"belay/backend/store"
)

func TestAnItemKeepsItsIDUntilItsCauseGoes(t *testing.T) {
	ctx := t.Context()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	db, err := store.Open(ctx, filepath.Join(t.TempDir(), "db"))
	must(err)
	defer db.Close()
	list := attention.List{DB: db, Events: event.New(db)}
	raise := func(title string) (id int64, shown string) {
		must(db.Write(ctx, func(tx *store.Tx) error {
			list.Raise(ctx, tx, attention.Item{Key: "key", Title: title})
			return nil
		}))
		items, err := list.Open(ctx)
		if must(err); len(items) == 0 {
			return 0, ""
		}
		return items[0].ID, items[0].Title
	}
	first, _ := raise("one")
	if id, title := raise("two\x1b[31m\nlines\u202e"); id != first || title != "two lines" {
		t.Errorf("a repeat is %d %q", id, title)
	}
	must(list.Acknowledge(ctx, first))
	if id, _ := raise("three"); id != 0 {
		t.Error("a repeat brought back an item that was dismissed")
	}
	must(db.Write(ctx, func(tx *store.Tx) error { return list.Clear(ctx, tx, "key") }))
	if id, _ := raise("four"); id <= first {
		t.Errorf("a new cause has the id %d", id)
	}
}
