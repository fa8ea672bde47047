package git

import (
	"context"
	"strings"
)

// Tip is the commit of a local branch, or "" when there is no such branch.
func (f Folder) Tip(ctx context.Context, branch string) string {
	tip, _ := f.Run(ctx, "show-ref", "--verify", "--hash", "refs/heads/"+branch)
	return tip
}

// Trunk is the local branch that most likely is the trunk, or else the one that is checked out.
func (f Folder) Trunk(ctx context.Context) string {
	const origin = "refs/remotes/origin/"
	remote, _ := f.Run(ctx, "symbolic-ref", origin+"HEAD")
	for _, branch := range []string{strings.TrimPrefix(remote, origin), "main", "master", "trunk"} {
		if branch != "" && f.Tip(ctx, branch) != "" {
			return branch
		}
	}
	return f.Branch(ctx)
}

// IsAncestor reports whether a commit is in the history of another. Any failure is a no.
func (f Folder) IsAncestor(ctx context.Context, commit, of string) bool {
	_, err := f.Run(ctx, "merge-base", "--is-ancestor", commit, of)
	return err == nil
}
