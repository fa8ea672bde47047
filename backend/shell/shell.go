// Package shell knows the user's shell: the environment that a new login gets, and how to run a command line.
package shell

import (
	"context"
	"sync"
	"time"

	"belay/backend/environ"
)

// Long enough to serve a burst of requests, and short enough that a client installed just now is found.
const keepFor = time.Minute

// Login gives the environment for work that has no caller. Its zero value is ready.
type Login struct {
	mu     sync.Mutex
	env    environ.Env
	readAt time.Time
}

// Env is the login shell's environment.
func (l *Login) Env(ctx context.Context) (environ.Env, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.env == nil || time.Since(l.readAt) > keepFor {
		env, err := loginEnv(ctx)
		if err != nil {
			return nil, err
		}
		l.env, l.readAt = env, time.Now()
	}
	return l.env, nil
}
