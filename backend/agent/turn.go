package agent

import (
	"context"
	"sync"

	"belay/backend/clock"
)

// Reserve keeps Belay's other services from acting on an agent, so that a message is never typed into a leg that is
// just being handed off. It does not hold up the person at the terminal.
func (s *Service) Reserve(a Agent) (release func()) {
	kept, _ := s.reserved.LoadOrStore(a.Name, &sync.Mutex{})
	lock, _ := kept.(*sync.Mutex)
	lock.Lock()
	return lock.Unlock
}

func (s *Service) withSupervisor(a Agent, do func(*supervisor)) {
	kept, _ := s.supervisors.Load(a.ID)
	if v, found := kept.(*supervisor); found {
		v.mu.Lock()
		defer v.mu.Unlock()
		do(v)
	}
}

// Interrupted tells of a turn that Belay has ended, which the client may not report.
func (s *Service) Interrupted(ctx context.Context, a Agent) error {
	s.withSupervisor(a, func(v *supervisor) { v.interruptedAt = clock.Now() })
	_, err := s.Refresh(ctx, a)
	return err
}

// LastPrompt is the prompt of the latest turn, if this daemon saw it. It is kept in memory only.
func (s *Service) LastPrompt(a Agent) (prompt string) {
	s.withSupervisor(a, func(v *supervisor) { prompt = v.lastPrompt })
	return prompt
}
