// Package store opens the database. Each service owns its tables and its SQL.
package store

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"path/filepath"

	"github.com/jmoiron/sqlx"
	_ "modernc.org/sqlite" // The driver.
)

// DB reads through a pool, and writes through Write alone.
type DB struct {
	Querier
	readers, writer *sqlx.DB
}

// Querier is a DB or a Tx.
type Querier = sqlx.QueryerContext

// Open creates or migrates the database at path.
func Open(ctx context.Context, path string) (*DB, error) {
	return OpenOwn(ctx, path, Migrations)
}

// OpenOwn is Open for a service with a database of its own, whose long writes would hold up everyone else's.
// The files are in a folder named migrations.
func OpenOwn(ctx context.Context, path string, files fs.FS) (*DB, error) {
	migrations, _ := fs.Sub(files, "migrations") // Sub fails only on a malformed path.
	return open(ctx, path, migrations)
}

// OpenReadOnly is for a command that must answer with the daemon down. It migrates nothing.
func OpenReadOnly(path string) *DB {
	readers := connect(path, "mode=ro")
	return &DB{Querier: readers, readers: readers, writer: readers}
}

func connect(path, options string) *sqlx.DB {
	name := (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath()
	// MustOpen only checks that the driver exists.
	return sqlx.MustOpen("sqlite", "file:"+name+"?_pragma=busy_timeout(10000)&"+options)
}

// Compact rewrites the file, so that nothing deleted lingers in it.
func (db *DB) Compact(ctx context.Context) error {
	_, err := db.writer.ExecContext(ctx, `VACUUM; PRAGMA wal_checkpoint(TRUNCATE)`)
	return err
}

// Close waits for the queries in flight.
func (db *DB) Close() error { return errors.Join(db.readers.Close(), db.writer.Close()) }

// All reads every row. The list is never nil.
func All[T any](ctx context.Context, q Querier, query string, args ...any) ([]T, error) {
	rows := []T{}
	if err := sqlx.SelectContext(ctx, q, &rows, query, args...); err != nil {
		return nil, failure(ctx, "read", err)
	}
	return rows, nil
}

// One reads the first row, if there is one.
func One[T any](ctx context.Context, q Querier, query string, args ...any) (row T, found bool, err error) {
	err = sqlx.GetContext(ctx, q, &row, query, args...)
	if errors.Is(err, sql.ErrNoRows) {
		var none T // sqlx has already filled the row's pointers.
		return none, false, nil
	} else if err != nil {
		return row, false, failure(ctx, "read", err)
	}
	return row, true, nil
}
