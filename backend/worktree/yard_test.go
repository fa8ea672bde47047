package worktree_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"belay/backend/api/wire"
	"belay/backend/config"
	"belay/backend/environ"
	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/home"
	"belay/backend/login"
	"belay/backend/store"
	"belay/backend/worktree"
)

// yard is a repository with one worktree of Belay's. The service's git has no identity.
type yard struct {
	*testing.T
	*worktree.Service
	tree worktree.Tree
	env  environ.Env
	root string
}

func newYard(t *testing.T, prepare string) *yard {
	t.Parallel()
	root, err := filepath.EvalSymlinks(t.TempDir())
	y := &yard{T: t, root: root, env: environ.Env{"PATH=" + os.Getenv("PATH"), "HOME=" + root, "GIT_CONFIG_NOSYSTEM=1"}}
	y.must(err)
	y.tree.Repo = filepath.Join(root, "l'été $x shop")
	y.sh(root, `git init -q -b trunk "$REPO"; cd "$REPO"; git config user.useConfigOnly true; seq 30 >a; echo b >b
		printf '.env*\n*.log\nnode_modules\ndist\ncache\n' >.gitignore; git add .; git commit -qm first
		`+prepare)
	db, err := store.Open(t.Context(), filepath.Join(root, "belay.db"))
	y.must(err)
	t.Cleanup(func() { db.Close() })
	y.Service = &worktree.Service{DB: db, Events: event.New(db), Logins: &login.Service{Config: config.Source{Home: home.Dir(filepath.Join(root, "state"))}}}
	y.tree = y.cut(y.tree.Repo, "café")
	return y
}

func (y *yard) cut(from, name string) worktree.Tree {
	tree, err := y.Make(y.Context(), worktree.Request{Place: login.Place{Dir: from, Env: y.env}, Name: name, Owner: "agent:" + name})
	y.must(err)
	return tree
}

func (y *yard) must(err error) {
	y.Helper()
	if err != nil {
		y.Fatal(err)
	}
}

func (y *yard) sh(dir, script string) string {
	y.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env = dir, y.env.With("REPO="+y.tree.Repo, "TREE="+y.tree.Path, "GIT_ALLOW_PROTOCOL=file",
		"GIT_AUTHOR_NAME=A", "GIT_AUTHOR_EMAIL=a@example.com", "GIT_COMMITTER_NAME=A", "GIT_COMMITTER_EMAIL=a@example.com")
	output, err := cmd.CombinedOutput()
	if err != nil {
		y.Fatalf("%s: %v\n%s", script, err, output)
	}
	return strings.TrimSpace(string(output))
}

func (y *yard) work(script string) string {
	y.Helper()
	return y.sh(y.tree.Path, script)
}

func (y *yard) prints(dir, script, want string) {
	y.Helper()
	if got := y.sh(dir, script); got != want {
		y.Errorf("%s printed\n%s\nwant\n%s", script, got, want)
	}
}

func (y *yard) remove(force bool) (wire.RemovedWorktree, error) {
	return y.Remove(y.Context(), y.tree, worktree.Removal{Env: y.env, Force: force, InUse: func(context.Context, worktree.Tree) error { return nil }})
}

func (y *yard) refuses(force bool, saying string) {
	y.Helper()
	if _, err := y.remove(force); fault.KindOf(err) != fault.Refused || !strings.Contains(err.Error(), saying) {
		y.Fatalf("got %v, want a refusal that says %q", err, saying)
	}
}

// removes also checks that the folder, git's record and Belay's are gone.
func (y *yard) removes(force bool) wire.RemovedWorktree {
	y.Helper()
	removed, err := y.remove(force)
	y.must(err)
	y.prints(y.tree.Repo, `ls -A .belay/worktrees; git worktree list --porcelain | grep -F "$TREE" || true`, "")
	if _, recorded, _ := worktree.At(y.Context(), y.DB, y.tree.Path); recorded || !removed.Removed {
		y.Fatalf("not removed: %+v", removed)
	}
	return removed
}

// restores runs the printed command, after git has thrown away all that it may.
func (y *yard) restores(removed wire.RemovedWorktree) {
	y.Helper()
	y.sh(y.tree.Repo, `git reflog expire --expire=now --all; git prune`)
	y.sh(y.root, *removed.Rescue.Command)
}
