package store

import (
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func TestARepeatedQuerySeesEachNewCommit(t *testing.T) {
	db, err := open(t.Context(), filepath.Join(t.TempDir(), "db"), migrations("CREATE TABLE notes (n); INSERT INTO notes VALUES (0), (0)"))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	for want := range mostPrepared + 3 {
		if err := db.Write(t.Context(), func(tx *Tx) error { tx.Exec(t.Context(), `UPDATE notes SET n = ?`, want); return nil }); err != nil {
			t.Fatal(err)
		}
		var readers sync.WaitGroup
		// One leaves a row unread, and a statement that was not reset would keep its old view.
		for _, query := range []string{`SELECT n FROM notes`, fmt.Sprint(`SELECT n FROM notes -- `, want), fmt.Sprint(`SELECT n FROM notes -- `, want)} {
			readers.Go(func() {
				if n, _, err := One[int](t.Context(), db, query); n != want || err != nil {
					t.Errorf("%s gave %d, %v; want %d", query, n, err, want)
				}
			})
		}
		readers.Wait()
	}
	if pool, _ := db.Querier.(*prepared); len(pool.statements) != mostPrepared {
		t.Errorf("%d statements are kept", len(pool.statements))
	}
	if _, err := All[int](t.Context(), db, `SELECT missing FROM notes`); err == nil || !strings.Contains(err.Error(), "missing") {
		t.Errorf("a wrong query gave %v", err)
	}
}
