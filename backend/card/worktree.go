package card

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"belay/backend/api/wire"
	"belay/backend/card/pipeline"
	"belay/backend/changes"
	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/land"
	"belay/backend/login"
	"belay/backend/store"
	"belay/backend/worktree"
)

func checkout(place login.Place) git.Folder { return git.Folder{Dir: place.Dir, Env: place.Env} }

func (c *card) moveInto(tree worktree.Tree) {
	c.State.V.Worktree, c.State.V.Branch, c.State.V.BaseCommit = tree.Path, tree.Branch, tree.BaseCommit
}

// prepare makes the card's worktree in one step, and sets it up in the next.
func (s *Service) prepare(ctx context.Context, c card, place login.Place) error {
	tree, found, err := worktree.OwnedBy(ctx, s.Agents.DB, c.owner())
	if err == nil && !found {
		tree, err = s.Agents.Worktrees.Make(ctx, worktree.Request{Place: place, Name: "card-" + c.key(), Owner: c.owner(), From: c.Spec.V.Trunk})
	}
	if err != nil {
		return fmt.Errorf("make its worktree: %w", err)
	} else if c.State.V.Worktree != tree.Path {
		return s.advance(ctx, c, func(c *change) error { c.moveInto(tree); return nil })
	}
	source := tree.Source
	if git.Root(source) != source {
		source = c.Repo
	}
	if err := s.Agents.Worktrees.Prepare(ctx, source, login.Place{Dir: tree.Path, Env: c.State.V.Job.Env(place.Env)}); err != nil {
		return fmt.Errorf("its worktree is not ready: %w", err)
	}
	return s.advance(ctx, c, func(c *change) error { c.Step, c.State.V.Prepared = entering, true; return nil })
}

// inUse says why a tree may be neither taken over nor removed.
func (s *Service) inUse(ctx context.Context, tree worktree.Tree) error {
	if underWay, err := land.UnderWay(ctx, s.Agents.DB, tree.Path); err != nil || underWay {
		return cmp.Or(err, fault.New(fault.Refused, "the work in %s is landing; try again once `belay landings` shows the outcome", tree.Path))
	}
	return s.Agents.CheckVacant(ctx, tree)
}

func (c *card) diff(ctx context.Context, place login.Place, stat bool) (wire.Diff, error) {
	return changes.Diff(ctx, checkout(place), stat, "refs/heads/"+c.Spec.V.Trunk, c.State.V.BaseCommit)
}

// tidy removes the worktree of a card that has landed, unless something in it has not.
func (s *Service) tidy(ctx context.Context, c card) error {
	env, _ := s.env(ctx, c)
	tree, stays, err := worktree.OwnedBy(ctx, s.Agents.DB, c.owner())
	if err != nil {
		return err
	}
	var note string
	if stays {
		_ = removeInside(tree.Path, pipeline.Folder) // The card has all of it. If it stays, it is set aside.
		_ = os.Remove(filepath.Join(tree.Path, filepath.Dir(pipeline.Folder)))
		removed, err := s.Agents.Worktrees.Remove(ctx, tree, worktree.Removal{Env: env, InUse: s.inUse})
		if stays, note = err != nil, wire.Or(removed.Note, ""); stays {
			note = "Its worktree stays: " + err.Error()
		}
	}
	return s.advance(ctx, c, func(c *change) error {
		if c.rest(done, "%s", strings.TrimSpace(c.State.V.Detail+" "+note)); !stays {
			c.State.V.Worktree = ""
		}
		return nil
	})
}

// Remove forgets a card that is at rest. Work that has not landed is refused, rescued or left, as for an agent.
func (s *Service) Remove(ctx context.Context, id int64, options wire.RemovalOptions) (removed wire.RemovedCard, err error) {
	ctx, removed.ID = context.WithoutCancel(ctx), id
	if options.Force && options.KeepWorktree {
		return removed, fault.New(fault.Usage, "--force removes the worktree and --keep-worktree leaves it; choose one")
	}
	defer s.lock(id)()
	var c card
	err = s.change(ctx, id, func(edited *change) error {
		c = edited.card
		other, needed, err := store.One[int64](ctx, edited.tx, `SELECT cards.id FROM cards, json_each(spec, '$.After') WHERE value = ? AND status != ?`, id, done)
		if needed && c.Status != done {
			return fault.New(fault.Refused, "card %d waits for card %d; remove that one first", other, id)
		} else if err = cmp.Or(err, c.accepts("rm")); err == nil && c.Status == queued {
			edited.stop(paused) // So that it does not start meanwhile.
		}
		return err
	})
	if err != nil {
		return removed, err
	}
	tree, owns, err := worktree.OwnedBy(ctx, s.Agents.DB, c.owner())
	switch {
	case err != nil:
		return removed, err
	case owns && options.KeepWorktree:
		removed.Worktree = &wire.RemovedWorktree{Path: tree.Path, Note: new("The worktree " + tree.Path + " stays; `belay worktrees rm` removes it.")}
	case owns:
		result, err := s.Agents.Worktrees.Remove(ctx, tree, worktree.Removal{Env: os.Environ(), Force: options.Force, InUse: s.inUse})
		if removed.Worktree = &result; err != nil {
			return removed, fmt.Errorf("%w. `belay card rm --keep-worktree %d` forgets only the card", err, id)
		}
	}
	err = s.Agents.DB.Write(ctx, func(tx *store.Tx) error {
		last := change{card: c}
		last.tell("removed", "It was removed.", nil)
		s.Agents.Events.Append(ctx, tx, last.news[0])
		tx.Exec(ctx, `DELETE FROM cards WHERE id = ?`, id)
		worktree.Orphan(ctx, tx, c.owner())
		return s.Agents.Attention.Clear(ctx, tx, c.owner(), land.AttentionKey(c.owner()))
	})
	if err != nil {
		return removed, err
	}
	s.envs.Delete(id)
	return removed, os.RemoveAll(s.folder(id))
}
