package store

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"

	"github.com/jmoiron/sqlx"
	"github.com/pressly/goose/v3"
)

// Migrations are those of the main database.
//
//go:embed migrations/*.sql
var Migrations embed.FS

// maxLogSize is what the write-ahead log is cut back to, after a large write or a long read has made it grow.
const maxLogSize = "8388608"

func open(ctx context.Context, path string, migrations fs.FS) (*DB, error) {
	writer := connect(path, "_pragma=journal_mode(WAL)&_pragma=foreign_keys(1)&_pragma=journal_size_limit("+maxLogSize+")&_txlock=immediate")
	writer.SetMaxOpenConns(1)
	if err := migrate(ctx, writer, path, migrations); err != nil {
		return nil, errors.Join(fmt.Errorf("open the database %s: %w", path, err), writer.Close())
	}
	readers := connect(path, "_pragma=query_only(1)")
	readers.SetMaxOpenConns(4)
	readers.SetMaxIdleConns(4) // A new one would read the schema again.
	return &DB{Querier: prepare(readers), readers: readers, writer: writer}, nil
}

func migrate(ctx context.Context, writer *sqlx.DB, path string, migrations fs.FS) error {
	provider, err := goose.NewProvider(goose.DialectSQLite3, writer.DB, migrations)
	if err != nil {
		return err
	}
	current, latest, err := provider.GetVersions(ctx)
	switch {
	case err != nil:
		return err
	case current > latest:
		return &NewerError{path, current, latest}
	case current == latest:
		return nil
	case current > 0:
		if err := (&DB{writer: writer}).CopyTo(ctx, FormatCopy(path, current), Copied); err != nil {
			return fmt.Errorf("back it up before migrating: %w", err)
		}
	}
	_, err = provider.Up(ctx)
	return err
}
