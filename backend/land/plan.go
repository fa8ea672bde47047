package land

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"belay/backend/config"
	"belay/backend/environ"
	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/plain"
	"belay/backend/worktree"
)

// Request is work to land.
type Request struct {
	// Checkout is any folder of it, and Owner is "agent:NAME" or "card:ID".
	Checkout, Owner string
	// Subject is for the commit of what is pending. Test and Onto override the settings.
	Subject, Test, Onto string
	// Env is the caller's. Without it, the agent's or else the login shell's is used.
	Env environ.Env
}

// Plan fixes what is to land: the checkout as it is now. It changes no file, index or ref.
func (s *Service) Plan(ctx context.Context, request Request) (Landing, error) {
	l := Landing{Owner: request.Owner, AskedBy: event.Actor(ctx), Checkout: git.Root(request.Checkout), Step: queued, env: request.Env}
	env, err := s.envOf(ctx, l)
	if err != nil {
		return l, err
	}
	if !exists(request.Checkout) {
		return l, fault.New(fault.Refused, "the folder of %s, %s, is gone; `belay worktrees` shows what is left", l.name(), request.Checkout)
	} else if !exists(l.Checkout, ".git") {
		return l, fault.New(fault.Refused, "%s works in %s, which is not a git repository; only work on a branch can land", l.name(), l.Checkout)
	}
	c, w := at(l.Checkout, env), &l.Work.V
	if l.GitDir, err = c.Run(ctx, "rev-parse", "--path-format=absolute", "--git-common-dir"); err != nil {
		return l, err
	}
	tree, _, err := worktree.At(ctx, s.agents.DB, l.Checkout)
	if err != nil {
		return l, err
	}
	// The settings are the main checkout's, so that work cannot choose its own test.
	l.Repo = cmp.Or(tree.Repo, git.MainCheckout(l.Checkout))
	source := s.agents.Logins.Config
	settings, err := source.Load(l.Repo, env)
	if err != nil {
		return l, err
	}
	if w.Test, w.Detect, err = TestOf(source, settings, l.Repo, request.Test); err != nil {
		return l, err
	}
	w.Limit, w.Push, w.Mark = TimeLimit(settings), config.LandPush.In(settings), rand.Text()[:12]
	w.Trunk = cmp.Or(strings.TrimSpace(request.Onto), tree.Base, strings.TrimSpace(config.LandTrunk.In(settings)))
	if err := l.findBranches(ctx, c); err != nil {
		return l, err
	}
	subject := cmp.Or(plain.Line(request.Subject, 72), "Land the work of "+l.name())
	if w.Source, err = commitPending(ctx, c, w.Head, subject); err != nil {
		return l, fmt.Errorf("commit what is pending in %s: %w", l.Checkout, err)
	}
	if w.Warnings = submodulesLeftOut(ctx, c); c.IsAncestor(ctx, w.Source, ref(w.Trunk)) {
		w.Bounce = l.nothingToLand()
	}
	return l, nil
}

func (l Landing) nothingToLand() *bounce {
	return bounceFor(NothingToLand, nil, "%s has nothing to land: %s already has all of its work.", l.name(), l.Work.V.Trunk)
}

func (l *Landing) findBranches(ctx context.Context, c checkout) error {
	w := &l.Work.V
	if what := c.unfinished(ctx); what != "" {
		return fault.New(fault.Refused, "%s is in the middle of %s; finish or abort that in %s, then land again", l.name(), what, c.Dir)
	} else if w.Branch = c.Branch(ctx); w.Branch == "" {
		return fault.New(fault.Refused, "%s is on a detached HEAD; give its work a branch with `git switch -c NAME` in %s", l.name(), c.Dir)
	} else if w.Head = c.Tip(ctx, w.Branch); w.Head == "" {
		return fault.New(fault.Refused, "%s has no commit yet, so there is no trunk to land on; make the first commit", l.Repo)
	}
	if w.Trunk == "" {
		w.Trunk = at(l.Repo, c.Env).Trunk(ctx)
	}
	switch {
	case w.Trunk == "":
		return fault.New(fault.Refused, "the trunk of %s is not known; name it with --onto, or `belay config set --repo land.trunk BRANCH`", l.Repo)
	case c.Tip(ctx, w.Trunk) == "":
		return fault.New(fault.Refused, "%s has no local branch %q to land on; name one with --onto", l.Repo, w.Trunk)
	case w.Trunk == w.Branch:
		return fault.New(fault.Refused, "%s works on %s itself, so there is no branch to land; commit in %s, or move the work to a "+
			"branch with `git switch -c NAME`", l.name(), w.Trunk, c.Dir)
	}
	return nil
}

// commitPending returns head if nothing is pending. No branch points to the commit, and no hook sees it.
func commitPending(ctx context.Context, c checkout, head, subject string) (string, error) {
	pending, err := c.Snapshot(ctx)
	if err != nil {
		return "", err
	} else if committed, err := c.treeOf(ctx, head); err != nil || committed == pending {
		return head, err
	}
	args := []string{"commit-tree", "-p", head, "-m", subject}
	if c.ask(ctx, "config", "--type=bool", "commit.gpgSign") == "true" { // commit-tree does not read it.
		args = append(args, "-S")
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute) // A signer may wait for a passphrase.
	defer cancel()
	return c.named(ctx).Run(ctx, append(args, pending)...)
}
