package agent

import (
	"sync"
	"time"
)

// Reading a screen costs about a millisecond, so all agents together get a hundred looks a second.
const (
	lookEvery    = 10 * time.Millisecond
	longestPause = 2 * time.Second
)

// pacer shares those looks out among the terminals that are printing.
type pacer struct {
	mu     sync.Mutex
	booked time.Time
}

// book takes the next free turn, and returns how far off it is.
func (p *pacer) book(now time.Time) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	pause := min(max(p.booked.Sub(now), 0)+lookEvery, longestPause)
	p.booked = now.Add(pause)
	return pause
}
