// Package land rebases, tests and merges a checkout's work, through one durable queue for each repository.
package land

import (
	"context"
	"fmt"
	"strings"
	"time"

	"belay/backend/api/wire"
	"belay/backend/environ"
	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/store"
)

type step string

// The steps, in order. Each is stored before it acts, and can be taken again.
const (
	queued   step = "queued"
	rebasing step = "rebasing"
	proving  step = "testing"
	merging  step = "merging"
	settling step = "settling" // the trunk has moved; the owner's branch and the remote follow
	landed   step = "landed"
	bounced  step = "bounced"
)

// The reasons for a bounce.
const (
	NothingToLand = "nothing-to-land"
	Conflict      = "rebase-conflict"
	TestsRed      = "tests-red"
	TestsTimeout  = "tests-timeout"
	SetupFailed   = "setup-failed"
	DirtyTrunk    = "dirty-trunk"
	TrunkMoved    = "trunk-moved"
	GitFailed     = "git-failed"
)

// Landing is made by Plan, for Enqueue.
type Landing struct {
	ID             int64
	Owner          string
	AskedBy        string `db:"asked_by"`
	Repo, Checkout string
	GitDir         string `db:"git_dir"`
	Step           step
	Work           store.JSON[work]
	AskedAt        store.Time `db:"asked_at"`
	FinishedAt     store.Time `db:"finished_at"`

	env environ.Env // the caller's, which is never stored
}

type work struct {
	Branch, Trunk string
	// Head is where the branch was when it was asked, and Source is Head with what was pending as one more commit.
	Head, Source string
	// Result is Source on top of Base, which is where the trunk was.
	Base, Result string
	Tries        int
	// Mark is carried by the landing's processes, and names its scratch checkout.
	Mark string

	Test                         string
	Limit                        time.Duration
	Detect, Tested, Push, Pushed bool

	Commits               []wire.LandedCommit
	Files, Added, Removed int
	Warnings              []string
	Bounce                *bounce
}

// bounce is an outcome, which travels as an error.
type bounce struct {
	Reason, Sentence, Tail string
	Files                  []string
}

func (b *bounce) Error() string { return b.Sentence }

func bounceFor(reason string, files []string, format string, args ...any) *bounce {
	const named = 100
	return &bounce{Reason: reason, Sentence: fmt.Sprintf(format, args...), Files: files[:min(len(files), named)]}
}

// agent is the owner's name, or "" for a card.
func (l Landing) agent() string {
	if name, isAgent := strings.CutPrefix(l.Owner, "agent:"); isAgent {
		return name
	}
	return ""
}

func (l Landing) name() string {
	return strings.Replace(strings.TrimPrefix(l.Owner, "agent:"), ":", " ", 1)
}

func (l Landing) sentence() string {
	w := l.Work.V
	switch l.Step {
	case queued:
		return "Queued to land on " + w.Trunk + "."
	case rebasing:
		return "Rebasing on " + w.Trunk + "."
	case proving:
		return "Testing with `" + w.Test + "`."
	case merging:
		return "Moving " + w.Trunk + "."
	case settling:
		return "Bringing " + w.Branch + " up to date."
	case bounced:
		return w.Bounce.Sentence
	}
	how := "untested, since there is no test command"
	if w.Tested {
		how = "tested with `" + w.Test + "`"
	}
	return fmt.Sprintf("Landed on %s as %.7s (+%d -%d), %s.", w.Trunk, w.Result, w.Added, w.Removed, how)
}

func (l Landing) wire() wire.Landing {
	w := l.Work.V
	row := wire.Landing{
		ID: l.ID, Owner: l.Owner, Agent: wire.OrNil(l.agent()), By: l.AskedBy, Repo: l.Repo, Branch: w.Branch, Trunk: w.Trunk,
		Status: string(l.Step), Detail: l.sentence(), Blocking: []string{}, Warnings: append([]string{}, w.Warnings...),
		Test: wire.OrNil(w.Test), Tested: w.Tested, Commits: []wire.LandedCommit{}, Pushed: w.Pushed,
		AskedAt: l.AskedAt.UTC(), FinishedAt: l.FinishedAt.OrNil(),
	}
	switch l.Step {
	case queued:
	case landed:
		row.Commit, row.Commits, row.Files, row.Added, row.Removed = &w.Result, append(row.Commits, w.Commits...), w.Files, w.Added, w.Removed
	case bounced:
		row.Reason, row.Blocking, row.TestTail = &w.Bounce.Reason, append(row.Blocking, w.Bounce.Files...), wire.OrNil(w.Bounce.Tail)
	default:
		row.Status, row.Step = "running", new(string(l.Step))
	}
	return row
}

// Get reads a landing.
func Get(ctx context.Context, q store.Querier, id int64) (wire.Landing, error) {
	l, found, err := store.One[Landing](ctx, q, `SELECT * FROM landings WHERE id = ?`, id)
	if err == nil && !found {
		err = fault.New(fault.NotFound, "no landing has the id %d; `belay landings` lists them", id)
	}
	return l.wire(), err
}

// List reads landings, latest first.
func List(ctx context.Context, q store.Querier, query wire.LandingQuery) ([]wire.Landing, error) {
	if query.Repo != "" {
		query.Repo = git.MainCheckout(query.Repo)
	}
	found, err := store.All[Landing](ctx, q, `SELECT * FROM landings WHERE (?1 = '' OR owner = 'agent:' || ?1) AND ?2 IN ('', repo)
		AND ?3 IN ('', iif(step IN ('queued', 'landed', 'bounced'), step, 'running')) ORDER BY id DESC LIMIT ?4`,
		query.Agent, query.Repo, query.Status, query.Limit)
	rows := make([]wire.Landing, len(found))
	for i, l := range found {
		rows[i] = l.wire()
	}
	return rows, err
}

// UnderWay reports whether a checkout, as git.Root gives it, has a landing that is queued or running.
func UnderWay(ctx context.Context, q store.Querier, checkout string) (bool, error) {
	_, found, err := underWay(ctx, q, checkout)
	return found, err
}

func underWay(ctx context.Context, q store.Querier, checkout string) (Landing, bool, error) {
	return store.One[Landing](ctx, q, `SELECT * FROM landings WHERE checkout = ? AND finished_at IS NULL`, checkout)
}
