package agent

import (
	"testing"
	"time"
)

func TestThePauseGrowsWithTheNumberOfBusyTerminalsUpToALimit(t *testing.T) {
	var p pacer
	now := time.Now()
	burst := func(terminals int) (last time.Duration) {
		now = now.Add(longestPause)
		for range terminals {
			last = p.book(now)
		}
		return last
	}
	for terminals, want := range map[int]time.Duration{1: 10 * time.Millisecond, 100: time.Second, 1000: 2 * time.Second} {
		if got := burst(terminals); got != want {
			t.Errorf("the last of %d terminals pauses for %s, not %s", terminals, got, want)
		}
	}
}
