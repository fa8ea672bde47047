package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"belay/backend/api/wire"
	"belay/backend/environ"
	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/store"
)

var errStillChanging = errors.New("something is still writing there; stop it and try again")

// Removal says how to remove a tree.
type Removal struct {
	Env environ.Env
	// Force rescues uncommitted and unlanded work, which is otherwise refused.
	Force bool
	// InUse says why the tree must stay. It is asked first, and again at the last moment.
	InUse func(context.Context, Tree) error
}

// Recorded finds the tree at a path that a person gave. A link in the place of the tree itself is not followed.
func (s *Service) Recorded(ctx context.Context, path string) (Tree, error) {
	if !filepath.IsAbs(path) {
		return Tree{}, fault.New(fault.Usage, "%q is not an absolute path", path)
	}
	path = filepath.Clean(path)
	tree, found, err := At(ctx, s.DB, path)
	if parent, unresolved := filepath.EvalSymlinks(filepath.Dir(path)); err == nil && !found && unresolved == nil {
		tree, found, err = At(ctx, s.DB, filepath.Join(parent, filepath.Base(path)))
	}
	if err == nil && !found {
		err = fault.New(fault.Refused, "%s is not a worktree that Belay made, and it removes no other; `belay worktrees` lists them", path)
	}
	return tree, err
}

// Remove deletes a tree and its branch once all in them is safe elsewhere. After a crash at any step it can be repeated.
func (s *Service) Remove(ctx context.Context, tree Tree, how Removal) (wire.RemovedWorktree, error) {
	ctx = context.WithoutCancel(ctx)
	defer Lock(tree.Repo)()
	result := wire.RemovedWorktree{Path: tree.Path}
	if now, found, err := At(ctx, s.DB, tree.Path); err != nil || !found || now.ID != tree.ID {
		return result, cmp.Or(err, fault.New(fault.NotFound, "%s has already been removed", tree.Path))
	} else if err := how.InUse(ctx, tree); err != nil {
		return result, err
	}
	v, err := surveyTree(ctx, tree, how.Env)
	switch {
	case err != nil:
		return result, fault.New(fault.Failed, "the worktree %s stays, since Belay cannot tell what is in it: %w", tree.Path, err)
	case v.foreign:
		result.Note = new(tree.Path + " is no longer the worktree that Belay made, so it and its branch were left alone.")
		return result, s.dropRecord(ctx, v, "Let go of "+tree.Path)
	case v.obstacle != "":
		return result, fault.New(fault.Refused, "the worktree %s stays: %s", tree.Path, v.obstacle)
	case v.summary() != "" && !how.Force:
		return result, fault.New(fault.Refused, "the worktree %s has %s; land the work, or add --force to save it under a ref first", tree.Path, v.summary())
	}
	if result.Rescue, err = s.rescue(ctx, v); err == nil {
		err = v.checkUnchanged(ctx)
	}
	if err != nil {
		return result, fault.New(fault.Failed, "the worktree %s stays, since it could not be saved: %w", tree.Path, err)
	} else if err := how.InUse(ctx, tree); err != nil {
		return result, err
	} else if err := v.deleteFolder(); err != nil {
		return result, fmt.Errorf("delete %s: %w; `belay worktrees rescued` lists what was saved", tree.Path, err)
	}
	if err := s.deleteBranch(ctx, v); err != nil {
		result.Note = new(fmt.Sprintf("The branch %s stays: %s.", tree.Branch, err))
	}
	result.Removed = true
	addRestoreCommand(result.Rescue)
	return result, s.dropRecord(ctx, v, "Removed the worktree "+tree.Path)
}

// checkUnchanged looks again, since a rescue takes time and an editor or a stray process may be at work.
func (v *survey) checkUnchanged(ctx context.Context) error {
	now := &survey{Tree: v.Tree, env: v.env, common: v.common, private: v.private, present: v.present}
	if v.common == "" {
		return nil
	} else if err := errors.Join(now.findTips(ctx), now.findIgnored(ctx), now.findUncommitted(ctx)); err != nil {
		return err
	} else if !slices.Equal(now.tips, v.tips) || !slices.Equal(now.ignored, v.ignored) || !slices.Equal(now.uncommitted, v.uncommitted) {
		return errStillChanging
	}
	return nil
}

func (t Tree) trashName() string { return fmt.Sprintf(".removing-%d-%d", t.ID, t.CreatedAt.Unix()) }

// deleteFolder renames the folder first, so that half of one is never taken for the worktree.
func (v *survey) deleteFolder() error {
	trash := filepath.Join(filepath.Dir(v.Path), v.trashName())
	if v.present {
		if err := os.Rename(v.Path, trash); err != nil {
			return err
		}
	}
	if v.private != "" { // Not `git worktree prune`, which would also forget the user's own that are out of reach.
		if err := os.Remove(filepath.Join(v.private, "gitdir")); err != nil {
			return err
		} else if err := os.RemoveAll(v.private); err != nil {
			return err
		}
	}
	if os.RemoveAll(trash) == nil {
		return nil
	}
	_ = filepath.WalkDir(trash, func(path string, entry fs.DirEntry, err error) error { // Some caches are read-only.
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(trash)
}

func (s *Service) deleteBranch(ctx context.Context, v *survey) error {
	if v.tip == "" {
		return nil
	}
	child, found, err := store.One[string](ctx, s.DB, `SELECT path FROM worktrees WHERE repo = ? AND base = ? AND id != ?`, v.Repo, v.Branch, v.ID)
	if err != nil || found {
		return cmp.Or(err, fmt.Errorf("%s was cut from it", child))
	} else if tip, err := commitOf(ctx, v.in(v.common), "refs/heads/"+v.Branch); err != nil || tip != v.tip {
		return cmp.Or(err, errors.New("it has just moved"))
	}
	_, err = v.in(v.Repo).Run(ctx, "branch", "-D", "--", v.Branch) // Git refuses one that is checked out elsewhere.
	return err
}

func (s *Service) dropRecord(ctx context.Context, v *survey, text string) error {
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		tx.Exec(ctx, `DELETE FROM worktrees WHERE id = ?`, v.ID)
		s.Events.Append(ctx, tx, event.Entry{
			Type: "worktree.removed", Agent: v.owningAgent(), Text: text,
			Data: event.Data{"path": v.Path, "branch": v.Branch, "commit": wire.OrNil(v.tip)},
		})
		return nil
	})
}
