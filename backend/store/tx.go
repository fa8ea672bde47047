package store

import (
	"cmp"
	"context"
	"database/sql"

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
		return failure(ctx, "write", err)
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
		return failure(ctx, "write", tx.err)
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
	t.err = cmp.Or(t.err, err)
	return t.Insert(ctx, query, args...)
}

// Change is Save for a statement that updates, and reports whether it changed any row.
func (t *Tx) Change(ctx context.Context, query string, row any) bool {
	query, args, err := sqlx.Named(query, row)
	t.err = cmp.Or(t.err, err)
	return t.Exec(ctx, query, args...)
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

// Prepare is Exec for a statement that is run many thousands of times. It ends with the transaction.
func (t *Tx) Prepare(ctx context.Context, query string) (exec func(args ...any) (changed bool)) {
	var statement *sql.Stmt
	if t.err == nil {
		statement, t.err = t.tx.PrepareContext(ctx, query)
	}
	ctx = context.WithoutCancel(ctx) // The driver would start a goroutine for each run. The transaction still ends with ctx.
	return func(args ...any) bool {
		if t.err != nil {
			return false
		}
		var result sql.Result
		var rows int64
		if result, t.err = statement.ExecContext(ctx, args...); t.err == nil {
			rows, t.err = result.RowsAffected()
		}
		return rows > 0
	}
}
