// Package loop runs a step whenever something has changed or a deadline has come.
package loop

import (
	"context"
	"log/slog"
	"time"

	"belay/backend/clock"
)

// Go's timers stop while a laptop sleeps, so a far deadline is compared with the wall clock this often.
const clockCheck = 5 * time.Second

// Loop is woken by Poke. Pokes that come during a step are one more step.
type Loop struct{ poked chan struct{} }

// Step does what is due, and returns when it next has something to do, or zero. Its times come from package clock.
type Step func(ctx context.Context) (next time.Time, err error)

// New makes a loop.
func New() Loop { return Loop{poked: make(chan struct{}, 1)} }

// Poke never blocks.
func (l Loop) Poke() {
	select {
	case l.poked <- struct{}{}:
	default:
	}
}

// Run calls step at once and after each wake, until ctx ends. A step that fails is logged and tried again.
func (l Loop) Run(ctx context.Context, name string, step Step) {
	var backOff time.Duration
	for ctx.Err() == nil {
		next, err := step(ctx)
		if err == nil {
			backOff = 0
		} else if ctx.Err() == nil {
			backOff = min(max(2*backOff, 250*time.Millisecond), time.Minute)
			slog.ErrorContext(ctx, "step failed", "loop", name, "error", err, "retry", backOff)
			next = Earliest(next, clock.Now().Add(backOff))
		}
		l.wait(ctx, next)
	}
}

func (l Loop) wait(ctx context.Context, deadline time.Time) {
	for deadline.IsZero() || clock.Now().Before(deadline) {
		var tick <-chan time.Time
		if !deadline.IsZero() {
			tick = time.After(min(clock.Until(deadline), clockCheck))
		}
		select {
		case <-ctx.Done():
			return
		case <-l.poked:
			return
		case <-tick:
		}
	}
}

// Earliest is the first of some deadlines, where zero means none.
func Earliest(deadlines ...time.Time) (first time.Time) {
	for _, each := range deadlines {
		if !each.IsZero() && (first.IsZero() || each.Before(first)) {
			first = each
		}
	}
	return first
}
