package land

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"

	"belay/backend/worktree"
)

// scratchSettings keep what is done in the scratch checkout from running hooks, or from reaching the user's refs.
var scratchSettings = []string{
	"core.hooksPath=" + os.DevNull, "core.fsmonitor=false", "core.sparseCheckout=false", "maintenance.auto=false", "rerere.enabled=false",
	"rebase.updateRefs=false", "rebase.autoSquash=false", "rebase.forkPoint=false", "notes.rewrite.rebase=false", "submodule.recurse=false",
}

// checkOut makes the scratch checkout anew, so that nothing in it is left from before.
func (t trip) checkOut(ctx context.Context, commit string) error {
	t.clear(ctx)
	unlock := worktree.Lock(t.l.Repo)
	err := at(t.l.Repo, t.scratch.Env).do(ctx, "worktree", "add", "--quiet", "--detach", "--no-checkout", t.scratch.Dir, commit)
	if unlock(); err != nil {
		return err
	}
	return t.scratch.do(ctx, "reset", "--quiet", "--hard")
}

// prepare is for the test. Dependencies are copied last, so that those of the set-up command win.
func (t trip) prepare(ctx context.Context) error {
	place, err := t.agents.Logins.PlaceOf(t.l.Repo, t.testJob().Env(t.env))
	if place.Dir = t.scratch.Dir; err == nil {
		err = t.agents.Worktrees.Prepare(ctx, t.l.Repo, place)
	}
	// A worktree inside the main checkout finds that one's node_modules by looking upwards.
	for _, from := range []string{t.l.Checkout, t.l.Repo} {
		if err == nil && exists(from, ".git") {
			err = copyDependencies(ctx, at(from, t.repo.Env), t.scratch.Dir)
		}
	}
	return err
}

// clear removes the scratch checkout in whatever state it is. `git worktree prune` would forget the user's too.
func (t trip) clear(ctx context.Context) {
	private := filepath.Join(t.l.GitDir, "worktrees", filepath.Base(t.scratch.Dir))
	if !exists(private) && !exists(t.scratch.Dir) {
		return
	}
	err := t.testJob().End()
	unlock := worktree.Lock(t.l.Repo)
	err = errors.Join(err, removeAll(private))
	if unlock(); errors.Join(err, removeAll(t.scratch.Dir)) != nil {
		slog.WarnContext(ctx, "a landing's checkout was not all removed", "folder", t.scratch.Dir, "error", err)
	}
}

// removeAll copes with the read-only folders that Go's module cache and others make. It follows no link.
func removeAll(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700) // The second try tells.
		}
		return nil
	})
	return os.RemoveAll(dir)
}
