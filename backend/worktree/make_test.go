package worktree_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"belay/backend/config"
	"belay/backend/environ"
	"belay/backend/event"
	"belay/backend/files"
	"belay/backend/git"
	"belay/backend/home"
	"belay/backend/login"
	"belay/backend/store"
	"belay/backend/worktree"
)

// workshop is a repository with one commit, under a path with a space and an accent.
type workshop struct {
	*worktree.Service
	t         *testing.T
	top, repo string
	env       environ.Env
}

func newWorkshop(t *testing.T) *workshop {
	t.Helper()
	t.Parallel()
	w := &workshop{t: t}
	top, err := filepath.EvalSymlinks(t.TempDir())
	w.must(err)
	db, err := store.Open(t.Context(), filepath.Join(top, "belay.db"))
	w.must(err)
	t.Cleanup(func() { _ = db.Close() })
	source := config.Source{Home: home.Dir(filepath.Join(top, "state")), Clients: login.ClientNames()}
	w.Service = &worktree.Service{DB: db, Events: event.New(db), Logins: &login.Service{Config: source}}
	w.top, w.env = top, environ.Env{"PATH=" + os.Getenv("PATH"), "HOME=" + top}
	w.write(top, ".gitconfig", "[user]\nname = T\nemail = t@example.invalid\n")
	w.repo = w.init("le café")
	return w
}

func (w *workshop) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *workshop) git(dir string, args ...string) string {
	w.t.Helper()
	text, err := git.Folder{Dir: dir, Env: w.env}.Run(w.t.Context(), args...)
	w.must(err)
	return text
}

// write takes names and contents in turn.
func (w *workshop) write(dir string, pairs ...string) {
	w.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		w.must(files.Replace(filepath.Join(dir, pairs[i]), []byte(pairs[i+1])))
	}
}

func (w *workshop) commit(dir string, pairs ...string) {
	w.t.Helper()
	w.write(dir, pairs...)
	w.git(dir, "add", "--all")
	w.git(dir, "commit", "-m", "Work")
}

func (w *workshop) init(name string) string {
	w.t.Helper()
	w.git(w.top, "init", "--initial-branch=trunk", name)
	w.commit(filepath.Join(w.top, name), "a", "one", "b", "two")
	return filepath.Join(w.top, name)
}

func (w *workshop) at(dir string) login.Place { return login.Place{Dir: dir, Env: w.env} }

func (w *workshop) make(request worktree.Request) worktree.Tree {
	w.t.Helper()
	if request.Place.Dir == "" {
		request.Place = w.at(w.repo)
	}
	tree, err := w.Make(w.t.Context(), request)
	w.must(err)
	return tree
}

func (w *workshop) same(got, want string) {
	w.t.Helper()
	if got != want {
		w.t.Errorf("got %q, want %q", got, want)
	}
}

// holds takes names and contents in turn; "" is a file that is not there.
func (w *workshop) holds(dir string, pairs ...string) {
	w.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		content, _ := os.ReadFile(filepath.Join(dir, pairs[i]))
		w.same(pairs[i]+": "+string(content), pairs[i]+": "+pairs[i+1])
	}
}

func (w *workshop) fails(err error, saying string) {
	w.t.Helper()
	if err == nil || !strings.Contains(err.Error(), saying) {
		w.t.Errorf("got %v, want %q", err, saying)
	}
}

func TestAWorktreeTakesAFreeNameAndStaysOutOfSight(t *testing.T) {
	w := newWorkshop(t)
	w.git(w.repo, "branch", "belay/Fix")
	w.git(w.repo, "branch", "belay/fix-2/old")
	w.write(w.repo, ".belay/worktrees/fix-3/mine", "kept", "a", "edited")
	w.write(w.repo, ".git/hooks/post-checkout", "#!/bin/sh\nexit 1\n")
	w.must(os.Chmod(filepath.Join(w.repo, ".git/hooks/post-checkout"), 0o700))
	first := w.make(worktree.Request{Name: "fix"})
	w.same(first.Path+" "+first.Branch+" "+first.Base, filepath.Join(w.repo, ".belay/worktrees/fix-4")+" belay/fix-4 trunk")
	w.holds(first.Path, "a", "one")
	w.same(w.git(w.repo, "status", "--short"), " M a")

	w.commit(first.Path, "a", "further")
	second := w.make(worktree.Request{Place: w.at(first.Path), Name: "é..x.lock"})
	w.same(second.Path+" "+second.Base, filepath.Join(w.repo, ".belay/worktrees/é-x-lock")+" belay/fix-4")
	w.holds(second.Path, "a", "further")

	w.must(w.Unmake(t.Context(), second, w.at(w.repo)))
	w.same(w.make(worktree.Request{Name: "é..x.lock"}).Branch, second.Branch)
}

func TestWhatAWorktreeIsCutFrom(t *testing.T) {
	w := newWorkshop(t)
	w.git(w.repo, "branch", "belay")
	w.commit(w.repo, "a", "newer")
	w.git(w.repo, "checkout", "--detach")
	detached, older := w.make(worktree.Request{Name: "x"}), w.make(worktree.Request{Name: "y", From: "belay"})
	w.same(detached.Branch+"|"+detached.Base+"|"+older.Base, "belay-x||belay")
	w.holds(detached.Path, "a", "newer")
	w.holds(older.Path, "a", "one")

	_, err := w.Make(t.Context(), worktree.Request{Place: w.at(w.repo), From: "--nope"})
	w.fails(err, `no branch or commit "--nope"`)
	w.git(w.top, "init", "empty")
	if _, err := w.Make(t.Context(), worktree.Request{Place: w.at(filepath.Join(w.top, "empty"))}); !errors.Is(err, worktree.ErrNoCommit) {
		t.Errorf("got %v", err)
	}
	linked := w.init("linked")
	w.must(os.Symlink(w.top, filepath.Join(linked, ".belay")))
	_, err = w.Make(t.Context(), worktree.Request{Place: w.at(linked)})
	w.fails(err, "is a link")
}

func TestChangesComeAlongAsACopy(t *testing.T) {
	w := newWorkshop(t)
	w.write(w.repo, "a", "staged", "new/é f", "untracked")
	w.git(w.repo, "add", "a")
	w.write(w.repo, "a", "edited")
	w.must(os.Remove(filepath.Join(w.repo, "b")))
	tree := w.make(worktree.Request{WithChanges: true})
	w.holds(tree.Path, "a", "edited", "new/é f", "untracked")
	w.same(w.git(tree.Path, "status", "--short"), " M a\n D b\n?? new/")
	w.same(w.git(w.repo, "status", "--short"), "MM a\n D b\n?? new/")
}

func TestIncludedFilesAreCopiedAndRefreshed(t *testing.T) {
	w := newWorkshop(t)
	w.commit(w.repo, ".gitignore", ".env*\nkeys/\nbuild/\n", ".worktreeinclude", "\ufeff.env*\r\n\r\n# Keys\r\nkeys/ \r\n!.env.prod\r\na\r\nnotes\r\n")
	w.write(w.repo, ".env", "A=1", "web/.env é", "B=1", ".env.prod", "no", "keys/k", "key", "build/out", "no", "a", "edited", "notes", "no")
	w.write(w.top, "outside/secret", "no", "personal.toml", "order = []", "le café/.belay/keep", "")
	for link, target := range map[string]string{"keys/out": "../../outside", "keys/in": w.repo + "/.env", ".belay/config.local.toml": w.top + "/personal.toml"} {
		w.must(os.Symlink(target, filepath.Join(w.repo, link)))
	}
	tree := w.make(worktree.Request{})
	w.must(w.Prepare(t.Context(), w.repo, w.at(tree.Path)))
	w.holds(tree.Path, ".env", "A=1", "web/.env é", "B=1", "keys/k", "key", ".belay/config.local.toml", "order = []",
		".env.prod", "", "build/out", "", "a", "one", "notes", "")
	w.same(w.git(tree.Path, "status", "--short"), "")
	for name, want := range map[string]string{"keys/out": w.top + "/outside", "keys/in": "../.env", ".belay/config.local.toml": ""} {
		link, _ := os.Readlink(filepath.Join(tree.Path, name))
		w.same(link, want)
	}

	w.write(tree.Path, ".env", "A=mine")
	w.write(w.top, "personal.toml", "order = ['codex']")
	report, err := w.Setup(t.Context(), w.repo, w.at(tree.Path))
	if w.must(err); report.Copied != 2 || report.Replaced == nil {
		t.Fatalf("got %+v", report)
	}
	w.holds(tree.Path, ".env", "A=1", ".belay/config.local.toml", "order = ['codex']")
	w.holds(*report.Replaced, ".env", "A=mine")
}

func TestACopyIsNeverCommittableOrWrittenThroughALink(t *testing.T) {
	w := newWorkshop(t)
	tree := w.make(worktree.Request{})
	w.write(w.repo, ".gitignore", ".env\n", ".worktreeinclude", ".env\n", ".env", "secret")
	w.fails(w.Prepare(t.Context(), w.repo, w.at(tree.Path)), "commit the rule")
	w.holds(tree.Path, ".env", "")

	w.write(w.repo, "web/.env", "secret")
	w.must(os.Symlink(w.top, filepath.Join(tree.Path, "web")))
	w.fails(w.Prepare(t.Context(), w.repo, w.at(tree.Path)), "copy web/.env")
	w.holds(w.top, ".env", "")
}

func TestSubmodulesComeFromTheSourceCheckout(t *testing.T) {
	w := newWorkshop(t)
	add := func(to, url, path string) {
		w.git(to, "-c", "protocol.file.allow=always", "submodule", "add", url, path)
		w.commit(to)
	}
	inner, lib := w.init("inner"), w.init("lib")
	add(lib, inner, "inner")
	add(w.repo, inner, "unused")
	add(w.repo, lib, "vendor/my lib")
	w.git(w.repo, "-c", "protocol.file.allow=always", "submodule", "update", "--init", "--recursive")
	w.git(w.repo, "submodule", "deinit", "unused")
	w.commit(filepath.Join(w.repo, "vendor/my lib"), "a", "never pushed")
	w.commit(w.repo)
	w.must(errors.Join(os.RemoveAll(inner), os.RemoveAll(lib)))
	settings := w.git(w.repo, "config", "--local", "--list")

	tree := w.make(worktree.Request{})
	w.must(w.Prepare(t.Context(), w.repo, w.at(tree.Path)))
	w.holds(tree.Path, "vendor/my lib/a", "never pushed", "vendor/my lib/inner/a", "one", "unused/a", "")
	w.same(w.git(filepath.Join(tree.Path, "vendor/my lib"), "remote", "get-url", "origin"), lib)
	w.same(w.git(tree.Path, "status", "--short"), "")
	w.same(w.git(w.repo, "config", "--local", "--list"), settings)
	w.must(w.Unmake(t.Context(), tree, w.at(w.repo)))

	ofSubmodule := w.make(worktree.Request{Place: w.at(filepath.Join(w.repo, "vendor/my lib"))})
	w.holds(ofSubmodule.Path, "a", "never pushed")
	w.same(git.MainCheckout(ofSubmodule.Path), filepath.Join(w.repo, "vendor/my lib"))
}

func TestTheSetUpCommandNeedsTrustAndHasALimit(t *testing.T) {
	w := newWorkshop(t)
	w.write(w.repo, ".belay/config.toml", `worktree.setup = 'cp "$BELAY_SOURCE_CHECKOUT/a" made'`)
	tree := w.make(worktree.Request{})
	w.must(w.Prepare(t.Context(), w.repo, w.at(tree.Path)))
	w.holds(tree.Path, "made", "")

	trust := w.Logins.Config
	_, err := trust.SetTrust(tree.Path, true)
	w.must(err)
	w.same(strings.Join(trust.TrustedRepos(), ","), w.repo) // So cron runs its tasks once.
	w.must(w.Prepare(t.Context(), w.repo, w.at(tree.Path)))
	w.holds(tree.Path, "made", "one")

	w.write(w.top, "stranger/.git", "gitdir: "+w.git(tree.Path, "rev-parse", "--absolute-git-dir"))
	if !trust.Trusts(tree.Path) || trust.Trusts(filepath.Join(w.top, "stranger")) {
		t.Error("trust must reach a worktree, and no folder that only claims to be one")
	}
	w.env = w.env.With("BELAY_WORKTREE_SETUP=sleep 600", "BELAY_WORKTREE_SETUP_SECONDS=1")
	w.fails(w.Prepare(t.Context(), w.repo, w.at(tree.Path)), "stopped after 1s")
}
