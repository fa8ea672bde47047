package tokens

import (
	"context"
	"maps"
	"slices"

	"belay/backend/store"
)

// lineage maps each fork to the ancestors that it names.
type lineage map[string][]string

// above lists every ancestor of a thread once, even if damaged headers make a circle.
func (l lineage) above(thread string) []string {
	found := []string{thread}
	for i := 0; i < len(found); i++ {
		for _, ancestor := range l[found[i]] {
			if !slices.Contains(found, ancestor) {
				found = append(found, ancestor)
			}
		}
	}
	return found[1:]
}

// dropReplays looks again at every fork that is kin to a thread with new steps, so the order of reading does not matter.
// A step goes only while its match stays, so one copy of a call always counts.
func (l *ledger) dropReplays(ctx context.Context) error {
	if len(l.threads) == 0 {
		return nil
	}
	for thread, step := range l.threads {
		for _, ancestor := range step.Ancestors {
			l.tx.Exec(ctx, `INSERT OR IGNORE INTO forks VALUES (?, ?)`, thread, ancestor)
		}
	}
	links, err := store.All[struct{ Thread, Ancestor string }](ctx, l.tx, `SELECT thread, ancestor FROM forks`)
	if err != nil {
		return err
	}
	forks, touched := lineage{}, map[string]bool{}
	for _, link := range links {
		forks[link.Thread] = append(forks[link.Thread], link.Ancestor)
	}
	for thread := range l.threads {
		for _, kin := range append(forks.above(thread), thread) {
			touched[kin] = true
		}
	}
	// An ancestor that was never read lives on in its older descendants. Codex's ids sort by age.
	heirs := map[string][]string{}
	for _, fork := range slices.Sorted(maps.Keys(forks)) {
		ancestors := forks.above(fork)
		if !slices.ContainsFunc(ancestors, func(ancestor string) bool { return touched[ancestor] }) {
			continue
		}
		originals := slices.Clone(ancestors)
		for _, ancestor := range ancestors {
			if _, read, err := store.One[int](ctx, l.tx, `SELECT 1 FROM steps WHERE thread = ? LIMIT 1`, ancestor); err != nil {
				return err
			} else if !read {
				originals, heirs[ancestor] = append(originals, heirs[ancestor]...), append(heirs[ancestor], fork)
			}
		}
		if err := l.dropLeading(ctx, fork, originals); err != nil {
			return err
		}
	}
	return nil
}

// dropLeading takes steps off the front of a fork for as long as one of the originals has the same figures.
func (l *ledger) dropLeading(ctx context.Context, fork string, originals []string) error {
	type step struct {
		Call, Figures int64
		Matched       bool
	}
	// The pages grow, since all that a settled fork needs is a look at its first step.
	for page := 1; ; page = min(16*page, batchSize) {
		steps, err := store.All[step](ctx, l.tx, `SELECT call, figures, EXISTS (SELECT 1 FROM steps AS original
			WHERE original.thread IN (SELECT value FROM json_each(?)) AND original.figures = own.figures) AS matched
			FROM steps AS own WHERE thread = ? AND place > 0 ORDER BY place LIMIT ?`, store.JSON[[]string]{V: originals}, fork, page)
		for _, each := range steps {
			if !each.Matched {
				return nil
			}
			l.tx.Exec(ctx, `DELETE FROM steps WHERE thread = ? AND figures = ? AND call = ?`, fork, each.Figures, each.Call)
			if err := l.revise(ctx, each.Call, func(c call) call { c.Slot = 0; return c }); err != nil {
				return err
			}
		}
		if len(steps) < page || ctx.Err() != nil {
			return err
		}
	}
}
