// Package clock is the wall clock, for instants and deadlines. The readings of package time are compared by the monotonic
// clock, which stands still while a laptop sleeps; they are for stopwatches, short waits and the times of files.
package clock

import (
	"os"
	"time"
)

// offsetFile holds a duration by which every process is ahead. Only the fault run's build names one, through -ldflags.
var offsetFile string

// Now is the time, with no monotonic reading.
func Now() time.Time {
	now := time.Now().Round(0)
	if offsetFile == "" {
		return now
	}
	text, _ := os.ReadFile(offsetFile) // No file is no offset.
	offset, _ := time.ParseDuration(string(text))
	return now.Add(offset)
}

// Since is how long ago t was, sleep included.
func Since(t time.Time) time.Duration { return Now().Sub(t) }

// Until is how far ahead t is.
func Until(t time.Time) time.Duration { return t.Sub(Now()) }

// Within reports whether t was less than a while ago. An instant far ahead was read before the clock was set back, and
// is not recent either, so nothing waits for the clock to catch up.
func Within(t time.Time, while time.Duration) bool { return Since(t).Abs() < while }
