package land

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"belay/backend/environ"
	"belay/backend/git"
)

// checkout is a folder, with the questions that a landing asks git there.
type checkout struct{ git.Folder }

func at(dir string, env environ.Env) checkout { return checkout{git.Folder{Dir: dir, Env: env}} }

func (c checkout) with(settings ...string) checkout { return checkout{c.With(settings...)} }

// named gives git an identity where the user has given it none.
func (c checkout) named(ctx context.Context) checkout {
	for _, role := range []string{"GIT_AUTHOR", "GIT_COMMITTER"} {
		if _, err := c.Run(ctx, "var", role+"_IDENT"); err != nil {
			c.Env = c.Env.With(role+"_NAME=Belay", role+"_EMAIL=belay@localhost")
		}
	}
	return c
}

func (c checkout) do(ctx context.Context, args ...string) error {
	_, err := c.Run(ctx, args...)
	return err
}

// ask is Run for a question to which a failure is the answer "".
func (c checkout) ask(ctx context.Context, args ...string) string {
	if answer, err := c.Run(ctx, args...); err == nil {
		return answer
	}
	return ""
}

// paths runs a command that was given -z.
func (c checkout) paths(ctx context.Context, args ...string) ([]string, error) {
	list, err := c.Run(ctx, args...)
	return slices.Compact(git.Fields(list)), err
}

func ref(branch string) string { return "refs/heads/" + branch }

func (c checkout) treeOf(ctx context.Context, commit string) (string, error) {
	return c.Run(ctx, "rev-parse", "--verify", commit+"^{tree}")
}

func (c checkout) hasMerges(ctx context.Context, from, to string) bool {
	return c.ask(ctx, "rev-list", "--merges", "-1", from+".."+to) != ""
}

// unfinished names what git is in the middle of here, or is "".
func (c checkout) unfinished(ctx context.Context) string {
	private := c.ask(ctx, "rev-parse", "--absolute-git-dir")
	for _, sign := range [][2]string{
		{"rebase-merge", "a rebase"}, {"rebase-apply", "a rebase"}, {"MERGE_HEAD", "a merge"},
		{"CHERRY_PICK_HEAD", "a cherry-pick"}, {"REVERT_HEAD", "a revert"},
	} {
		if private != "" && exists(private, sign[0]) {
			return sign[1]
		}
	}
	if c.ask(ctx, "ls-files", "--unmerged") != "" {
		return "a conflict"
	}
	return ""
}

// beingRebased finds what `git worktree list` hides, since a rebase detaches HEAD.
func beingRebased(gitDir, branch string) bool {
	main, _ := fs.Glob(os.DirFS(gitDir), "rebase-*/head-name") // The patterns are sound.
	others, _ := fs.Glob(os.DirFS(gitDir), "worktrees/*/rebase-*/head-name")
	return slices.ContainsFunc(append(main, others...), func(path string) bool {
		name, _ := os.ReadFile(filepath.Join(gitDir, path))
		return strings.TrimSpace(string(name)) == ref(branch)
	})
}

func exists(path ...string) bool {
	_, err := os.Lstat(filepath.Join(path...))
	return err == nil
}
