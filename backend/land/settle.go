package land

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// settle does what follows the trunk's move. Nothing here can undo the landing, so a failure is a warning.
func (t trip) settle(ctx context.Context) {
	w := t.w
	err := t.follow(ctx)
	for try := 1; err != nil && !errors.As(err, new(obstacleError)) && try < 5; try++ { // The agent was writing or committing.
		time.Sleep(200 * time.Millisecond)
		err = t.follow(ctx)
	}
	if err != nil {
		w.Warnings = append(w.Warnings, fmt.Sprintf("%s is not up to date: %s. Commit what is there and rebase it on %s.", w.Branch, t.quote(err), w.Trunk))
	}
	if !w.Push {
		return
	}
	err = t.push(ctx)
	if w.Pushed = err == nil; err != nil {
		w.Warnings = append(w.Warnings, fmt.Sprintf("%s was not pushed, which is for the owner to mend: %s.", w.Trunk, t.quote(err)))
	}
}

// obstacleError is a reason to leave the owner's checkout alone, which another try would not remove.
type obstacleError string

func (o obstacleError) Error() string { return string(o) }

// follow moves the owner's files, then its index, then its branch onto what landed, and keeps what it has written or
// committed since it asked. Cut short at any point, it can be run again.
func (t trip) follow(ctx context.Context) error {
	w, c := t.w, at(t.l.Checkout, t.repo.Env)
	head := t.repo.Tip(ctx, w.Branch)
	switch {
	case t.repo.IsAncestor(ctx, w.Result, head):
		return nil
	case c.Branch(ctx) != w.Branch || c.unfinished(ctx) != "":
		return obstacleError("its checkout has gone on to something else")
	case !c.IsAncestor(ctx, w.Head, head) || c.hasMerges(ctx, w.Head, head):
		return obstacleError("its history was changed meanwhile")
	}
	now, err := c.Snapshot(ctx)
	if err != nil {
		return err
	}
	files, err := t.blend(ctx, c, now)
	if err != nil {
		return err
	}
	tip := w.Result
	if head != w.Head {
		// Blend found no conflict with the trunk, so one here is with the commit that was made of the same pending work.
		if err := t.checkOut(ctx, head); err != nil {
			return err
		} else if t.scratch.do(ctx, "rebase", "--quiet", "--merge", "--empty=drop", "-Xtheirs", "--onto", w.Result, w.Head) != nil {
			return obstacleError("what was committed meanwhile conflicts with what landed")
		} else if tip, err = t.scratch.Run(ctx, "rev-parse", "HEAD"); err != nil {
			return err
		}
	}
	if err := c.Carry(ctx, now, files); err != nil {
		return err
	} else if err := c.do(ctx, "reset", "--quiet", tip, "--", "."); err != nil {
		return errors.Join(err, c.Carry(ctx, files, now))
	}
	if err := t.followSubmodules(ctx, c, now, files); err != nil {
		w.Warnings = append(w.Warnings, "Run `git submodule update` in "+c.Dir+" before landing again: "+t.quote(err)+".")
	}
	return c.do(ctx, "update-ref", "-m", "belay land", ref(w.Branch), tip, head)
}

// blend is the tree that has both what landed and what the owner changed since it asked.
func (t trip) blend(ctx context.Context, c checkout, now string) (string, error) {
	var sides []string
	for _, tree := range []string{now, t.w.Result + "^{tree}"} { // Before git 2.40, only a parent can name the merge's base.
		side, err := c.Run(ctx, "commit-tree", "-p", t.w.Source, "-m", "side", tree)
		if err != nil {
			return "", err
		}
		sides = append(sides, side)
	}
	files, err := c.Run(ctx, "merge-tree", "--write-tree", sides[0], sides[1])
	if err != nil && files != "" {
		return "", obstacleError("what was written meanwhile conflicts with what landed")
	} else if err != nil {
		return "", err
	}
	added, err := c.paths(ctx, "diff-tree", "-r", "-t", "-z", "--name-only", "--diff-filter=A", now, files)
	for _, path := range added {
		if ignoredIsInTheWay(ctx, c, files, path) {
			return "", obstacleError("that would overwrite " + path + ", which is ignored there")
		}
	}
	return files, err
}

func ignoredIsInTheWay(ctx context.Context, c checkout, tree, path string) bool {
	info, err := os.Lstat(filepath.Join(c.Dir, path))
	if err != nil || info.IsDir() && c.ask(ctx, "cat-file", "-t", tree+":"+path) == "tree" {
		return false
	}
	return c.ask(ctx, "ls-files", "--others", "--ignored", "--exclude-standard", "--", ":(literal)"+path) != ""
}
