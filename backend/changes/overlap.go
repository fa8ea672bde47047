package changes

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"time"

	"belay/backend/api/wire"
	"belay/backend/git"
)

const mostNamed = 100

// meeting is where the work in two checkouts overlaps.
type meeting struct {
	// looks says which looks at the two it was worked out from, and state covers all that the merge depends on.
	looks   [2]int
	state   [sha256.Size]byte
	overlap wire.Overlap
}

// touched maps each path that was changed to what is there now. A rename changes two.
func (s *snapshot) touched() map[string]string {
	paths := make(map[string]string, len(s.files))
	for _, f := range s.files {
		if paths[f.Path] = f.blob; f.From != nil {
			paths[*f.From] = f.Path + f.blob
		}
	}
	return paths
}

// meet tries a merge only if the two differ in a file that both changed, and one of those has changed since last time.
func meet(ctx context.Context, a, b *snapshot, last meeting) meeting {
	ours, theirs := a.touched(), b.touched()
	var both []string
	differ := false
	for path, content := range ours {
		if other, found := theirs[path]; found {
			both, differ = append(both, path), differ || other != content
		}
	}
	slices.Sort(both)
	state := fmt.Append(nil, a.head, b.head)
	for _, path := range both {
		state = fmt.Appendln(state, path, ours[path], theirs[path])
	}
	m := meeting{state: sha256.Sum256(state)}
	var clashes []string
	if m.state == last.state {
		return last
	} else if differ {
		unmerged, err := conflicts(ctx, a, b)
		if err != nil {
			slog.WarnContext(ctx, "a trial merge failed; it needs git 2.38 or later", "checkout", a.git.Dir, "error", err)
			return meeting{overlap: describe(both, nil)}
		}
		clashes = blame(unmerged, both, a, b)
	}
	m.overlap = describe(both, clashes)
	return m
}

// blame keeps the conflicts that are between the two. Any other is with commits that only one has taken from its base.
func blame(unmerged, both []string, pair ...*snapshot) (own []string) {
	conflicted := map[string]bool{}
	for _, path := range unmerged {
		conflicted[path] = true
	}
	for _, s := range pair {
		for _, f := range s.files {
			if f.From != nil && conflicted[f.Path] {
				conflicted[*f.From] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(both), func(path string) bool { return !conflicted[path] })
}

// describe takes sorted lists.
func describe(both, conflicts []string) wire.Overlap {
	named := append([]string{}, conflicts[:min(len(conflicts), mostNamed)]...)
	clashing := len(named)
	for _, path := range both {
		if _, clashes := slices.BinarySearch(conflicts, path); !clashes && len(named) < mostNamed {
			named = append(named, path)
		}
	}
	for i, path := range named {
		named[i] = visible(path)
	}
	return wire.Overlap{Files: named, Conflicts: named[:clashing], More: len(both) - len(named)}
}

// conflicts lists the files that git could not merge between two snapshots of one repository.
func conflicts(ctx context.Context, a, b *snapshot) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	if err := errors.Join(a.makeCommit(ctx), b.makeCommit(ctx)); err != nil {
		return nil, err
	}
	// Git takes a colon in the name for a separator unless it is quoted.
	both := git.Folder{Dir: a.git.Dir, Env: a.git.Env.With(`GIT_ALTERNATE_OBJECT_DIRECTORIES="` + filepath.ToSlash(b.objects) + `"`)}
	listed, err := both.Run(ctx, "merge-tree", "--write-tree", "--allow-unrelated-histories", "--name-only", "--no-messages", "-z", a.commit, b.commit)
	if treeAndFiles := git.Fields(listed); git.SaidNo(err) && len(treeAndFiles) > 0 {
		return treeAndFiles[1:], nil
	}
	return nil, err
}

func (s *snapshot) makeCommit(ctx context.Context) (err error) {
	if s.commit != "" {
		return nil
	}
	args := []string{"commit-tree", "--no-gpg-sign", "-m", "Snapshot", s.tree}
	if s.head != "" {
		args = append(args, "-p", s.head)
	}
	s.commit, err = s.git.AsBelay().Run(ctx, args...)
	return err
}
