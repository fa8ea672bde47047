package store

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/jmoiron/sqlx"
)

// Tx is a write transaction. It keeps the first error of its statements, and Write returns that and rolls back.
type Tx struct {
	Querier
	tx    *sqlx.Tx
	err   error
	after []func()
}

// Write runs change in a transaction. Writers take turns, so change must not wait on anything else.
func (db *DB) Write(ctx context.Context, change func(*Tx) error) error {
	inner, err := db.writer.BeginTxx(ctx, nil)
	if err != nil {
		return fmt.Errorf("write the database: %w", err)
	}
	defer func() { _ = inner.Rollback() }() // It does nothing after a commit.
	tx := &Tx{Querier: inner, tx: inner}
	if err := change(tx); err != nil {
		return err
	}
	if tx.err == nil {
		tx.err = inner.Commit()
	}
	if tx.err != nil {
		return fmt.Errorf("write the database: %w", tx.err)
	}
	for _, each := range tx.after {
		each()
	}
	return nil
}

// AfterCommit runs each once the change can be read by others.
func (t *Tx) AfterCommit(each func()) { t.after = append(t.after, each) }

// Exec runs a statement and reports whether it changed any row.
func (t *Tx) Exec(ctx context.Context, query string, args ...any) bool {
	return t.run(ctx, query, args, sql.Result.RowsAffected) > 0
}

// Insert runs a statement and returns the new row's id.
func (t *Tx) Insert(ctx context.Context, query string, args ...any) int64 {
	return t.run(ctx, query, args, sql.Result.LastInsertId)
}

// Save runs a statement whose :names are the db tags of row, and returns the id of the row that it inserted.
func (t *Tx) Save(ctx context.Context, query string, row any) int64 {
	query, args, err := sqlx.Named(query, row)
	if t.err == nil {
		t.err = err
	}
	return t.Insert(ctx, query, args...)
}

func (t *Tx) run(ctx context.Context, query string, args []any, read func(sql.Result) (int64, error)) (n int64) {
	if t.err != nil {
		return 0
	}
	var result sql.Result
	if result, t.err = t.tx.ExecContext(ctx, query, args...); t.err == nil {
		n, t.err = read(result)
	}
	return n
}
