package changes

import (
	"context"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"belay/backend/git"
	"belay/backend/worktree"
)

// place is a checkout in which agents work.
type place struct {
	root, repo string
	// tree is zero unless Belay made the checkout.
	tree worktree.Tree
	// since is when the first of its agents started.
	since time.Time
}

// rootOf is the top of the checkout that a folder is in, or "" outside git. It runs no git.
func rootOf(dir string) string {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return ""
	}
	root := git.Root(dir)
	if !git.IsRoot(root) {
		return ""
	}
	return root
}

// bases hold all that is not the work of the place's agents.
func (p place) bases(ctx context.Context, checkout git.Folder) []string {
	if p.root == p.repo {
		return beforeOwnCommits(ctx, checkout, p.since)
	}
	bases := []string{"main-worktree/HEAD"}
	if p.tree.Base != "" {
		bases = append(bases, "refs/heads/"+p.tree.Base)
	}
	if p.tree.BaseCommit != "" {
		bases = append(bases, p.tree.BaseCommit)
	}
	return bases
}

// beforeOwnCommits is the base of a main checkout, which has left no branch: where HEAD was before the commits made
// there since an instant. A landing, a pull or a switch brings in the work of others, so the count starts again.
func beforeOwnCommits(ctx context.Context, checkout git.Folder, since time.Time) []string {
	moves, _ := checkout.Run(ctx, "log", "--walk-reflogs", "--no-show-signature", "--max-count=1000", "--date=unix", "--format=%H %gd %gs", "HEAD", "--")
	var base []string // With no reflog it is HEAD.
	for move := range strings.Lines(moves) {
		commit, rest, _ := strings.Cut(move, " HEAD@{")
		seconds, what, _ := strings.Cut(rest, "} ")
		at, _ := strconv.ParseInt(seconds, 10, 64)
		base = []string{commit}
		if at <= since.Unix() || !strings.HasPrefix(what, "commit:") && !strings.HasPrefix(what, "commit (amend):") {
			break
		}
	}
	return base
}
