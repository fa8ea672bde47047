package store

import (
	"context"
	"sync"

	"github.com/jmoiron/sqlx"
)

// mostPrepared bounds the memory of queries whose text is built from a request.
const mostPrepared = 256

// prepared is a pool that parses each query once. Parsing costs more than running most of them.
type prepared struct {
	*sqlx.DB
	mu         sync.Mutex
	statements map[string]*sqlx.Stmt
}

func prepare(pool *sqlx.DB) *prepared {
	return &prepared{DB: pool, statements: map[string]*sqlx.Stmt{}}
}

// statement is nil if there is no room, or if the query fails, which running it as text then reports.
func (p *prepared) statement(ctx context.Context, query string) *sqlx.Stmt {
	p.mu.Lock()
	known, full := p.statements[query], len(p.statements) >= mostPrepared
	p.mu.Unlock()
	if known != nil || full {
		return known
	}
	made, err := p.PreparexContext(ctx, query) // It may wait for a connection, so the lock is not held.
	if err != nil {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if first := p.statements[query]; first != nil {
		defer made.Close()
		return first
	}
	p.statements[query] = made
	return made
}

func (p *prepared) QueryxContext(ctx context.Context, query string, args ...any) (*sqlx.Rows, error) {
	if statement := p.statement(ctx, query); statement != nil { //nolint:sqlclosecheck // It ends with the pool.
		return statement.QueryxContext(ctx, args...)
	}
	return p.DB.QueryxContext(ctx, query, args...)
}

func (p *prepared) QueryRowxContext(ctx context.Context, query string, args ...any) *sqlx.Row {
	if statement := p.statement(ctx, query); statement != nil { //nolint:sqlclosecheck // It ends with the pool.
		return statement.QueryRowxContext(ctx, args...)
	}
	return p.DB.QueryRowxContext(ctx, query, args...)
}
