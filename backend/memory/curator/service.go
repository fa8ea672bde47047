// Package curator has a confined model turn a room's fragments into entries, and re-check those against the trunk.
package curator

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"belay/backend/agent"
	"belay/backend/api/wire"
	"belay/backend/clock"
	"belay/backend/config"
	"belay/backend/environ"
	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/headless"
	"belay/backend/login"
	"belay/backend/loop"
	"belay/backend/memory"
	"belay/backend/team"
)

// Service has no tables: its deadlines follow from what memory stores, and a run under way lives in its folder.
type Service struct {
	agents *agent.Service
	memory *memory.Service
	team   *team.Service
	runs   *headless.Service
	spawn  func(func(context.Context))
	loop   loop.Loop
	halted context.Context
	halt   context.CancelFunc

	mu      sync.Mutex
	running map[string]*job
	// notBefore holds back a room whose last run left no record to count the hour from.
	notBefore map[string]time.Time
}

// New makes the service, takes up the runs that an earlier daemon began, and spawns the schedule.
func New(ctx context.Context, agents *agent.Service, lessons *memory.Service, broker *team.Service, runs *headless.Service, spawn func(func(context.Context))) *Service {
	s := &Service{
		agents: agents, memory: lessons, team: broker, runs: runs, spawn: spawn, loop: loop.New(),
		running: map[string]*job{}, notBefore: map[string]time.Time{},
	}
	s.halted, s.halt = context.WithCancel(context.WithoutCancel(ctx))
	for _, j := range storedJobs(ctx, s.folder()) {
		s.start(j)
	}
	follow := agents.Events.Follower(ctx)
	spawn(func(context.Context) { follow(s.notice) })
	spawn(func(ctx context.Context) { s.loop.Run(ctx, "curator", s.step) })
	return s
}

func (s *Service) folder() string { return s.agents.Home.File("curator") }

// Curate runs a room's curator if it has work, and waits for the outcome. The run goes on if the caller leaves.
func (s *Service) Curate(ctx context.Context, room string, in wire.CurateRequest) (none wire.CuratorOutcome, err error) {
	m, err := s.memory.Memory(ctx, room)
	if err != nil {
		return none, err
	} else if err := s.checkRequest(ctx, m, in); err != nil {
		return none, err
	}
	j := s.newJob(m, in)
	b, _, err := s.backlogOf(ctx, m, j)
	if err != nil {
		return none, err
	}
	now := clock.Now()
	if at := b.workAt(now); !in.Force && !in.Review && !in.DryRun && (at.IsZero() || at.After(now)) && m.Pending > 0 {
		return j.outcome(wire.CuratorIdle, fmt.Sprintf("%s has %d waiting, and the curator starts at %d fragments or after %.0f hours; --force curates now.",
			m.Room, m.Pending, enoughFragments, longestWait.Hours())), nil
	}
	j.Facts.DailyLook = !b.lookAt(now).After(now)
	under := s.start(j)
	if under != j && (under.Asked.DryRun || in.DryRun || in.Review || in.Repo != "" || in.ReportTo != "") {
		return none, fault.New(fault.Refused, "%s is being curated; try again once that run has ended", m.Room)
	}
	select {
	case <-under.done:
		return under.result, under.err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

func (s *Service) checkRequest(ctx context.Context, m wire.Memory, in wire.CurateRequest) (err error) {
	switch {
	case m.RoomArchived:
		return team.Room{Name: m.Room, Archived: true}.CheckOpen()
	case !curated(m):
		return fault.New(fault.Refused, "the memory of %s is off or has no curator; turn it on with `belay memory on --room %[1]s`", m.Room)
	case in.Review && m.Entries > maxReviewed:
		return fault.New(fault.Refused, "one run reviews at most %d entries, and %s has %d; leave them to the hourly re-check", maxReviewed, m.Room, m.Entries)
	case in.Repo != "" && !isRepository(in.Repo):
		return fault.New(fault.Usage, "%s is no git repository; give the full path of a clone", in.Repo)
	case in.ReportTo != "":
		_, err = team.MemberNamed(ctx, s.agents.DB, in.ReportTo)
	}
	return err
}

func curated(m wire.Memory) bool { return m.Enabled && !m.RoomArchived && m.Curator != nil }

func isRepository(dir string) bool {
	_, missing := os.Stat(dir)
	return filepath.IsAbs(dir) && missing == nil && git.IsRoot(git.Root(dir))
}

// placeOf has the environment and the settings of a job's repository.
func (s *Service) placeOf(ctx context.Context, j *job) (place login.Place, err error) {
	env := environ.Env(j.env)
	if len(env) == 0 {
		if env, err = s.agents.Shell.Env(ctx); err != nil {
			return place, err
		}
	}
	return s.agents.Logins.PlaceOf(j.Repo, env)
}

// backlogOf also says whether the owner lets the room be curated unasked.
func (s *Service) backlogOf(ctx context.Context, m wire.Memory, j *job) (b backlog, auto bool, err error) {
	unlanded, err := s.memory.Fragments(ctx, m.Room, wire.FragmentUnlanded, wire.MemoryPaging{Limit: 1})
	if err != nil {
		return b, false, err
	}
	place, _ := s.placeOf(ctx, j) // Broken settings fail the run, which tells of them.
	return backlog{m, unlanded.Total, config.Recheck.In(place.Settings)}, config.CuratorScheduled.In(place.Settings), nil
}

// start runs a job unless its room has one already, and returns the one that runs.
func (s *Service) start(j *job) *job {
	s.mu.Lock()
	defer s.mu.Unlock()
	if under := s.running[j.Room]; under != nil {
		return under
	}
	j.done, s.running[j.Room] = make(chan struct{}), j
	s.spawn(func(ctx context.Context) {
		j.result, j.err = s.run(ctx, j)
		s.mu.Lock()
		delete(s.running, j.Room)
		if j.Scheduled {
			s.notBefore[j.Room] = loop.Earliest(j.retryAt, clock.Now().Add(interval))
		}
		s.mu.Unlock()
		close(j.done)
		s.loop.Poke()
	})
	return j
}
