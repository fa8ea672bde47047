package agent

import (
	"context"
	"sync"

	"belay/backend/attention"
	"belay/backend/event"
	"belay/backend/home"
	"belay/backend/login"
	"belay/backend/rules"
	"belay/backend/shell"
	"belay/backend/store"
	"belay/backend/terminal"
	"belay/backend/usage"
	"belay/backend/watch"
	"belay/backend/worktree"
)

// Service owns the agents and their legs.
type Service struct {
	Home home.Dir
	// Belay is the program that holders and hooks run.
	Belay     string
	DB        *store.DB
	Events    *event.Log
	Attention attention.List
	Logins    *login.Service
	Usage     *usage.Service
	Worktrees *worktree.Service
	Files     *watch.Files
	Shell     *shell.Login
	// Worked, which must not block, is told when an agent ends a turn or a tool call.
	Worked func(agent string)
	// Created adds to the transaction that makes an agent.
	Created func(context.Context, *store.Tx, Agent) error
	// Memory, if set, answers RuleLines.
	Memory func(ctx context.Context, name, dir string) (rules.Rooms, error)

	spawn        func(func(context.Context))
	arriving     arrivals
	looks        pacer
	supervisors  sync.Map // of Agent.ID to *supervisor
	reserved     sync.Map // of name to *sync.Mutex
	probed       sync.Map // of login.ID to time.Time
	watchedUntil sync.Map // of Agent.ID to time.Time

	// writingRules keeps older rule lines from replacing newer ones, and those and its record from outliving an agent.
	writingRules sync.Mutex
}

// Resume takes up the agents of an earlier daemon. Spawn runs a function for as long as this daemon lives.
func (s *Service) Resume(ctx context.Context, spawn func(func(context.Context))) error {
	s.spawn = spawn
	if err := s.orphanAbandoned(ctx); err != nil {
		return err
	}
	agents, err := s.Live(ctx)
	for _, a := range agents {
		s.supervise(a)
	}
	for _, a := range agents { // After a reboot, the first answer must not call an agent running.
		if s.Holder(a).Gone(ctx) {
			_, _ = s.Refresh(ctx, a) // Its supervisor tries again, and logs why it failed.
		}
	}
	return err
}

// Holder is the process that owns an agent's terminal.
func (s *Service) Holder(a Agent) terminal.Holder { return terminal.Holder{Dir: s.Home.Agent(a.ID)} }

// Place is where an agent's legs run. Its environment lives in the holder's memory alone.
func (s *Service) Place(ctx context.Context, a Agent) (login.Place, error) {
	info, err := s.Holder(a).Info(ctx)
	if err != nil {
		return login.Place{}, err
	}
	return s.Logins.PlaceOf(a.Dir, info.Env)
}

// Refresh reads all that an agent has reported so far, and returns it as it then stands.
func (s *Service) Refresh(ctx context.Context, a Agent) (Agent, error) {
	if found, ok := s.supervisors.Load(a.ID); ok {
		watcher, _ := found.(*supervisor)
		defer watcher.loop.Poke() // It may have a new deadline.
		if _, err := watcher.step(ctx); err != nil {
			return a, err
		}
	}
	return s.Get(ctx, a.Name)
}

// save stores what can change of an agent, and logs it when a person could see the difference.
func (s *Service) save(ctx context.Context, tx *store.Tx, before, after Agent) {
	if after.State() != before.State() {
		after.StateSince = store.Now()
	}
	tx.Save(ctx, `UPDATE agents SET branch = :branch, task = :task, activity = :activity, detail = :detail, phase = :phase,
		phase_detail = :phase_detail, state_since = :state_since, leg = :leg, holder_pid = :holder_pid,
		journal_seq = :journal_seq, exit_code = :exit_code, outlook = :outlook WHERE name = :name`, after)
	tx.Exec(ctx, `UPDATE legs SET progress = ? WHERE agent = ? AND number = ?`, after.Progress, after.Name, after.Leg)
	if id := after.Progress.ConversationID; id != "" && (id != before.Progress.ConversationID || after.Leg != before.Leg) {
		after.recordConversation(ctx, tx, before.Progress.ConversationID == "" || after.Leg != before.Leg)
	}
	entry, changed := describeChange(before, after)
	if changed {
		s.Events.Append(ctx, tx, entry)
	}
	if was, is := before.Progress, after.Progress; changed || after.Leg != before.Leg || is.PID != was.PID || is.Transcript != was.Transcript {
		tx.AfterCommit(func() { s.record(ctx, after) })
	}
}
