package store

import (
	"context"
	"fmt"
	"io/fs"
	"os"

	"github.com/pressly/goose/v3"
)

// Peek is OpenReadOnly for a brief look that must leave the folder as it is. A reader would otherwise make the
// write-ahead log's files, which are absent only while no daemon has the database open.
func Peek(path string) *DB {
	if _, err := os.Stat(path + walSuffix); err == nil {
		return OpenReadOnly(path)
	}
	readers := connect(path, "mode=ro&immutable=1")
	return &DB{Querier: readers, readers: readers, writer: readers}
}

// Formats are that of the database, which is 0 before its first migration, and the latest that this Belay reads.
// It is for a Peek, after any look for damage.
func (db *DB) Formats(ctx context.Context, migrations fs.FS) (current, latest int64, err error) {
	names, _ := fs.Glob(migrations, "migrations/*.sql") // The pattern is well formed.
	if latest, err = goose.NumericComponent(names[len(names)-1]); err != nil {
		return 0, 0, err
	}
	// A later SQLite may have written a schema that this one cannot parse. The pragma passes over such parts.
	const lenient = `PRAGMA writable_schema = ON; `
	_, migrated, err := One[int](ctx, db, lenient+`SELECT 1 FROM sqlite_schema WHERE name = ?`, goose.DefaultTablename)
	if migrated {
		current, _, err = One[int64](ctx, db, lenient+`SELECT coalesce(max(version_id), 0) FROM `+goose.DefaultTablename)
	}
	return current, latest, err
}

// IsBlank reports whether there is no file, or one that SQLite would take for a new database, as it does a single
// byte. To open it would delete its log.
func IsBlank(path string) bool {
	info, err := os.Stat(path)
	return err != nil || info.Size() <= 1
}

// FormatCopy is where a database is copied before it is migrated from a format.
func FormatCopy(path string, format int64) string {
	return fmt.Sprintf("%s.format-%d.backup", path, format)
}

// HasTable is false for a database that cannot be read.
func (db *DB) HasTable(ctx context.Context, name string) bool {
	_, found, _ := One[int](ctx, db, `SELECT 1 FROM sqlite_schema WHERE name = ?`, name)
	return found
}

// NewerError refuses a database that a later Belay has migrated.
type NewerError struct {
	Path            string
	Current, Latest int64
}

func (e *NewerError) Error() string {
	return fmt.Sprintf("%s is from a newer Belay: it has format %d, and this one reads up to %d. It is untouched; upgrade Belay",
		e.Path, e.Current, e.Latest)
}
