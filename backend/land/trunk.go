package land

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"
)

// merge moves the trunk from Base to Result. What happened is read from the trunk, never from git's exit code.
func (t trip) merge(ctx context.Context) (step, error) {
	w := t.w
	var failure error
	for try := 0; try < 10 && t.repo.Tip(ctx, w.Trunk) == w.Base; try++ {
		if failure = t.fastForward(ctx); !isLocked(failure) {
			break
		}
		time.Sleep(200 * time.Millisecond)
	}
	switch now := t.repo.Tip(ctx, w.Trunk); {
	case t.repo.IsAncestor(ctx, w.Result, now):
		return settling, nil
	case now == w.Base && failure != nil:
		return "", failure
	case w.Tries+1 >= maxTries:
		return "", bounceFor(TrunkMoved, nil, "%s moved during each of %d tries.", w.Trunk, maxTries)
	}
	w.Tries++
	return rebasing, nil
}

// isLocked tells a failure that passes by itself, as when an editor runs `git status`.
func isLocked(err error) bool { return err != nil && strings.Contains(err.Error(), ".lock") }

func (t trip) fastForward(ctx context.Context) error {
	w := t.w
	if beingRebased(t.l.GitDir, w.Trunk) {
		return bounceFor(DirtyTrunk, nil, "%s is in the middle of a rebase; finish or abort that, then land again.", w.Trunk)
	}
	dir, err := t.repo.Run(ctx, "for-each-ref", "--format=%(worktreepath)", ref(w.Trunk))
	if err != nil {
		return err
	}
	c := at(dir, t.repo.Env.With("GIT_REFLOG_ACTION=belay land "+t.l.name())).with("maintenance.auto=false")
	if dir == "" || !exists(dir) || c.ask(ctx, "rev-parse", "--is-bare-repository") == "true" {
		return t.repo.do(ctx, "update-ref", "-m", "belay land "+t.l.name(), ref(w.Trunk), w.Result, w.Base)
	} else if what := c.unfinished(ctx); what != "" {
		return bounceFor(DirtyTrunk, nil, "%s is in the middle of %s; finish or abort that, then land again.", dir, what)
	}
	changed, err := c.paths(ctx, "diff-tree", "-r", "-z", "--name-only", "--diff-filter=d", w.Base, w.Result)
	if err != nil {
		return err
	}
	blocking, err := c.paths(ctx, "ls-files", "-z", "--deleted") // git would bring these back without a word.
	if err != nil {
		return err
	}
	slices.Sort(changed)
	blocking = slices.DeleteFunc(blocking, func(path string) bool {
		_, found := slices.BinarySearch(changed, path)
		return !found
	})
	if len(blocking) == 0 {
		if err = t.mergeIn(ctx, c); err == nil {
			return nil
		}
		for line := range strings.Lines(err.Error()) { // In every language, git indents the files that are in its way.
			if path, listed := strings.CutPrefix(line, "\t"); listed {
				blocking = append(blocking, strings.TrimSuffix(path, "\n"))
			}
		}
		if len(blocking) == 0 {
			return err
		}
	}
	return bounceFor(DirtyTrunk, blocking, "Landing would overwrite uncommitted work in %s; commit it or move it away, then land again.", dir)
}

// mergeIn fast-forwards where the trunk is checked out. Git writes the files before it moves the branch, and leaves
// them staged if a hook or a lock then stops it, so they are taken back.
func (t trip) mergeIn(ctx context.Context, c checkout) error {
	staged := func() string { return c.ask(ctx, "diff-index", "--cached", t.w.Base) }
	before := staged()
	err := c.do(ctx, "merge", "--quiet", "--ff-only", "--no-squash", "--no-autostash", "--no-overwrite-ignore", t.w.Result)
	if err != nil && c.Tip(ctx, t.w.Trunk) == t.w.Base && staged() != before {
		return cmp.Or(c.do(ctx, "read-tree", "-m", "-u", "--no-recurse-submodules", t.w.Result, t.w.Base), err)
	}
	return err
}

func (t trip) push(ctx context.Context) error {
	remote := t.repo.ask(ctx, "config", "branch."+t.w.Trunk+".remote")
	if remote == "" || remote == "." {
		remote = "origin"
	}
	return t.repo.do(ctx, "push", "--quiet", "--no-follow-tags", "--", remote, t.w.Result+":"+ref(t.w.Trunk))
}
