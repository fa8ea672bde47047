package worktree

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"belay/backend/git"
)

// landingsTried bounds the search for a rebase or a squash. Past it, work counts as unlanded.
const landingsTried = 100

func (v *survey) findUnlanded(ctx context.Context) error {
	trunks, err := v.trunks(ctx)
	if err != nil {
		return err
	}
	for _, tip := range v.tips {
		commits, err := v.in(v.common).Run(ctx, slices.Concat(
			[]string{"rev-list", "--ignore-missing", "--no-commit-header", "--format=%h %s", tip, "--not", v.BaseCommit}, trunks, []string{"--"})...)
		if err != nil {
			return err
		} else if commits != "" && !slices.ContainsFunc(trunks, func(trunk string) bool { return v.rewrittenOnto(ctx, trunk, tip) }) {
			v.unlanded = append(v.unlanded, strings.Split(commits, "\n")...)
		}
	}
	seen := map[string]bool{}
	v.unlanded = slices.DeleteFunc(v.unlanded, func(commit string) bool {
		again := seen[commit]
		seen[commit] = true
		return again
	})
	return nil
}

// trunks are where work may have landed: the base and the main checkout's branch, here and upstream.
func (v *survey) trunks(ctx context.Context) (ids []string, err error) {
	names := []string{"refs/remotes/origin/HEAD"}
	for _, branch := range []string{v.Base, v.in(v.Repo).Branch(ctx)} {
		if branch != "" && branch != v.Branch {
			upstream, _ := v.in(v.common).Run(ctx, "rev-parse", "--verify", "--quiet", branch+"@{upstream}") // It may have none.
			names = append(names, "refs/heads/"+branch, upstream)
		}
	}
	found, err := v.in(v.common).Run(ctx, slices.Concat([]string{"rev-list", "--ignore-missing", "--no-walk"},
		slices.DeleteFunc(names, func(name string) bool { return name == "" }), []string{"--"})...)
	return strings.Fields(found), err
}

// rewrittenOnto reports whether a commit of the trunk already holds all that tip changed, so that merging tip into it
// changes nothing. Patch ids would miss a squash, and overlook white space. Any doubt is a no.
func (v *survey) rewrittenOnto(ctx context.Context, trunk, tip string) bool {
	repo := v.in(v.common) // With no checkout, no merge driver can drop a side.
	changed, err := repo.Run(ctx, "diff", "--name-only", "--no-renames", "-z", trunk+"..."+tip, "--")
	paths := git.Fields(changed)
	if err != nil || len(paths) == 0 {
		return false
	}
	written, err := repo.Run(ctx, "rev-list", "--no-commit-header", "--format=%at", "--no-merges", "--max-count=1", tip, "--")
	if err != nil {
		return false
	}
	log, err := repo.Run(ctx, slices.Concat([]string{"--literal-pathspecs", "rev-list", "--no-commit-header", "--format=%H %T %ct",
		"--topo-order", "--reverse", trunk, "--not", tip, "--"}, paths[:min(len(paths), 100)])...)
	if err != nil || log == "" {
		return false
	}
	candidates := strings.Split(log, "\n")
	for _, candidate := range candidates[:min(len(candidates), landingsTried)] {
		fields := strings.Fields(candidate)
		if merged, err := repo.Run(ctx, "merge-tree", "--write-tree", fields[0], tip); err == nil && merged == fields[1] {
			landedAt, _ := strconv.Atoi(fields[2])
			writtenAt, _ := strconv.Atoi(written)
			return landedAt >= writtenAt // A later commit that undoes part of what landed is invisible to a merge.
		}
	}
	return false
}
