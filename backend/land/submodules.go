package land

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
)

// movedSubmodules gives, by path, the commit of each that was added or points elsewhere.
func movedSubmodules(ctx context.Context, c checkout, from, to string) (map[string]string, error) {
	moved := map[string]string{}
	raw, err := c.Run(ctx, "diff-tree", "-r", "-z", "--ignore-submodules=none", from, to)
	for fields := strings.Split(raw, "\x00"); len(fields) > 1; fields = fields[2:] {
		if change := strings.Fields(fields[0]); change[1] == "160000" {
			moved[fields[1]] = change[3]
		}
	}
	return moved, err
}

// inside is a submodule's checkout, if it has one here.
func (c checkout) inside(path string) (checkout, bool) {
	return at(filepath.Join(c.Dir, path), c.Env), exists(c.Dir, path, ".git")
}

// borrow fetches a commit from another clone, since each worktree has its own of every submodule.
func (c checkout) borrow(ctx context.Context, from checkout, commit string) error {
	if c.do(ctx, "cat-file", "-e", commit) == nil {
		return nil
	}
	return c.do(ctx, "fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", from.Dir, commit+":refs/belay/landed/"+commit)
}

// shareSubmodules takes the commits that the work points to where the test and the main checkout can reach them.
func (t trip) shareSubmodules(ctx context.Context) error {
	moved, err := movedSubmodules(ctx, t.repo, t.w.Base, t.w.Result)
	for path, commit := range moved {
		owners, present := at(t.l.Checkout, t.scratch.Env).inside(path)
		if err != nil || !present {
			continue
		}
		if mains, present := at(t.l.Repo, t.scratch.Env).inside(path); present {
			err = mains.borrow(ctx, owners, commit)
		} else if owners.ask(ctx, "for-each-ref", "--count=1", "--contains", commit, "refs/remotes") == "" {
			err = errors.New(path + " is a repository of its own, and its commit is nowhere else; push that commit, or have git ignore the folder")
		} else if err = t.scratch.do(ctx, "clone", "--quiet", "--no-checkout", owners.Dir, "./"+path); err == nil {
			tests, _ := t.scratch.inside(path)
			err = tests.do(ctx, "checkout", "--quiet", "--detach", commit)
		}
	}
	return err
}

// followSubmodules matters because one that stayed behind would look like a change, which the next landing would land.
func (t trip) followSubmodules(ctx context.Context, c checkout, from, to string) error {
	moved, err := movedSubmodules(ctx, c, from, to)
	for path, commit := range moved {
		if owners, present := c.inside(path); present {
			if mains, present := t.repo.inside(path); !present || owners.borrow(ctx, mains, commit) != nil {
				_ = owners.do(ctx, "fetch", "--quiet") // The checkout tells.
			}
			err = errors.Join(err, owners.do(ctx, "checkout", "--quiet", "--detach", "--no-overwrite-ignore", "--recurse-submodules", commit))
		}
	}
	return err
}

func submodulesLeftOut(ctx context.Context, c checkout) []string {
	if !exists(c.Dir, ".gitmodules") {
		return nil
	}
	dirty := c.ask(ctx, "submodule", "foreach", "--quiet", "--recursive", `test -z "$(git status --porcelain)" || printf '%s\n' "$displaypath"`)
	if dirty == "" {
		return nil
	}
	return []string{"Uncommitted work inside a submodule does not land: " + strings.ReplaceAll(dirty, "\n", ", ") + "."}
}
