package backup

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"belay/backend/store"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// notes makes a database, and returns a function that adds a row to it.
func notes(t *testing.T, derived bool) (Database, func()) {
	d := Database{Path: filepath.Join(t.TempDir(), "notes.db"), Table: "notes", Derived: derived, Migrations: fstest.MapFS{
		"migrations/1_notes.sql": {Data: []byte("-- +goose Up\nCREATE TABLE notes (id INTEGER PRIMARY KEY AUTOINCREMENT);")},
	}}
	rows := 0
	return d, func() {
		db, err := store.OpenOwn(t.Context(), d.Path, d.Migrations)
		must(t, err)
		must(t, db.Write(t.Context(), func(tx *store.Tx) error { tx.Exec(t.Context(), `INSERT INTO notes VALUES (NULL)`); return nil }))
		must(t, db.Close())
		rows++
		must(t, os.Chtimes(d.Path, time.Time{}, time.Unix(int64(rows), 0))) // Two writes may share a tick of the file system's clock.
	}
}

func TestOnlyAChangeIsBackedUp(t *testing.T) {
	d, write := notes(t, false)
	for i, step := range []struct {
		change bool
		want   int
	}{{true, 1}, {false, 1}, {true, 2}, {true, 3}, {true, 3}} {
		if step.change {
			write()
		}
		if must(t, d.BackUpIfDue(t.Context(), false)); len(d.Backups()) != step.want {
			t.Fatalf("after step %d there are %d backups, want %d", i, len(d.Backups()), step.want)
		}
	}
}

func TestBackupsAreBoundedInNumberAndSize(t *testing.T) {
	noon := time.Date(2030, time.March, 20, 12, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		derived bool
		bytes   int64
		want    string // the ages, in hours
	}{
		{false, 1 << 20, "[0 1 2 13 37 61 85 109 133]"},
		{false, 250 << 20, "[0 1 2 13]"},
		{false, 2 << 30, "[0]"},
		{true, 1 << 20, "[0]"},
	} {
		var hourly []Copy
		for age := range 24 * 30 {
			hourly = append(hourly, Copy{At: noon.Add(-time.Duration(age) * time.Hour), Bytes: c.bytes})
		}
		surplus := Database{Derived: c.derived}.surplus(hourly)
		var kept []int
		for age, each := range hourly {
			if !slices.Contains(surplus, each) {
				kept = append(kept, age)
			}
		}
		if fmt.Sprint(kept) != c.want {
			t.Errorf("%+v: kept %v", c, kept)
		}
	}
}

func TestTheBackupOnOfferOutlastsLaterOnes(t *testing.T) {
	d, write := notes(t, false)
	write()
	offered, err := d.BackUp(t.Context())
	must(t, err)
	must(t, os.WriteFile(d.Path, []byte("no database at all, whatever it is"), 0o600))
	_, err = Set{Main: d}.Prepare(t.Context(), true)
	must(t, err)
	for range keptLatest + 2 {
		write()
		must(t, d.BackUpIfDue(t.Context(), true))
	}
	if chosen, err := d.Choose(t.Context(), ""); err != nil || chosen.Name != offered.Name {
		t.Errorf("got %s, %v; want %s", chosen.Name, err, offered.Name)
	}

	must(t, d.Decline())
	for _, kept := range []bool{true, false} {
		write()
		must(t, d.BackUpIfDue(t.Context(), true))
		if _, err := d.Find(offered.Name); (err == nil) != kept && time.Now().UTC().Day() == offered.At.Day() { // A day's last is kept.
			t.Errorf("while the damaged file is there (%t), the declined backup gives %v", kept, err)
		}
		for _, aside := range d.SetAside() {
			must(t, os.Remove(aside.Path))
		}
	}
}

func TestADatabaseThatIsGoneFailsItsBackup(t *testing.T) {
	d, _ := notes(t, false)
	if err := d.BackUpIfDue(t.Context(), false); err == nil || len(d.Backups()) > 0 {
		t.Errorf("got %v, and the backups %v", err, d.Backups())
	}
}

func TestADatabaseThatCannotBeWrittenIsNamedAndLeft(t *testing.T) {
	d, write := notes(t, false)
	write()
	must(t, os.Mkdir(d.Path+"-shm", 0o700))
	if _, err := (Set{Main: d}).Prepare(t.Context(), true); !strings.Contains(fmt.Sprint(err), "notes.db-shm") || len(d.SetAside()) > 0 {
		t.Errorf("got %v, and set aside %v", err, d.SetAside())
	}
}

func TestADerivedDatabaseGoesOnFromItsBackup(t *testing.T) {
	d, write := notes(t, true)
	write()
	must(t, d.BackUpIfDue(t.Context(), false))
	write()
	must(t, d.BackUpIfDue(t.Context(), false)) // The next is due tomorrow.
	must(t, os.Truncate(d.Path, 0))
	losses, err := Set{Main: Database{Path: d.beside("main.db")}, Derived: []Database{d}}.Prepare(t.Context(), false)
	must(t, err)
	db := store.Peek(d.Path)
	defer db.Close()
	if rows, _, err := store.One[int](t.Context(), db, `SELECT count(*) FROM notes`); rows != 1 || len(losses) != 1 {
		t.Errorf("%d rows, %v; the losses are %v", rows, err, losses)
	}
}
