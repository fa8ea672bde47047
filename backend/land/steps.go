package land

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strconv"
	"strings"
	"time"

	"belay/backend/api/wire"
	"belay/backend/disk"
	"belay/backend/environ"
	"belay/backend/plain"
	"belay/backend/proc"
	"belay/backend/secret"
	"belay/backend/store"
)

const (
	maxTries = 5
	// gitLimit bounds a step of git's, in which a hook, a signer or a remote may hang.
	gitLimit = 10 * time.Minute
	// orphanLimit is how long a killed daemon's git may go on with the user's files.
	orphanLimit = 30 * time.Second
)

// trip is a landing that is being advanced.
type trip struct {
	*Service
	l *Landing
	w *work
	// repo runs git for the whole repository, and scratch in Land's own checkout.
	repo, scratch checkout
	env           environ.Env
}

func (t trip) gitJob() proc.Job  { return proc.Job("git-" + t.w.Mark) }
func (t trip) testJob() proc.Job { return proc.Job("test-" + t.w.Mark) }

// run takes a landing from its stored step to its end. After an error it is to be run again.
func (s *Service) run(ctx context.Context, l Landing) (err error) {
	t := trip{Service: s, l: &l, w: &l.Work.V}
	if t.env, err = s.envOf(ctx, l); err != nil {
		return errors.Join(err, s.tellStuck(ctx, l, err))
	}
	t.repo = at(l.Repo, t.gitJob().Env(t.env)).named(ctx)
	t.scratch = at(s.agents.Home.File("landing", "belay-land-"+t.w.Mark), t.repo.Env).with(scratchSettings...)
	defer t.clear(ctx)
	if l.Step != queued {
		t.endOrphans(ctx)
	}
	if l.Step == proving { // Its checkout may be half prepared, or changed by the test.
		l.Step = rebasing
	}
	if t.awaitsRoom() {
		return disk.ErrFull
	}
	for {
		next, err := t.act(ctx)
		if ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil && !errors.As(err, &t.w.Bounce) {
			t.w.Bounce = bounceFor(GitFailed, nil, "%s.", t.quote(err))
		}
		if err != nil || next == landed {
			// With its own checkout gone, a disk that is still full is no fault of this work.
			if t.clear(ctx); err != nil && t.awaitsRoom() {
				return disk.ErrFull
			}
			return s.agents.DB.Write(ctx, func(tx *store.Tx) error { return s.finish(ctx, tx, &l) })
		}
		l.Step = next
		if err := s.agents.DB.Write(ctx, func(tx *store.Tx) error { s.save(ctx, tx, l); return nil }); err != nil {
			return err
		}
	}
}

// awaitsRoom is false once the user's checkouts are being changed, which is not left half done.
func (t trip) awaitsRoom() bool {
	return t.l.Step != merging && t.l.Step != settling && disk.IsFull(string(t.agents.Home))
}

// endOrphans deals with what a killed daemon left running.
func (t trip) endOrphans(ctx context.Context) {
	if t.l.Step == merging || t.l.Step == settling {
		patience, cancel := context.WithTimeout(ctx, orphanLimit)
		defer cancel()
		t.gitJob().Await(patience)
	}
	if err := errors.Join(t.gitJob().End(), t.testJob().End()); err != nil {
		slog.WarnContext(ctx, "a landing left processes", "error", err)
	}
}

func (t trip) act(ctx context.Context) (next step, err error) {
	switch t.l.Step {
	case queued:
		return rebasing, nil
	case proving:
		return merging, t.test(ctx)
	case rebasing:
		defer context.AfterFunc(ctx, func() { _ = t.gitJob().End() })()
	default: // In the user's checkouts git is never cut short by a shutdown.
		ctx = context.WithoutCancel(ctx)
	}
	// A signal comes first, since git removes its locks at that and not at the kill that ends a context.
	defer time.AfterFunc(gitLimit, func() { _ = t.gitJob().End() }).Stop()
	ctx, cancel := context.WithTimeout(ctx, gitLimit+time.Minute)
	defer cancel()
	switch t.l.Step {
	case rebasing:
		return t.rebase(ctx)
	case merging:
		return t.merge(ctx)
	}
	t.settle(ctx)
	return landed, nil
}

func (t trip) quote(err error) string { return plain.Line(secret.Scrub(err.Error(), t.env), 600) }

func (t trip) rebase(ctx context.Context) (next step, err error) {
	w := t.w
	if w.Base, w.Tested = t.repo.Tip(ctx, w.Trunk), false; w.Base == "" {
		return "", fmt.Errorf("The branch %s is gone from %s", w.Trunk, t.l.Repo)
	}
	// A rebase would drop what a merge commit resolved, so a branch that has one is merged.
	start, combine := w.Source, []string{"rebase", "--quiet", "--merge", "--empty=drop", w.Base}
	if t.repo.hasMerges(ctx, w.Base, w.Source) {
		start, combine = w.Base, []string{"merge", "--quiet", "--ff", "--no-edit", "-m", "Merge " + w.Branch, w.Source}
	}
	if err := t.checkOut(ctx, start); err != nil {
		return "", err
	} else if err := t.scratch.do(ctx, combine...); err != nil {
		if files, _ := t.scratch.paths(ctx, "diff-files", "-z", "--name-only", "--diff-filter=U"); len(files) > 0 {
			return "", bounceFor(Conflict, files, "%s conflicts with %s.", w.Branch, w.Trunk)
		}
		return "", err
	}
	if w.Result, err = t.scratch.Run(ctx, "rev-parse", "HEAD"); err != nil {
		return "", err
	} else if w.Result == w.Base {
		return "", t.l.nothingToLand()
	}
	if w.Detect {
		w.Test = DetectTest(t.scratch.Dir)
	}
	if next = proving; w.Test == "" {
		next = merging
	}
	return next, errors.Join(t.measure(ctx), t.shareSubmodules(ctx))
}

func (t trip) measure(ctx context.Context) error {
	w := t.w
	w.Commits, w.Files, w.Added, w.Removed = nil, 0, 0, 0
	log, err := t.repo.Run(ctx, "rev-list", "--max-count=100", "--format=%H %s", w.Base+".."+w.Result)
	for line := range strings.Lines(log) {
		if id, subject, _ := strings.Cut(line, " "); id != "commit" {
			w.Commits = append(w.Commits, wire.LandedCommit{ID: id, Subject: plain.Line(subject, 200)})
		}
	}
	counts, failure := t.repo.Run(ctx, "diff-tree", "-r", "--find-renames", "--numstat", w.Base, w.Result)
	for line := range strings.Lines(counts) {
		fields := strings.Fields(line)
		added, _ := strconv.Atoi(fields[0]) // A binary file has "-".
		removed, _ := strconv.Atoi(fields[1])
		w.Files, w.Added, w.Removed = w.Files+1, w.Added+added, w.Removed+removed
	}
	return errors.Join(err, failure)
}

func (t trip) test(ctx context.Context) error {
	if err := t.prepare(ctx); err != nil {
		return bounceFor(SetupFailed, nil, "The checkout for the test could not be prepared: %s.", t.quote(err))
	}
	verdict, err := Test{Command: t.w.Test, Dir: t.scratch.Dir, Env: activate(t.scratch.Dir, t.env), Limit: t.w.Limit, Job: t.testJob()}.Run(ctx)
	if t.w.Tested = verdict.Passed; err != nil {
		return bounceFor(SetupFailed, nil, "The test could not start: %s.", t.quote(err))
	} else if verdict.Passed {
		return nil
	}
	b := bounceFor(TestsRed, nil, "`%s` failed with exit code %d.", t.w.Test, verdict.ExitCode)
	if verdict.TimedOut {
		b = bounceFor(TestsTimeout, nil, "`%s` was stopped after %s; land.timeout_seconds allows more.", t.w.Test, plain.Span(t.w.Limit))
	}
	b.Tail = verdict.Tail
	return b
}
