package store

import (
	"context"
	"errors"
	"fmt"
	"os"

	"belay/backend/files"
)

// Origin says how a database came to be in its place. It is kept in the file, so it holds for a copy made by hand.
type Origin int

// The origins.
const (
	// Continuous has recorded all that has happened.
	Continuous Origin = iota
	// Copied is a backup, after which anything may have happened.
	Copied
	// Restored is a backup whose ids carry on from those of the database that it replaced.
	Restored
	// Replacement stands in for a damaged database.
	Replacement
)

// Origin reads the mark.
func (db *DB) Origin(ctx context.Context) (Origin, error) {
	origin, _, err := One[Origin](ctx, db, `PRAGMA application_id`)
	return origin, err
}

// SetOrigin changes the mark.
func (t *Tx) SetOrigin(ctx context.Context, origin Origin) {
	t.Exec(ctx, fmt.Sprintf(`PRAGMA application_id = %d`, origin))
}

// Sequence is the last id that a table has given out.
type Sequence struct {
	Name string
	Seq  int64
}

// Sequences lists those of the tables that never use an id twice.
func (db *DB) Sequences(ctx context.Context) ([]Sequence, error) {
	return All[Sequence](ctx, db, `SELECT name, seq FROM sqlite_sequence`)
}

// SkipIDs makes a table's next id greater than last.
func (t *Tx) SkipIDs(ctx context.Context, table string, last int64) {
	if !t.Exec(ctx, `UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = ?`, last, table) {
		t.Exec(ctx, `INSERT INTO sqlite_sequence VALUES (?, ?)`, table, last)
	}
}

// CopyTo writes the database as it stands to one private file, whole or not at all. Writers carry on meanwhile.
func (db *DB) CopyTo(ctx context.Context, target string, origin Origin) error {
	return files.ReplaceWith(target, func(empty *os.File) error {
		if _, err := db.writer.ExecContext(ctx, `VACUUM INTO ?`, empty.Name()); err != nil {
			return failure(ctx, "copy", err)
		}
		return Mark(ctx, empty.Name(), origin)
	})
}

// CreateEmpty makes a database with no tables.
func CreateEmpty(ctx context.Context, path string, origin Origin) error {
	return files.ReplaceWith(path, func(empty *os.File) error { return Mark(ctx, empty.Name(), origin) })
}

// Mark sets the origin of a file that is not in its place yet, and so needs no journal, and skips ids that are used.
func Mark(ctx context.Context, path string, origin Origin, used ...Sequence) error {
	db := &DB{writer: connect(path, "_pragma=journal_mode(MEMORY)")}
	return errors.Join(db.Write(ctx, func(tx *Tx) error {
		tx.SetOrigin(ctx, origin)
		for _, each := range used {
			tx.SkipIDs(ctx, each.Name, each.Seq)
		}
		return nil
	}), db.writer.Close())
}
