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

// The pause before a step is tried again is as long as it has been failing, within these.
const firstPause, longestPause = 250 * time.Millisecond, time.Minute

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
	var failingSince, retryAt time.Time
	report := func(err error) {
		if monitor, ok := ctx.Value(monitorKey{}).(func(Outcome)); ok && !failingSince.IsZero() {
			monitor(Outcome{l, name, err, time.Since(failingSince)})
		}
	}
	defer report(nil)
	for ctx.Err() == nil {
		began := reading{clock.Now(), time.Now()}
		next, err := step(ctx)
		if err == nil {
			report(nil)
			failingSince, retryAt = time.Time{}, time.Time{}
		} else if ctx.Err() == nil {
			if failingSince.IsZero() {
				failingSince = time.Now()
			}
			if time.Until(retryAt) <= 0 { // The tries that pokes bring neither lengthen the pause nor fill the log.
				pause := min(max(time.Since(failingSince), firstPause), longestPause)
				retryAt = time.Now().Add(pause)
				slog.ErrorContext(ctx, "step failed", "loop", name, "error", err, "retry", pause.Round(firstPause))
			}
			report(err)
			next = Earliest(next, clock.Now().Add(time.Until(retryAt)))
		}
		l.wait(ctx, began, next)
	}
}

// reading is the wall clock and the stopwatch at one moment.
type reading struct{ wall, watch time.Time }

func (r reading) setBackSince() bool { return clock.Since(r.wall) < time.Since(r.watch)-time.Second }

// wait also ends if the clock has been set back since the step began, which would put its deadline off.
func (l Loop) wait(ctx context.Context, began reading, deadline time.Time) {
	for deadline.IsZero() || clock.Now().Before(deadline) && !began.setBackSince() {
		var tick <-chan time.Time
		if !deadline.IsZero() {
			tick = time.After(min(clock.Until(Earliest(deadline, NextCheck())), clockCheck))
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
