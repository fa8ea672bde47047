package terminal

import (
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
)

const (
	// restAfter is the silence after which a holder rests.
	restAfter = 3 * time.Second
	// restingGarbage is how much a holder allocates before it stops resting. Typing and a status line take far less.
	restingGarbage = 2 << 20
	gcPercent      = 25
)

// rest gives a quiet holder's memory back to the system and stops the collector, which would otherwise wake it every
// two minutes. Whatever makes garbage must call stir afterwards.
type rest struct {
	mu        sync.Mutex
	stirredAt time.Time // zero while it rests
	allocated uint64    // when the rest began, or 0 before the first
}

func (r *rest) stir() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.stirredAt.IsZero() {
		if r.allocated > 0 && allocated() < r.allocated+restingGarbage {
			return
		}
		debug.SetGCPercent(gcPercent)
		time.AfterFunc(restAfter, r.settle)
	}
	r.stirredAt = time.Now()
}

func (r *rest) settle() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if wait := restAfter - time.Since(r.stirredAt); wait > 0 {
		time.AfterFunc(wait, r.settle)
		return
	}
	debug.SetGCPercent(-1)
	debug.FreeOSMemory()
	unmapProgram()
	r.stirredAt, r.allocated = time.Time{}, allocated()
}

func allocated() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
