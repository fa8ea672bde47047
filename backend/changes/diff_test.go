package changes

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"belay/backend/api/wire"
	"belay/backend/environ"
	"belay/backend/files"
	"belay/backend/git"
)

type repo struct {
	git.Folder
	t *testing.T
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newRepo(t *testing.T) repo {
	t.Parallel()
	home := t.TempDir()
	r := repo{git.Folder{Dir: filepath.Join(home, "café shop"), Env: environ.Env{"PATH=" + os.Getenv("PATH"), "HOME=" + home}}, t}
	must(t, os.Mkdir(r.Dir, 0o700))
	r.git("init", "--initial-branch=trunk")
	return r
}

func (r repo) git(args ...string) string {
	r.t.Helper()
	output, err := r.Run(r.t.Context(), append([]string{"-c", "user.name=A", "-c", "user.email=a@example.invalid"}, args...)...)
	must(r.t, err)
	return output
}

func (r repo) write(pathsAndTexts ...string) repo {
	r.t.Helper()
	for pair := range slices.Chunk(pathsAndTexts, 2) {
		must(r.t, files.Replace(filepath.Join(r.Dir, pair[0]), []byte(pair[1])))
	}
	return r
}

func (r repo) commit() {
	r.git("add", "--all")
	r.git("commit", "-m", "Work")
}

func (r repo) worktree(name string) repo {
	r.git("worktree", "add", "../"+name)
	r.Dir = filepath.Join(r.Dir, "..", name)
	return r
}

func (r repo) diff(bases ...string) (wire.Diff, map[string]wire.DiffFile) {
	r.t.Helper()
	diff, err := Diff(r.t.Context(), r.Folder, false, bases...)
	must(r.t, err)
	byPath := map[string]wire.DiffFile{}
	for _, f := range diff.Files {
		byPath[f.Path] = f
	}
	return diff, byPath
}

const poem = "one\ntwo\nthree\nfour\nfive\nsix\nseven\neight\nnine\n"

func TestDiffShowsEveryKindOfChangeAndTouchesNothing(t *testing.T) {
	main := newRepo(t).write("poem", poem, "old name", strings.Repeat("moved\n", 9), "gone", "gone\n", "link", "text\n", "run", "x\n",
		".gitignore", "*.log\n", ".gitattributes", "poem diff=own\n")
	main.commit()
	main.git("config", "diff.own.command", "echo driver")
	main.git("config", "diff.own.textconv", "echo converted")
	r := main.worktree("side")
	main.write("theirs", "not its work\n").commit()
	r.git("mv", "old name", "né name")
	r.git("rm", "gone", "link")
	r.commit()
	must(t, os.Symlink("poem", filepath.Join(r.Dir, "link")))
	must(t, os.Chmod(filepath.Join(r.Dir, "run"), 0o700))
	r.write("poem", strings.Replace(poem, "one", "1", 1), "logo", "\x00\x01", "debug.log", "ignored\n",
		"a\nb", "\x1b]0;title\r\ndiff --git a/x b/x\r\n\u202eback\rover\xff")
	state := func() string { return r.git("status", "--porcelain") + r.git("count-objects") }
	before := state()

	diff, got := r.diff("refs/heads/deleted", "refs/heads/trunk")
	for path, want := range map[string]string{
		"poem":    "modified  +1 -1 false @@ -1,4 +1,4 @@\n-one\n+1\n two\n three\n four\n",
		"né name": "renamed old name +0 -0 false ",
		"gone":    "deleted  +0 -1 false @@ -1 +0,0 @@\n-gone\n",
		"logo":    "added  +0 -0 true ",
		"run":     "modified 100644 → 100755 +0 -0 false ",
		"link":    "modified 100644 → 120000 +1 -1 false @@ -1 +0,0 @@\n-text\n@@ -0,0 +1 @@\n+poem\n\\ No newline at end of file\n",
		"a␊b":     "added  +3 -0 false @@ -0,0 +1,3 @@\n+␛]0;title\n+diff --git a/x b/x\n+\uFFFDback␍over\uFFFD\n\\ No newline at end of file\n",
	} {
		f := got[path]
		if text := fmt.Sprintf("%s %s +%d -%d %t %s", f.Status, wire.Or(f.From, wire.Or(f.Mode, "")), f.Added, f.Removed, f.Binary, f.Patch); text != want {
			t.Errorf("%s is %q, want %q", path, text, want)
		}
	}
	if want := (wire.Changes{Files: 7, Added: 5, Removed: 3}); diff.Changes != want {
		t.Errorf("the sum is %v, want %v", diff.Changes, want)
	}
	if after := state(); after != before {
		t.Errorf("the repository was\n%s\nand is\n%s", before, after)
	}
}

func TestDiffIsBoundedAndNeedsNoCommit(t *testing.T) {
	r := newRepo(t).write("a one line", strings.Repeat("x", 2*mostFileBytes)+"\n", "b small", "small\n")
	for i := range 9 {
		r.write(fmt.Sprint("c", i), strings.Repeat(strings.Repeat("x", 199)+"\n", 3000))
	}
	diff, got := r.diff()
	size := 0
	for _, f := range diff.Files {
		if size += len(f.Patch); f.Cut == (f.Path == "b small") || len(f.Patch) > mostFileBytes {
			t.Errorf("%s: cut is %t at %d bytes", f.Path, f.Cut, len(f.Patch))
		}
	}
	if size > mostBytes || diff.Changes.Added != 27002 || got["b small"].Patch != "@@ -0,0 +1 @@\n+small\n" {
		t.Errorf("%d bytes for %v, with the small file as %q", size, diff.Changes, got["b small"].Patch)
	}
	must(t, os.Truncate(filepath.Join(r.Dir, "b small"), mostUntrackedBytes))
	if _, err := Diff(t.Context(), r.Folder, true); err == nil || !strings.Contains(err.Error(), ".gitignore") {
		t.Errorf("a huge untracked file gives %v", err)
	}
}

func TestAMainCheckoutCountsItsOwnCommitsUntilOthersArrive(t *testing.T) {
	r := newRepo(t).write("first", "1\n")
	start, live := time.Now().Add(-time.Hour), r.Env
	r.Env = live.With(fmt.Sprintf("GIT_COMMITTER_DATE=%d +0000", start.Unix()-5))
	r.commit()
	r.write("earlier", "2\n").commit()
	r.Env = live
	r.write("own", "3\n").commit()
	r.write("pending", "4\n")
	check := func(want ...string) {
		t.Helper()
		diff, _ := r.diff(place{root: r.Dir, repo: r.Dir, since: start}.bases(t.Context(), r.Folder)...)
		if !slices.EqualFunc(diff.Files, want, func(f wire.DiffFile, path string) bool { return f.Path == path }) {
			t.Errorf("the files are %v, want %v", diff.Files, want)
		}
	}
	check("own", "pending")
	r.worktree("side").write("landed", "5\n").commit()
	r.git("merge", "--ff-only", "side")
	check("pending")
}

func TestAConflictIsToldFromOverlap(t *testing.T) {
	main := newRepo(t).write("apart", poem, "clash", poem+"c\n", "deleted", "d\n", "moved", strings.Repeat("m\n", 9), "stale", "s\n")
	main.commit()
	a := main.worktree("a")
	main.write("stale", "the trunk's\n").commit()
	b := main.worktree("b")
	a.git("rm", "deleted")
	a.git("mv", "moved", "here")
	a.write("apart", "0\n"+poem, "clash", poem+"a\n", "same", "same\n", "stale", "only a's\n").commit()
	b.git("mv", "moved", "there")
	b.write("apart", poem+"10\n", "clash", poem+"b\n", "same", "same\n", "deleted", "kept\n")
	scratch := filepath.Join(t.TempDir(), "a:b é")
	must(t, os.Mkdir(scratch, 0o700))
	look := func(r repo) *snapshot {
		s, err := take(t.Context(), r.Folder, []string{"trunk"}, scratch)
		must(t, err)
		return s
	}
	m := meet(t.Context(), look(b), look(a), meeting{})
	if got := fmt.Sprint(m.overlap.Files, m.overlap.Conflicts); got != "[clash deleted moved apart same] [clash deleted moved]" {
		t.Errorf("the files and conflicts are %s", got)
	}
	if later := look(b.write("elsewhere", "new\n")); meet(t.Context(), later, look(a), m).state != m.state || later.commit != "" {
		t.Error("a change to a file that they do not share was merged again")
	}
}
