package changes

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"belay/backend/api/wire"
	"belay/backend/fault"
	"belay/backend/files"
	"belay/backend/git"
)

// A snapshot reads every untracked file, and an agent may be started in a home folder that is a repository.
const (
	mostUntrackedFiles = 20_000
	mostUntrackedBytes = 256 << 20
)

// snapshot is a checkout as it stood. Its objects are in a folder of their own, or else the repository would grow by
// a copy of every version of every untracked file.
type snapshot struct {
	git              git.Folder
	objects          string
	head, base, tree string
	files            []file
	commit           string // made when first needed
}

type file struct {
	wire.DiffFile
	blob string
}

// take compares a checkout with the last commit that it shares with any of the bases, or else with its HEAD.
// The objects go in a new folder in scratch, until discard is called.
func take(ctx context.Context, checkout git.Folder, bases []string, scratch string) (*snapshot, error) {
	if err := checkUntracked(ctx, checkout); err != nil {
		return nil, err
	}
	shared, err := checkout.Run(ctx, "rev-parse", "--path-format=absolute", "--git-path", "objects")
	if err != nil {
		return nil, err
	}
	s := &snapshot{git: checkout}
	if s.objects, err = os.MkdirTemp(scratch, "belay-objects"); err != nil {
		return nil, err
	}
	s.git.Env = checkout.Env.With("GIT_OBJECT_DIRECTORY=" + s.objects)
	if err = files.Replace(filepath.Join(s.objects, "info", "alternates"), []byte(shared+"\n")); err == nil {
		err = s.compare(ctx, bases)
	}
	if err != nil {
		s.discard()
		return nil, err
	}
	return s, nil
}

func (s *snapshot) discard() {
	if s != nil {
		_ = os.RemoveAll(s.objects) // What stays behind is only scratch.
	}
}

func checkUntracked(ctx context.Context, checkout git.Folder) error {
	listed, err := checkout.Run(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	var size int64
	for i, path := range git.Fields(listed) {
		if info, err := os.Lstat(filepath.Join(checkout.Dir, path)); err == nil {
			size += info.Size()
		}
		if i >= mostUntrackedFiles || size > mostUntrackedBytes {
			return fault.New(fault.Failed, "%s has over 20,000 untracked files, or over 256 MiB of them; add what is not source to .gitignore", checkout.Dir)
		}
	}
	return err
}

func (s *snapshot) compare(ctx context.Context, bases []string) (err error) {
	s.head, _ = s.git.Run(ctx, "rev-parse", "--quiet", "--verify", "HEAD") // There may be no commit yet.
	if s.base, err = s.forkPoint(ctx, bases); err != nil {
		return err
	}
	if s.tree, err = s.git.Snapshot(ctx); err != nil {
		return err
	}
	listed, err := s.diff(ctx, "-z", "--raw", "--numstat", "--no-abbrev")
	if err != nil {
		return err
	}
	s.files, err = parseFiles(strings.Split(listed, "\x00"))
	return err
}

func (s *snapshot) forkPoint(ctx context.Context, bases []string) (string, error) {
	if s.head == "" {
		return s.git.Run(ctx, "mktree")
	} else if len(bases) == 0 {
		return s.head, nil
	}
	known, err := s.git.Run(ctx, slices.Concat([]string{"rev-list", "--no-walk", "--ignore-missing", "--end-of-options"}, bases, []string{"--"})...)
	if err != nil || known == "" {
		return s.head, err
	}
	fork, err := s.git.Run(ctx, append([]string{"merge-base", s.head}, strings.Fields(known)...)...)
	if git.SaidNo(err) { // The histories are unrelated.
		return s.head, nil
	}
	return fork, err
}

// diff runs no program that the repository names for a kind of file.
func (s *snapshot) diff(ctx context.Context, format ...string) (string, error) {
	return s.git.Run(ctx, slices.Concat([]string{"diff-tree", "-r", "-M", "--no-ext-diff", "--no-textconv"}, format, []string{s.base, s.tree, "--"})...)
}

// parseFiles reads the raw records, and then the line counts that follow in the same order.
func parseFiles(words []string) (changed []file, err error) {
	next := func() (word string) {
		if len(words) > 0 {
			word, words = words[0], words[1:]
		}
		return word
	}
	for len(words) > 0 && strings.HasPrefix(words[0], ":") {
		var before, after, oldBlob, blob, status string
		if _, err := fmt.Sscan(next()[1:], &before, &after, &oldBlob, &blob, &status); err != nil {
			return nil, errors.Join(errors.New("git diff-tree printed an unknown record"), err)
		}
		f := file{wire.DiffFile{Path: next(), Status: "modified"}, after + blob}
		switch status[0] {
		case 'A':
			f.Status, before = "added", after
		case 'D':
			f.Status, before = "deleted", after
		case 'R':
			f.Status, f.From, f.Path = "renamed", new(f.Path), next()
		}
		if before != after {
			f.Mode = new(before + " → " + after)
		}
		changed = append(changed, f)
	}
	for i := range changed {
		f := &changed[i]
		added, rest, _ := strings.Cut(next(), "\t")
		removed, _, _ := strings.Cut(rest, "\t")
		f.Binary = added == "-"
		f.Added, _ = strconv.Atoi(added)
		f.Removed, _ = strconv.Atoi(removed)
		if f.From != nil {
			_, _ = next(), next()
		}
	}
	return changed, nil
}

func (s *snapshot) sum() wire.Changes {
	sum := wire.Changes{Files: len(s.files)}
	for _, f := range s.files {
		sum.Added += f.Added
		sum.Removed += f.Removed
	}
	return sum
}
