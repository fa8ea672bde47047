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

// Outcome is how a loop stands after a step that failed, or after the one that ended its failures.
type Outcome struct {
	Loop Loop
	Name string
	// Err is nil once the loop works again, or has ended. Lasted is how long it has been failing.
	Err    error
	Lasted time.Duration
}

type monitorKey struct{}

// WithMonitor has the loops that run under the returned context tell monitor of their failures. It must not block.
func WithMonitor(ctx context.Context, monitor func(Outcome)) context.Context {
	return context.WithValue(ctx, monitorKey{}, monitor)
}

// Run calls step at once and after each wake, until ctx ends. A step that fails is reported and tried again.
func (l Loop) Run(ctx context.Context, name string, step Step) {
	var backOff time.Duration
	var failingSince time.Time
	report := func(err error) {
		if monitor, ok := ctx.Value(monitorKey{}).(func(Outcome)); ok && backOff > 0 {
			monitor(Outcome{l, name, err, time.Since(failingSince)})
		}
	}
	defer report(nil)
	for ctx.Err() == nil {
		next, err := step(ctx)
		if err == nil {
			report(nil)
			backOff = 0
		} else if ctx.Err() == nil {
			if backOff == 0 {
				failingSince = time.Now()
			}
			backOff = min(max(2*backOff, 250*time.Millisecond), time.Minute)
			slog.ErrorContext(ctx, "step failed", "loop", name, "error", err, "retry", backOff)
			report(err)
			next = Earliest(next, clock.Now().Add(backOff))
		}
		l.wait(ctx, next)
	}
}

// wait ends at the deadline by either clock, so that neither sleep nor a clock that is set back can put off a step.
func (l Loop) wait(ctx context.Context, deadline time.Time) {
	began, length := time.Now(), clock.Until(deadline)
	for {
		var tick <-chan time.Time
		if !deadline.IsZero() {
			left := min(clock.Until(deadline), length-time.Since(began))
			if left <= 0 {
				return
			}
			tick = time.After(min(left, clock.Until(NextCheck())))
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

// NextCheck is when the loops next look at the wall clock. They all do so together, which wakes the process once.
func NextCheck() time.Time { return clock.Now().Truncate(clockCheck).Add(clockCheck) }

// Earliest is the first of some deadlines, where zero means none.
func Earliest(deadlines ...time.Time) (first time.Time) {
	for _, each := range deadlines {
		if !each.IsZero() && (first.IsZero() || each.Before(first)) {
			first = each
		}
	}
	return first
}
