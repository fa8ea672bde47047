package land

import (
	"context"
	"slices"
	"strings"

	"belay/backend/environ"
	"belay/backend/store"
)

// CatchUp moves the checkout of a bounced landing onto the trunk, for an owner that cannot run git. After a conflict
// the work is uncommitted, and markers are the lines that git put around each one. The old commits stay in the
// branch's reflog. It leaves alone what has changed since the bounce, and can be run again.
func (s *Service) CatchUp(ctx context.Context, id int64, env environ.Env) (moved bool, markers []string, err error) {
	ctx = context.WithoutCancel(ctx)
	l, _, err := store.One[Landing](ctx, s.agents.DB, `SELECT * FROM landings WHERE id = ?`, id)
	if err != nil {
		return false, nil, err
	}
	w, c := l.Work.V, at(l.Checkout, env)
	if w.Bounce == nil || !exists(l.Checkout, ".git") || c.IsAncestor(ctx, w.Base, w.Source) {
		return false, nil, nil
	}
	tip, files := w.Result, c.ask(ctx, "rev-parse", "--verify", w.Result+"^{tree}")
	if w.Bounce.Reason == Conflict {
		markers = []string{"<<<<<<< " + w.Base, ">>>>>>> " + w.Source}
		tip, files = w.Base, c.withMarkers(ctx, w, markers[0])
	}
	now, err := c.Snapshot(ctx)
	head := c.Tip(ctx, w.Branch)
	switch {
	case err != nil, files == "", c.Branch(ctx) != w.Branch, !slices.Contains([]string{w.Head, w.Source, tip}, head):
		return false, nil, err
	case now != files && (now != c.ask(ctx, "rev-parse", w.Source+"^{tree}") || !c.canCarry(ctx, now, files)):
		return false, nil, nil
	}
	if err := c.Carry(ctx, now, files); err != nil {
		return false, nil, err
	}
	for _, args := range [][]string{
		{"reset", "--quiet", files, "--", "."},
		{"update-ref", "-m", "belay: the work that bounced", ref(w.Branch), w.Source},
		{"update-ref", "-m", "belay: onto " + w.Trunk, ref(w.Branch), tip},
	} {
		if err := c.named(ctx).do(ctx, args...); err != nil {
			return false, markers, err
		}
	}
	return true, markers, nil
}

// withMarkers merges the trunk and the work into a tree. It is "" if a conflict has no marker, as in a binary or a
// deleted file, since one side would then win unseen.
func (c checkout) withMarkers(ctx context.Context, w work, marker string) string {
	merged, _ := c.paths(ctx, "merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", w.Base, w.Source) // It fails at a conflict.
	unmarked := func(path string) bool {
		return !strings.Contains(c.ask(ctx, "cat-file", "blob", merged[0]+":"+path), marker)
	}
	if len(merged) < 2 || slices.ContainsFunc(merged[1:], unmarked) {
		return ""
	}
	return merged[0]
}

// canCarry is false if a submodule would be left behind, or an ignored file overwritten.
func (c checkout) canCarry(ctx context.Context, from, to string) bool {
	added, err := c.paths(ctx, "diff-tree", "-r", "-t", "-z", "--name-only", "--diff-filter=A", from, to)
	return err == nil && !strings.Contains(c.ask(ctx, "diff-tree", "-r", from, to), " 160000 ") &&
		!slices.ContainsFunc(added, func(path string) bool { return ignoredIsInTheWay(ctx, c, to, path) })
}
