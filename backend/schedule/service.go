package schedule

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"belay/backend/agent"
	"belay/backend/api/wire"
	"belay/backend/attention"
	"belay/backend/clock"
	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/loop"
	"belay/backend/mail"
	"belay/backend/store"
)

const keyPrefix = "cron:"

// Service is the scheduler.
type Service struct {
	agents  *agent.Service
	mail    *mail.Service
	spawn   func(func(context.Context))
	loop    loop.Loop
	running sync.Map // of a task's key

	// The loop's own.
	started, watched map[string]bool
}

// New makes the service. Spawn runs a function for as long as the daemon lives.
func New(agents *agent.Service, mailbox *mail.Service, spawn func(func(context.Context))) *Service {
	return &Service{agents: agents, mail: mailbox, spawn: spawn, loop: loop.New(), started: map[string]bool{}, watched: map[string]bool{}}
}

func (t task) key() string { return keyPrefix + t.Repo + ":" + strings.ToLower(t.Name) }

// record is what the database keeps of a task.
type record struct {
	Enabled *bool
	Covered store.Time
	LastRun store.JSON[*wire.CronRun] `db:"last_run"`
}

// recall reads a task's record. A new task is covered until it was written, though a run is never long overdue.
func (t task) recall(ctx context.Context, q store.Querier) (r record, found bool, err error) {
	r, found, err = store.One[record](ctx, q, `SELECT enabled, covered, last_run FROM cron_tasks WHERE repo = ? AND name = ?`, t.Repo, t.Name)
	if !found {
		if r.Covered = store.At(t.changed); time.Since(t.changed) > time.Minute || time.Since(t.changed) < 0 {
			r.Covered = store.Now()
		}
	}
	return r, found, err
}

func (t task) remember(ctx context.Context, tx *store.Tx, assignment string, value any) {
	tx.Exec(ctx, `INSERT OR IGNORE INTO cron_tasks VALUES (?, ?, NULL, ?, 'null')`, t.Repo, t.Name, store.Now())
	tx.Exec(ctx, `UPDATE cron_tasks SET `+assignment+` WHERE repo = ? AND name = ?`, value, t.Repo, t.Name)
}

// Serve runs the tasks when they are due, until ctx ends.
func (s *Service) Serve(ctx context.Context) {
	follow := s.agents.Events.Follower(ctx)
	s.spawn(func(context.Context) {
		follow(func(e wire.Event) {
			if e.Type == "login.trusted" || e.Type == "cron.switched" {
				s.loop.Poke()
			}
		})
	})
	s.loop.Run(ctx, "cron", s.step)
}

func (s *Service) step(ctx context.Context) (next time.Time, err error) {
	var current []string
	for _, repo := range s.agents.Logins.Config.TrustedRepos() {
		next = loop.Earliest(next, clock.Now().Truncate(time.Minute).Add(time.Minute)) // A folder of tasks may appear.
		if !s.watched[repo] {
			_, missing := s.agents.Files.Add(folderOf(repo), s.loop.Poke)
			s.watched[repo] = missing == nil
		}
		for _, t := range tasksOf(repo) {
			key, due, failure := s.consider(ctx, t)
			current, next, err = append(current, key), loop.Earliest(next, due), errors.Join(err, failure)
		}
	}
	return next, errors.Join(err, s.agents.DB.Write(ctx, func(tx *store.Tx) error {
		return s.agents.Attention.KeepOnly(ctx, tx, "cron", current)
	}))
}

// consider starts a task if it is due, once however many runs were missed. It returns its attention key.
func (s *Service) consider(ctx context.Context, t task) (key string, next time.Time, err error) {
	if t.Problem != "" {
		if time.Since(t.changed).Abs() < time.Second { // An editor may be half-way through saving it.
			return keyPrefix + filepath.Join(t.Repo, t.File), clock.Now().Add(time.Second), nil
		}
		item := attention.Item{
			Key: keyPrefix + filepath.Join(t.Repo, t.File), Kind: "cron", Title: "A cron task in " + filepath.Base(t.Repo) + " is broken", Detail: t.Problem,
		}
		return item.Key, next, s.agents.DB.Write(ctx, func(tx *store.Tx) error {
			s.agents.Attention.Raise(ctx, tx, item)
			return nil
		})
	}
	r, known, err := t.recall(ctx, s.agents.DB)
	now, enabled := clock.Now(), wire.Or(r.Enabled, t.Enabled)
	due := !s.started[t.key()] && enabled
	if s.started[t.key()] = true; t.when != nil {
		next = t.when.Next(r.Covered.In(now.Location()))
		if due = !next.After(now); due {
			next = t.when.Next(now)
		}
	}
	if err == nil && (due || !known) {
		err = s.agents.DB.Write(ctx, func(tx *store.Tx) error { // Stored first, so that a crash never repeats a run.
			if due {
				r.Covered = store.At(now)
			}
			t.remember(ctx, tx, `covered = ?`, r.Covered)
			if !known {
				s.agents.Events.Append(ctx, tx, event.Entry{Type: "cron.found", Text: "Found the task " + t.Name, Data: event.Data{"repo": t.Repo}})
			}
			return nil
		})
	}
	if err == nil && due && enabled {
		s.spawn(func(ctx context.Context) {
			if _, err := s.run(ctx, t); err != nil && ctx.Err() == nil {
				slog.WarnContext(ctx, "a task was not run", "task", t.Name, "error", err)
			}
		})
	}
	return t.key(), next, err
}

// List describes the tasks of the repository around dir, or of every trusted one.
func (s *Service) List(ctx context.Context, dir string) (list []wire.CronTask, err error) {
	defer s.loop.Poke() // Whoever asks has probably just written a file.
	repos := s.agents.Logins.Config.TrustedRepos()
	if dir != "" {
		repos = []string{git.MainCheckout(dir)}
	}
	list = []wire.CronTask{}
	for _, repo := range repos {
		for _, t := range tasksOf(repo) {
			row, failure := s.describe(ctx, t)
			list, err = append(list, row), errors.Join(err, failure)
		}
	}
	return list, err
}

func untrusted(repo string) error {
	return fault.New(fault.Refused, "the tasks of %s run only after `belay trust` there", repo)
}

func (s *Service) describe(ctx context.Context, t task) (wire.CronTask, error) {
	r, _, err := t.recall(ctx, s.agents.DB)
	row := wire.CronTask{
		Repo: t.Repo, File: t.File, Name: t.Name, Schedule: wire.OrNil(t.Schedule), Command: wire.OrNil(t.Command), Target: wire.OrNil(t.Target),
		Enabled: wire.Or(r.Enabled, t.Enabled), Error: wire.OrNil(t.Problem), LastRun: r.LastRun.V,
	}
	if row.Error == nil && !s.agents.Logins.Config.Trusts(t.Repo) {
		row.Error = new(untrusted(t.Repo).Error())
	}
	if row.Enabled && row.Error == nil && t.when != nil {
		row.NextAt = new(t.when.Next(clock.Now()).UTC())
	}
	return row, err
}

// find takes a task's name, or its file's.
func find(target wire.CronTarget) (task, error) {
	tasks := tasksOf(git.MainCheckout(target.Dir))
	i := slices.IndexFunc(tasks, func(t task) bool { return strings.EqualFold(t.Name, target.Name) })
	if i < 0 {
		i = slices.IndexFunc(tasks, func(t task) bool {
			file := filepath.Base(t.File)
			return target.Name == file || target.Name == strings.TrimSuffix(file, filepath.Ext(file))
		})
	}
	if i < 0 || target.Dir == "" {
		return task{}, fault.New(fault.NotFound, "%s has no task named %q; `belay cron list` lists them", git.MainCheckout(target.Dir), target.Name)
	}
	return tasks[i], nil
}

// Describe is List for one task.
func (s *Service) Describe(ctx context.Context, target wire.CronTarget) (wire.CronTask, error) {
	t, err := find(target)
	if err != nil {
		return wire.CronTask{}, err
	}
	return s.describe(ctx, t)
}

// Run runs a task now, enabled or not, and waits for its result.
func (s *Service) Run(ctx context.Context, target wire.CronTarget) (wire.CronRun, error) {
	t, err := find(target)
	switch {
	case err != nil:
		return wire.CronRun{}, err
	case !s.agents.Logins.Config.Trusts(t.Repo):
		return wire.CronRun{}, untrusted(t.Repo)
	case t.Problem != "":
		return wire.CronRun{}, fault.New(fault.Failed, "%s", t.Problem)
	}
	return s.run(ctx, t)
}

// Switch turns a task on or off for this machine, and leaves its file alone.
func (s *Service) Switch(ctx context.Context, target wire.CronTarget, enabled bool) (wire.CronTask, error) {
	t, err := find(target)
	if err == nil {
		err = s.agents.DB.Write(ctx, func(tx *store.Tx) error {
			t.remember(ctx, tx, `enabled = ?`, enabled)
			text := map[bool]string{true: "Enabled", false: "Disabled"}[enabled] + " the task " + t.Name
			s.agents.Events.Append(ctx, tx, event.Entry{Type: "cron.switched", Text: text, Data: event.Data{"repo": t.Repo, "name": t.Name}})
			return nil
		})
	}
	if err != nil {
		return wire.CronTask{}, err
	}
	return s.describe(ctx, t)
}
