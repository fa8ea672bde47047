package changes

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"belay/backend/git"
)

// The system limits a user's watches, and transcripts and editors need some too. A change in a folder beyond these is
// seen at the next look.
const (
	watchesPerCheckout = 1000
	watchesInAll       = 6000
	// Git lists an untracked folder but not the empty ones inside it, so a few of those are looked for.
	foldersPerUntracked = 32
)

// watch follows the places where a checkout's work can change, and reports whether any is new.
func (s *Service) watch(ctx context.Context, c *checkout, folder git.Folder) (grew bool, err error) {
	paths, err := c.worthWatching(ctx, folder)
	if err != nil {
		return false, err
	}
	room := min(watchesPerCheckout, watchesInAll/len(s.checkouts))
	watches := map[string]func(){}
	for _, each := range paths {
		if room -= costOfWatching(each); room < 0 {
			break
		}
		// One that is watched already is added again, since it may have been deleted and made anew.
		if stop, err := s.agents.Files.Add(each, c.stirred); err == nil {
			watches[each], grew = stop, grew || c.watches[each] == nil
		}
	}
	c.unwatch()
	c.watches = watches
	return grew, nil
}

func (c *checkout) unwatch() {
	for _, stop := range c.watches {
		stop()
	}
	c.watches = nil
}

// costOfWatching counts what the system spends: kqueue opens every file of a folder.
func costOfWatching(folder string) int {
	if runtime.GOOS == "linux" || runtime.GOOS == "windows" {
		return 1
	}
	entries, _ := os.ReadDir(folder)
	return 1 + len(entries)
}

// worthWatching lists the reflogs that tell of a commit, then the folders with changes, then the rest from the top down.
func (c *checkout) worthWatching(ctx context.Context, folder git.Folder) ([]string, error) {
	args := []string{"rev-parse", "--path-format=absolute", "--git-path", "logs/HEAD"}
	if c.tree.Base != "" {
		args = append(args, "--git-path", "logs/refs/heads/"+c.tree.Base)
	}
	reflogs, err := folder.Run(ctx, args...)
	if err != nil {
		return nil, err
	}
	listed, err := folder.Run(ctx, "ls-files", "-z", "--cached", "--others", "--directory", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	ranks := map[string]int{".": -1}
	add := func(dir string) {
		for ; ranks[dir] == 0; dir = path.Dir(dir) {
			ranks[dir] = 1 + strings.Count(dir, "/")
		}
	}
	for _, name := range git.Fields(listed) {
		if add(path.Dir(name)); strings.HasSuffix(name, "/") {
			someFolders(c.root, path.Dir(name), add)
		}
	}
	if c.seen != nil {
		for _, f := range c.seen.files {
			add(path.Dir(f.Path))
			ranks[path.Dir(f.Path)] = -1
		}
	}
	paths := strings.Split(reflogs, "\n")
	for _, dir := range slices.SortedFunc(maps.Keys(ranks), func(a, b string) int { return cmp.Or(ranks[a]-ranks[b], cmp.Compare(a, b)) }) {
		paths = append(paths, filepath.Join(c.root, dir))
	}
	return paths, nil
}

func someFolders(root, top string, each func(dir string)) {
	left := foldersPerUntracked
	_ = fs.WalkDir(os.DirFS(root), top, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || left == 0:
			return fs.SkipAll
		case entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case entry.IsDir():
			each(name)
			left--
		}
		return nil
	})
}
