// Package shell knows the user's shell: the environment that a new login gets, and how to run a command line.
package shell

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"belay/backend/clock"
	"belay/backend/environ"
)

const (
	// Long enough to serve a burst of requests, and short enough that a client installed just now is found.
	keepFor = time.Minute
	// Each try of a shell that hangs holds up its caller.
	retryAfter = 10 * time.Minute
	patience   = 10 * time.Second
)

// Login gives the environment for work that has no caller. Its zero value is ready.
type Login struct {
	mu    sync.Mutex
	env   environ.Env
	until time.Time
}

// Env is the login shell's environment. While the shell gives none, it is the last one, or else a guess.
func (l *Login) Env(ctx context.Context) (environ.Env, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if clock.Now().Before(l.until) {
		return l.env, nil
	}
	env, err := Read(ctx)
	if err != nil && (env == nil || ctx.Err() != nil) {
		return nil, err
	}
	if err == nil || l.env == nil {
		l.env = env
	}
	life := keepFor
	if err != nil {
		life = retryAfter
		slog.WarnContext(ctx, "the login shell failed", "error", err)
	}
	l.until = clock.Now().Add(life)
	return l.env, nil
}

// Read asks the login shell now. An error may come with a guess at its environment.
func Read(ctx context.Context) (environ.Env, error) { return loginEnv(ctx, patience) }
