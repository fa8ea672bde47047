package curator

import (
	"cmp"
	"context"
	"encoding/json"
	"log/slog"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"belay/backend/api/wire"
	"belay/backend/clock"
	"belay/backend/files"
	"belay/backend/headless"
	"belay/backend/login"
)

// job is one run of a curator. Its exported fields are stored before each step, so that another daemon can finish it.
type job struct {
	Room, Curator, Repo string
	Asked               wire.CurateRequest
	Scheduled           bool
	Facts               wire.RunFacts

	// Prompt is empty until the trunk and the memory have been read.
	Prompt   string
	Revision int64
	Given    []int64

	// Attempt counts the clients that have ended. Login and Model are those of the next, once it has been chosen.
	Attempt int
	Login   login.ID
	Model   string
	// Passed has the logins that have had their try, and Shortened marks the one retry for an overlong text as used.
	Passed    map[login.ID]passed
	Shortened bool

	dir     string
	env     []string
	retryAt time.Time
	done    chan struct{}
	result  wire.CuratorOutcome
	err     error
}

// passed is why a login gave no answer.
type passed struct {
	Reason string
	Walled bool
}

const jobFile = "job.json"

func (s *Service) newJob(m wire.Memory, in wire.CurateRequest) *job {
	j := &job{
		Room: m.Room, Curator: wire.Or(m.Curator, ""), Repo: cmp.Or(in.Repo, wire.Or(m.Repo, "")), Asked: in,
		Passed: map[login.ID]passed{}, dir: filepath.Join(s.folder(), "room-"+m.Room), env: in.Env,
	}
	j.Asked.Env, j.Facts.StartedAt = nil, new(clock.Now().UTC())
	return j
}

// storedJobs reads the jobs that were under way, and removes the folders that hold none.
func storedJobs(ctx context.Context, folder string) (jobs []*job) {
	entries, _ := os.ReadDir(folder) // There is none before the first run.
	for _, entry := range entries {
		j := &job{dir: filepath.Join(folder, entry.Name())}
		if stored, err := os.ReadFile(filepath.Join(j.dir, jobFile)); err == nil && json.Unmarshal(stored, j) == nil {
			jobs = append(jobs, j)
		} else {
			j.remove(ctx)
		}
	}
	return jobs
}

func (j *job) save() error {
	encoded, err := json.Marshal(j)
	if err != nil {
		return err
	}
	return files.Replace(filepath.Join(j.dir, jobFile), encoded)
}

// remove takes the job's file first, so that half a folder is never taken up again.
func (j *job) remove(ctx context.Context) {
	if err := cmp.Or(os.RemoveAll(filepath.Join(j.dir, jobFile)), os.RemoveAll(j.dir)); err != nil {
		slog.ErrorContext(ctx, "remove a curator's folder", "error", err)
	}
}

func (j *job) tree() string { return filepath.Join(j.dir, "trunk") }

func (j *job) attemptDir() string { return filepath.Join(j.dir, "attempt-"+strconv.Itoa(j.Attempt)) }

// count adds what an attempt spent, and makes way for the next.
func (j *job) count(run headless.Run) {
	f, spent := &j.Facts, run.Result
	f.Login, f.Model = wire.OrNil(string(j.Login)), wire.OrNil(cmp.Or(spent.Model, j.Model))
	f.InputTokens, f.OutputTokens = f.InputTokens+spent.InputTokens, f.OutputTokens+spent.OutputTokens
	if spent.Cost > 0 {
		f.CostUSD = new(wire.Or(f.CostUSD, 0) + spent.Cost)
	}
	j.Attempt, j.Login, j.Model = j.Attempt+1, "", ""
}

func (j *job) outcome(status, summary string) wire.CuratorOutcome {
	return wire.CuratorOutcome{Room: j.Room, Status: status, Summary: summary, Operations: []wire.MemoryOperation{}, CostUSD: j.Facts.CostUSD}
}
