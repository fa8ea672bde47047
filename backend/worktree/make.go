package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/login"
	"belay/backend/store"
)

// ErrNoCommit means that there is nothing to cut a worktree from.
var ErrNoCommit = errors.New("this repository has no commit yet")

// Request asks for a worktree.
type Request struct {
	// Place is any folder of the checkout to cut from.
	Place login.Place
	// Name is for its folder and branch. It is made fit for both, and numbered if it is taken.
	Name, Owner string
	// From is a branch or a commit, in place of the checkout's HEAD.
	From string
	// WithChanges copies the checkout's uncommitted edits and untracked files. It excludes From.
	WithChanges bool
}

var repoLocks sync.Map // of a main checkout to *sync.Mutex

// Lock is held while a repository's worktrees are added or removed, since git fails on meeting a half-made one.
func Lock(repo string) (unlock func()) {
	found, _ := repoLocks.LoadOrStore(repo, new(sync.Mutex))
	lock, _ := found.(*sync.Mutex)
	lock.Lock()
	return lock.Unlock
}

// Make cuts a worktree on a new branch, and records it. Prepare then makes it ready to work in.
func (s *Service) Make(ctx context.Context, request Request) (Tree, error) {
	ctx = context.WithoutCancel(ctx) // A git that is killed leaves half a checkout.
	source := git.Folder{Dir: git.Root(request.Place.Dir), Env: request.Place.Env}
	t := Tree{Repo: git.MainCheckout(source.Dir), Source: source.Dir, Owner: request.Owner, CreatedAt: store.Now()}
	changes, err := "", t.findBase(ctx, source, request.From)
	if err == nil && request.WithChanges && request.From == "" {
		changes, err = source.Snapshot(ctx)
	}
	if err == nil {
		err = s.add(ctx, source, &t, request.Name)
	}
	if err != nil {
		return Tree{}, err
	}
	if changes != "" {
		inside := git.Folder{Dir: t.Path, Env: source.Env}
		if _, err = inside.Run(ctx, "read-tree", "--reset", "-u", "--no-recurse-submodules", changes); err == nil {
			_, err = inside.Run(ctx, "reset", "--quiet")
		}
	}
	if err != nil {
		return Tree{}, errors.Join(err, s.Unmake(ctx, t, request.Place))
	}
	return t, nil
}

func (t *Tree) findBase(ctx context.Context, source git.Folder, from string) (err error) {
	resolve := func(args ...string) (string, error) {
		return source.Run(ctx, append([]string{"rev-parse", "--verify", "--quiet"}, args...)...)
	}
	if from == "" {
		t.Base = source.Branch(ctx)
	} else if _, none := resolve("refs/heads/" + from); none == nil {
		t.Base, from = from, "refs/heads/"+from // A tag may have the same name.
	}
	t.BaseCommit, err = resolve("--end-of-options", cmp.Or(from, "HEAD")+"^{commit}")
	if !git.SaidNo(err) {
		return err
	} else if from == "" {
		return ErrNoCommit
	}
	return fault.New(fault.Usage, "%s has no branch or commit %q", source.Dir, from)
}

func (s *Service) add(ctx context.Context, source git.Folder, t *Tree, name string) error {
	defer Lock(t.Repo)()
	parent := filepath.Join(t.Repo, git.WorktreesFolder)
	for _, folder := range []string{filepath.Dir(parent), parent} {
		if info, err := os.Lstat(folder); err == nil && !info.IsDir() {
			return fault.New(fault.Failed, "%s is a link or a file, and worktrees need a folder there", folder)
		}
	}
	if err := source.Exclude(ctx, "/"+git.WorktreesFolder+"/"); err != nil {
		return err
	} else if err := s.findName(ctx, source, t, parent, fitName(name)); err != nil {
		return err
	}
	_, err := source.Run(ctx, "worktree", "add", "--quiet", "--no-track", "-b", t.Branch, t.Path, t.BaseCommit)
	// Git also fails if only the post-checkout hook did, which may need what Prepare brings.
	if _, missing := os.Stat(filepath.Join(t.Path, ".git")); missing != nil {
		_ = t.dropBranch(ctx, source) // It may not have been made.
		return cmp.Or(err, missing)
	}
	err = s.DB.Write(ctx, func(tx *store.Tx) error {
		Orphan(ctx, tx, t.Owner) // A start that a crash cut short.
		t.ID = tx.Save(ctx, `INSERT INTO worktrees (path, repo, source, branch, base, base_commit, owner, created_at)
			VALUES (:path, :repo, :source, :branch, :base, :base_commit, :owner, :created_at)`, t)
		s.Events.Append(ctx, tx, event.Entry{
			Type: "worktree.made", Text: fmt.Sprintf("Made the worktree %s on %s", t.Path, t.Branch), Data: event.Data{"path": t.Path, "branch": t.Branch},
		})
		return nil
	})
	if err != nil {
		return errors.Join(err, t.drop(ctx, source))
	}
	return nil
}

// fitName makes a name valid as a folder and as the end of a ref.
func fitName(name string) string {
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })
	runes := []rune(strings.Join(words, "-"))
	return cmp.Or(string(runes[:min(len(runes), 48)]), "work")
}

// findName avoids whatever git, the disk or the database knows of, in any letter case.
func (s *Service) findName(ctx context.Context, source git.Folder, t *Tree, parent, stem string) error {
	refs, err := source.Run(ctx, "for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads")
	listed, failure := source.Run(ctx, "worktree", "list", "--porcelain")
	if err := cmp.Or(err, failure); err != nil {
		return err
	}
	branches, prefix := strings.Split(strings.ToLower(refs), "\n"), "belay/"
	if slices.Contains(branches, "belay") { // No ref can be below another.
		prefix = "belay-"
	}
	for name, n := stem, 2; ; name, n = stem+"-"+strconv.Itoa(n), n+1 {
		t.Path, t.Branch = filepath.Join(parent, name), prefix+name
		_, absent := os.Lstat(t.Path)
		_, recorded, err := At(ctx, s.DB, t.Path)
		clashes := func(branch string) bool { return strings.HasPrefix(branch+"/", strings.ToLower(t.Branch)+"/") }
		if err != nil || absent != nil && !recorded && !slices.ContainsFunc(branches, clashes) &&
			!strings.Contains(listed, "worktree "+filepath.ToSlash(t.Path)+"\n") {
			return err
		}
	}
}

// Unmake takes back a worktree in which nobody has worked, and so saves nothing of it.
func (s *Service) Unmake(ctx context.Context, t Tree, place login.Place) error {
	defer Lock(t.Repo)()
	if err := t.drop(ctx, git.Folder{Dir: t.Repo, Env: place.Env}); err != nil {
		return err
	}
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		tx.Exec(ctx, `DELETE FROM worktrees WHERE id = ?`, t.ID)
		s.Events.Append(ctx, tx, event.Entry{Type: "worktree.removed", Text: "Took back the unused worktree " + t.Path, Data: event.Data{"path": t.Path}})
		return nil
	})
}

func (t Tree) drop(ctx context.Context, repo git.Folder) error {
	if _, err := repo.Run(ctx, "worktree", "remove", "--force", t.Path); err != nil {
		return err
	}
	_ = t.dropBranch(ctx, repo) // One that the set-up command has moved stays.
	return nil
}

func (t Tree) dropBranch(ctx context.Context, repo git.Folder) error {
	_, err := repo.Run(ctx, "update-ref", "-d", "refs/heads/"+t.Branch, t.BaseCommit)
	return err
}
