package worktree

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"belay/backend/api/wire"
	"belay/backend/environ"
	"belay/backend/git"
	"belay/backend/plain"
)

// survey is all that would go with a worktree.
type survey struct {
	Tree
	env environ.Env
	// common is the repository's .git, and private the worktree's own part of it, or "" if git has forgotten it.
	common, private string
	// present: the folder is there and is the worktree. foreign: something else is in its place.
	present, foreign bool
	// head and tip are the commits of HEAD and of Belay's branch, and tips every commit that may hold work.
	head, tip string
	tips      []string

	uncommitted, unlanded, ignored []string
	// unfinished names an operation of git's that is under way.
	unfinished, obstacle string
}

// Contents says what removing a tree would have to save. It changes nothing.
func Contents(ctx context.Context, tree Tree, env environ.Env) (wire.WorktreeContents, error) {
	v, err := surveyTree(ctx, tree, env)
	first := func(all []string) []string { return append([]string{}, all[:min(len(all), 100)]...) }
	return wire.WorktreeContents{
		Path: tree.Path, Branch: tree.Branch, Summary: wire.OrNil(v.summary()), Obstacle: wire.OrNil(v.obstacle),
		Uncommitted: first(v.uncommitted), Unlanded: first(v.unlanded), Ignored: first(v.ignored),
	}, err
}

func surveyTree(ctx context.Context, tree Tree, env environ.Env) (*survey, error) {
	v := &survey{Tree: tree, env: env}
	if err := v.locate(ctx); err != nil || v.foreign || v.common == "" {
		return v, err
	}
	for _, step := range []func(context.Context) error{v.findTips, v.findUnlanded, v.findUncommitted, v.findIgnored, v.checkModules} {
		if err := step(ctx); err != nil {
			return v, err
		}
	}
	if v.hasPrivate("locked") {
		v.obstacle = "it is locked; `git worktree unlock` releases it"
	}
	return v, nil
}

func (v *survey) in(dir string) git.Folder { return git.Folder{Dir: dir, Env: v.env} }

func (v *survey) hasPrivate(name string) bool {
	return v.private != "" && !isAbsent(filepath.Join(v.private, name))
}

func isAbsent(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}

func isSameFile(a, b string) bool {
	first, err := os.Stat(a)
	second, other := os.Stat(b)
	return err == nil && other == nil && os.SameFile(first, second)
}

// locate trusts the folder only if no link leads to it, and it and git's record point at each other.
func (v *survey) locate(ctx context.Context) (err error) {
	for at := v.Path; len(at) > len(v.Repo); at = filepath.Dir(at) {
		if info, err := os.Lstat(at); err == nil && !info.IsDir() {
			v.foreign = true
			return nil
		}
	}
	gone := isAbsent(v.Path)
	if isAbsent(filepath.Join(v.Repo, ".git")) {
		v.foreign = !gone
		return nil
	} else if v.common, err = v.in(v.Repo).Run(ctx, "rev-parse", "--path-format=absolute", "--git-common-dir"); err != nil {
		return err
	}
	records, err := os.ReadDir(filepath.Join(v.common, "worktrees"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	marker := filepath.Join(v.Path, ".git")
	for _, record := range records {
		private := filepath.Join(v.common, "worktrees", record.Name())
		if back := git.PointedAt(filepath.Join(private, "gitdir")); back == marker || isSameFile(back, marker) {
			v.private = private
		}
	}
	v.present = !gone && isSameFile(git.PointedAt(marker), v.private)
	v.foreign = !gone && !v.present
	return nil
}

// commitOf is "" for a name that names none.
func commitOf(ctx context.Context, in git.Folder, name string) (string, error) {
	return in.Run(ctx, "rev-list", "--ignore-missing", "--max-count=1", name, "--")
}

func (v *survey) findTips(ctx context.Context) (err error) {
	if v.tip, err = commitOf(ctx, v.in(v.common), "refs/heads/"+v.Branch); err != nil {
		return err
	}
	names := []string{v.tip}
	if v.private != "" {
		if v.head, err = commitOf(ctx, v.in(v.private), "HEAD"); err != nil {
			return err
		}
		own, err := v.in(v.private).Run(ctx, "for-each-ref", "--format=%(objectname)", "refs/worktree", "refs/rewritten")
		if err != nil {
			return err
		}
		names = slices.Concat(names, []string{v.head}, strings.Fields(own), v.heldByOperations(), v.leftDetached())
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if len(name) < 40 || strings.Trim(name, "0123456789abcdef") != "" {
			continue
		} else if id, err := commitOf(ctx, v.in(v.common), name); err != nil {
			return err
		} else if id != "" {
			v.tips = append(v.tips, id)
		}
	}
	return nil
}

// heldByOperations lists the commits that only a half-done rebase or merge may know of.
func (v *survey) heldByOperations() (ids []string) {
	for file, operation := range map[string]string{
		"rebase-merge": "rebase", "rebase-apply": "rebase", "MERGE_HEAD": "merge", "CHERRY_PICK_HEAD": "cherry-pick", "REVERT_HEAD": "revert",
	} {
		if v.hasPrivate(file) && v.unfinished != "rebase" {
			v.unfinished = operation
		}
	}
	for _, file := range []string{
		"rebase-merge/orig-head", "rebase-merge/autostash", "rebase-apply/orig-head", "rebase-apply/autostash",
		"MERGE_HEAD", "MERGE_AUTOSTASH", "CHERRY_PICK_HEAD",
	} {
		content, _ := os.ReadFile(filepath.Join(v.private, file)) // Most are not there.
		ids = append(ids, strings.Fields(string(content))...)
	}
	return ids
}

// leftDetached lists commits that were made on a detached HEAD and then left. Only the worktree's reflog has them.
func (v *survey) leftDetached() (ids []string) {
	log, _ := os.ReadFile(filepath.Join(v.private, "logs", "HEAD")) // Reflogs may be off.
	moved := false
	for line := range strings.Lines(string(log)) {
		_, action, _ := strings.Cut(line, "\t")
		from, isCheckout := strings.CutPrefix(action, "checkout: moving from ")
		if isCheckout && moved {
			id, _, _ := strings.Cut(from, " ") // A branch's name, or a commit if HEAD was detached.
			ids = append(ids, id)
		}
		moved = !isCheckout
	}
	return ids
}

// uncommittedIn lists changed and untracked paths, whatever the user's settings hide.
func uncommittedIn(ctx context.Context, in git.Folder) ([]string, error) {
	status, err := in.Run(ctx, "-c", "core.fsmonitor=false", "status", "--porcelain", "-z", "--no-renames",
		"--untracked-files=all", "--ignore-submodules=none")
	paths := git.Fields(status)
	for i, entry := range paths {
		paths[i] = entry[min(3, len(entry)):]
	}
	slices.Sort(paths)
	return slices.Compact(paths), err
}

func (v *survey) findUncommitted(ctx context.Context) (err error) {
	if v.present {
		v.uncommitted, err = uncommittedIn(ctx, v.in(v.Path))
	} else if v.hasPrivate("index") { // What was staged outlives the folder.
		var staged string
		staged, err = v.in(v.private).Run(ctx, "diff", "--cached", "--name-only", "-z")
		v.uncommitted = git.Fields(staged)
	}
	return err
}

// summary is "" when git has nothing to lose.
func (v *survey) summary() string {
	var parts []string
	if len(v.uncommitted) > 0 {
		parts = append(parts, countAndName(v.uncommitted, "uncommitted file"))
	}
	if len(v.unlanded) > 0 {
		parts = append(parts, countAndName(v.unlanded, "unlanded commit"))
	}
	if v.unfinished != "" {
		parts = append(parts, "a "+v.unfinished+" in progress")
	}
	return strings.Join(parts, " and ")
}

func countAndName(items []string, noun string) string {
	var names []string
	for _, item := range items[:min(len(items), 5)] {
		names = append(names, plain.Line(item, 100))
	}
	if len(items) > len(names) {
		names = append(names, "…")
	}
	if len(items) > 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s (%s)", len(items), noun, strings.Join(names, ", "))
}
