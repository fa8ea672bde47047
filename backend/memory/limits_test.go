package memory_test

import (
	"testing"

	"belay/backend/store"
	"belay/fixtures/sized"
)

func TestWhatACuratorReadsHasALimit(t *testing.T) {
	s := newShop(t)
	s.byHand(add("a → b", "Do it", s.remember("bob", "A lesson", "a.go:1")))
	s.must(s.db.Write(t.Context(), func(tx *store.Tx) error {
		tx.Exec(t.Context(), `UPDATE memory_entries SET title = hex(zeroblob(1 << 20))`)
		return nil
	}))
	sized.Refused(t, errorOf(s.Snapshot(s.as(shopCurator), "shop", false)), "over the 2 MiB")
}
