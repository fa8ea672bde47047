package store

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func migrations(statements ...string) fstest.MapFS {
	files := fstest.MapFS{}
	for i, statement := range statements {
		files[string(rune('1'+i))+"_step.sql"] = &fstest.MapFile{Data: []byte("-- +goose Up\n" + statement + ";")}
	}
	return files
}

func count(t *testing.T, path string, files fstest.MapFS) int {
	t.Helper()
	db, err := open(t.Context(), path, files)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	n, _, err := One[int](t.Context(), db, `SELECT count(*) FROM notes`)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func TestAMigrationIsPrecededByABackup(t *testing.T) {
	path := filepath.Join(t.TempDir(), "é 100%?#.db")
	const first = "CREATE TABLE notes (n); INSERT INTO notes VALUES (1)"
	count(t, path, migrations(first))
	if n := count(t, path, migrations(first, "DELETE FROM notes")); n != 0 {
		t.Errorf("the migration left %d rows", n)
	}
	if n := count(t, path+".format-1.backup", migrations(strings.Replace(first, "(1)", "(1), (2)", 1))); n != 1 {
		t.Errorf("the backup has %d rows", n)
	}
	if _, err := open(t.Context(), path, migrations(first)); err == nil || !strings.Contains(err.Error(), "upgrade Belay") {
		t.Errorf("an older Belay opened a newer database: %v", err)
	}
}

func TestAFailedStatementUndoesTheTransaction(t *testing.T) {
	path, files := filepath.Join(t.TempDir(), "db"), migrations("CREATE TABLE notes (n UNIQUE)")
	db, err := open(t.Context(), path, files)
	if err != nil {
		t.Fatal(err)
	}
	err = db.Write(t.Context(), func(tx *Tx) error {
		tx.AfterCommit(func() { t.Error("told of a commit that did not happen") })
		for _, n := range []int{1, 1, 2} {
			tx.Exec(t.Context(), `INSERT INTO notes VALUES (?)`, n)
		}
		return nil
	})
	if err := errors.Join(err, db.Close()); err == nil || count(t, path, files) != 0 {
		t.Errorf("the transaction went through: %v", err)
	}
}

func TestNoRowIsTheZeroValue(t *testing.T) {
	db, err := open(t.Context(), filepath.Join(t.TempDir(), "db"), migrations("CREATE TABLE notes (n)"))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if row, found, err := One[struct{ N *int }](t.Context(), db, `SELECT n FROM notes`); row.N != nil || found || err != nil {
		t.Errorf("got %v, %v, %v", row, found, err)
	}
}
