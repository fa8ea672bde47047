package loop

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestFailuresAreReportedAndPokesDoNotLengthenThePause(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var lasted []time.Duration
		var recovered time.Duration
		ctx, stop := context.WithCancel(WithMonitor(t.Context(), func(o Outcome) {
			if o.Err == nil {
				recovered = o.Lasted
			} else {
				lasted = append(lasted, o.Lasted)
			}
		}))
		l, steps := New(), 0
		l.Run(ctx, "test", func(context.Context) (time.Time, error) {
			if steps++; steps <= 10 {
				l.Poke()
			} else if steps == 15 {
				stop()
				return time.Time{}, nil
			}
			return time.Time{}, errors.New("broken")
		})
		want := append(make([]time.Duration, 11), 250*time.Millisecond, 500*time.Millisecond, time.Second)
		if !slices.Equal(lasted, want) || recovered != 2*time.Second {
			t.Errorf("it failed after %v, and recovered after %v", lasted, recovered)
		}
	})
}

func TestAWaitEndsAtItsDeadlineOrWhenTheClockIsSetBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for back, want := range map[time.Duration]time.Duration{0: time.Minute, time.Hour: 0} {
			began := reading{time.Now().Add(back), time.Now()}
			New().wait(t.Context(), began, began.wall.Add(time.Minute))
			if waited := time.Since(began.watch); waited != want {
				t.Errorf("with the clock set back by %v it waited %v, want %v", back, waited, want)
			}
		}
	})
}
