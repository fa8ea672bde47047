package store

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// Check is a way to look for damage.
type Check string

// The checks.
const (
	Glance   Check = `SELECT 'ok' FROM sqlite_schema LIMIT 1` // the header, the file's length and the schema
	Quick    Check = `PRAGMA quick_check(1)`                  // every page
	Thorough Check = `PRAGMA integrity_check(1)`              // and that each index matches its table
)

// Damage is the first thing that SQLite finds wrong with the file, or "". A file that cannot be read for another
// reason, such as a full disk, a lock or a permission, is an error and not damage.
func (db *DB) Damage(ctx context.Context, check Check) (string, error) {
	verdicts := []string{}
	err := db.readers.SelectContext(ctx, &verdicts, string(check))
	switch code := codeOf(err); {
	case ctx.Err() != nil: // A text index words an interruption as a finding.
		return "", ctx.Err()
	case IsDamage(err), code == codes.SQLITE_ERROR: // The statement is sound, so a plain error is the file's.
		return err.Error(), nil
	case len(verdicts) > 0 && verdicts[0] != "ok":
		return strings.Join(strings.Fields(strings.TrimPrefix(verdicts[0], "*** in database main ***")), " "), nil
	}
	return "", err
}

func codeOf(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff // The rest is the extended code.
	}
	return codes.SQLITE_OK
}

// IsDamage reports whether a statement failed because of what is in the file.
func IsDamage(err error) bool {
	return codeOf(err) == codes.SQLITE_CORRUPT || codeOf(err) == codes.SQLITE_NOTADB
}

type suspicionKey struct{}

// WithSuspicion makes a context under which any statement that meets damage, in any database, signals the channel.
func WithSuspicion(ctx context.Context) (context.Context, <-chan struct{}) {
	suspicion := make(chan struct{}, 1)
	return context.WithValue(ctx, suspicionKey{}, suspicion), suspicion
}

// Suspect signals the channel of WithSuspicion, if ctx has one.
func Suspect(ctx context.Context) {
	suspicion, _ := ctx.Value(suspicionKey{}).(chan struct{})
	select {
	case suspicion <- struct{}{}:
	default:
	}
}

// failure describes a statement's error, where doing is "read" or "write".
func failure(ctx context.Context, doing string, err error) error {
	remedy := ""
	if IsDamage(err) {
		Suspect(ctx)
		remedy = "; the daemon sets a damaged one aside, and `belay doctor` then names the last backup"
	} else if codeOf(err) == codes.SQLITE_FULL {
		remedy = "; free some room on the disk of Belay's state folder"
	}
	return fmt.Errorf("%s the database: %w%s", doing, err, remedy)
}
