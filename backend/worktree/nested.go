package worktree

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"belay/backend/git"
)

// checkNested looks for a repository at a folder of the worktree. A rescue cannot hold its work, so any is an obstacle.
func (v *survey) checkNested(ctx context.Context, kept keptByGit, name string, isDependency bool) error {
	folder := filepath.Join(v.Path, name)
	gitDir := filepath.Join(folder, ".git")
	info, err := os.Lstat(gitDir)
	if err != nil {
		return nil // The walk reports a folder that cannot be read.
	} else if !info.IsDir() {
		gitDir = git.PointedAt(gitDir)
	}
	switch {
	case isDependency && (gitDir == "" || isAbsent(filepath.Join(gitDir, "HEAD"))): // Some tools leave an empty marker.
		return nil
	case !kept.submodules[name] && !isDependency, !isAbsent(filepath.Join(gitDir, "commondir")):
		v.obstacle = name + " is a repository or a worktree of its own; move it out first"
		return fs.SkipDir
	}
	changed, err := uncommittedIn(ctx, v.in(folder))
	if err != nil {
		return err
	}
	if len(changed) > 0 {
		v.obstacle = fmt.Sprintf("the repository at %s has %s; commit and push there first", name, countAndName(changed, "uncommitted file"))
	} else if info.IsDir() { // The others are under the worktree's part of .git, where checkModules looks.
		err = v.checkPushed(ctx, name, gitDir, filepath.Join(v.Source, name, ".git"))
	}
	if err != nil || isDependency {
		return err
	}
	return v.addKept(ctx, kept, name)
}

// checkModules looks at the submodules' repositories, which go with the worktree even if they are not checked out.
func (v *survey) checkModules(ctx context.Context) error {
	if !v.hasPrivate("modules") {
		return nil
	}
	modules := filepath.Join(v.private, "modules")
	return filepath.WalkDir(modules, func(folder string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || isAbsent(filepath.Join(folder, "HEAD")) || isAbsent(filepath.Join(folder, "objects")) {
			return err
		}
		name := folder[len(modules)+1:]
		return v.checkPushed(ctx, name, folder, filepath.Join(v.common, "modules", name))
	})
}

// checkPushed looks for commits that neither a remote has nor twin, the same repository in the user's own checkout.
func (v *survey) checkPushed(ctx context.Context, name, gitDir, twin string) error {
	list := func(gitDir string, args ...string) (string, error) { // Its checkout may be gone, so it is given another.
		return v.in(v.common).Run(ctx, slices.Concat([]string{"--git-dir=" + gitDir, "--work-tree=.", "rev-list"}, args)...)
	}
	own, err := list(gitDir, "--parents", "--all", "--not", "--remotes")
	if err != nil {
		return err
	}
	var tips []string
	parents := map[string]bool{}
	for line := range strings.Lines(own) {
		ids := strings.Fields(line)
		if !parents[ids[0]] {
			tips = append(tips, ids[0])
		}
		for _, parent := range ids[1:] {
			parents[parent] = true
		}
	}
	if len(tips) == 0 {
		return nil
	} else if unreached, err := list(twin, append(tips, "--not", "--all")...); err != nil || unreached != "" {
		v.obstacle = fmt.Sprintf("the repository at %s has commits or a stash that exist only in %s; push them first", filepath.ToSlash(name), gitDir)
	}
	return nil
}
