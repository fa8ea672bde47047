package worktree

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"belay/backend/api/wire"
	"belay/backend/clock"
	"belay/backend/environ"
	"belay/backend/git"
	"belay/backend/history/stores"
	"belay/backend/store"
)

const (
	staleAfter = 14 * 24 * time.Hour
	// At most mostCounted checkouts have their files counted, and each round of git gets roundLimit.
	mostCounted = 100
	roundLimit  = 10 * time.Second
)

// Visit is a folder in which an agent or a conversation works, or once did.
type Visit struct {
	Dir, Repo string
	// Agent is set only while it runs.
	Agent, Conversation string
	At                  time.Time
}

// checkouts is the list in the making, by path.
type checkouts map[string]*wire.Worktree

func (c checkouts) add(path, repo string) *wire.Worktree {
	if c[path] == nil {
		c[path] = &wire.Worktree{Path: path, Repo: repo, Main: path == repo, Agents: []string{}, Conversations: []string{}}
	}
	return c[path]
}

// List merges Belay's records, the visited folders, and what git says of their repositories. Visits come newest first.
func (s *Service) List(ctx context.Context, query wire.WorktreeQuery, visits []Visit, env environ.Env) ([]wire.Worktree, error) {
	trees, err := store.All[Tree](ctx, s.DB, `SELECT * FROM worktrees`)
	if err != nil {
		return nil, err
	}
	all := checkouts{}
	for _, tree := range trees {
		all.add(tree.Repo, tree.Repo)
		row := all.add(tree.Path, tree.Repo)
		row.Managed, row.Owner, row.Branch, row.ActiveAt = true, wire.OrNil(tree.Owner), &tree.Branch, tree.CreatedAt.OrNil()
	}
	resolved := all.addVisited(slices.Concat(visits, []Visit{{Dir: query.Repo}}))
	repo := stores.Repos{}.Of(query.Repo)
	wanted := func(row *wire.Worktree) bool {
		return repo == "" || row.Repo == filepath.Clean(repo) || strings.EqualFold(filepath.Base(row.Repo), repo)
	}
	all.askGit(ctx, env, wanted)
	for _, visit := range visits {
		all.credit(visit, resolved[visit.Dir])
	}
	rows := []wire.Worktree{}
	for _, row := range all {
		if wanted(row) {
			rows = append(rows, judged(*row))
		}
	}
	slices.SortFunc(rows, func(a, b wire.Worktree) int {
		return cmp.Or(cmp.Compare(a.Repo, b.Repo), trueFirst(a.Main, b.Main), cmp.Compare(a.Path, b.Path))
	})
	if !query.NoDirty {
		countUncommitted(ctx, env, rows)
	}
	return rows, nil
}

func trueFirst(a, b bool) int {
	if a == b {
		return 0
	} else if a {
		return -1
	}
	return 1
}

func isLocal(path string) bool { return filepath.IsAbs(path) && !stores.OnNetwork(path) }

// addVisited adds the checkouts that were visited and still exist, and returns each folder with no link in it.
func (c checkouts) addVisited(visits []Visit) map[string]string {
	resolved := map[string]string{}
	for _, visit := range visits {
		for _, dir := range []string{visit.Dir, visit.Repo} {
			if _, seen := resolved[dir]; seen {
				continue
			} else if resolved[dir] = dir; !isLocal(dir) {
				continue
			}
			found, err := filepath.EvalSymlinks(dir)
			if err != nil {
				continue
			}
			resolved[dir] = found
			if root := git.Root(found); !isAbsent(filepath.Join(root, ".git")) {
				c.add(root, git.MainCheckout(root))
			}
		}
	}
	return resolved
}

func inParallel[T any](ctx context.Context, items []T, each func(context.Context, T)) {
	ctx, cancel := context.WithTimeout(ctx, roundLimit)
	defer cancel()
	var running sync.WaitGroup
	slots := make(chan struct{}, 8)
	for _, item := range items {
		slots <- struct{}{}
		running.Go(func() {
			each(ctx, item)
			<-slots
		})
	}
	running.Wait()
}

func (c checkouts) askGit(ctx context.Context, env environ.Env, wanted func(*wire.Worktree) bool) {
	repos := map[string]bool{}
	for _, row := range c {
		if wanted(row) && isLocal(row.Repo) {
			repos[row.Repo] = true
		}
	}
	var adding sync.Mutex
	inParallel(ctx, slices.Collect(maps.Keys(repos)), func(ctx context.Context, repo string) {
		if isAbsent(filepath.Join(repo, ".git")) {
			return
		}
		listed, _ := git.Folder{Dir: repo, Env: env}.Run(ctx, "worktree", "list", "--porcelain", "-z") // The other sources stand.
		adding.Lock()
		defer adding.Unlock()
		var row *wire.Worktree
		for i, line := range git.Fields(listed) {
			switch key, value, _ := strings.Cut(line, " "); {
			case i == 0: // For a submodule git names the repository, and not its checkout.
				row = c.add(repo, repo)
			case key == "worktree":
				row = c.add(filepath.Clean(value), repo)
			case key == "branch":
				row.Branch = new(strings.TrimPrefix(value, "refs/heads/"))
			case key == "detached":
				row.Branch = nil
			}
		}
	})
}

// credit gives a visit to the innermost checkout around its folder.
func (c checkouts) credit(visit Visit, dir string) {
	for ; c[dir] == nil; dir = filepath.Dir(dir) {
		if parent := filepath.Dir(dir); parent == dir || filepath.Base(parent) == "worktrees" && strings.HasPrefix(filepath.Base(filepath.Dir(parent)), ".") {
			return // Outside git, or in a removed worktree that lay inside the main checkout.
		}
	}
	row := c[dir]
	if visit.Agent != "" {
		row.Agents = append(row.Agents, visit.Agent)
	}
	if visit.Conversation != "" {
		row.Conversations = append(row.Conversations, visit.Conversation)
	}
	noteActivity(row, visit.At)
}

func noteActivity(row *wire.Worktree, at time.Time) {
	if at.After(wire.Or(row.ActiveAt, time.Time{})) {
		row.ActiveAt = store.At(at).OrNil()
	}
}

func judged(row wire.Worktree) wire.Worktree {
	// One may have lost its record. A rescue that was brought back is the user's, and has another branch.
	looksOurs := filepath.Dir(row.Path) == filepath.Join(row.Repo, git.WorktreesFolder) && strings.HasPrefix(wire.Or(row.Branch, ""), "belay")
	row.Orphaned = row.Owner == nil && (row.Managed || looksOurs)
	if !isLocal(row.Path) {
		return row
	}
	row.Missing = isAbsent(row.Path)
	gitDir := filepath.Join(row.Path, ".git")
	gitDir = cmp.Or(git.PointedAt(gitDir), gitDir)
	for _, name := range []string{"HEAD", "logs/HEAD"} { // Not the index, which any `git status` rewrites.
		if info, err := os.Stat(filepath.Join(gitDir, name)); err == nil {
			noteActivity(&row, info.ModTime())
		}
	}
	row.Stale = !row.Main && !row.Missing && len(row.Agents) == 0 && row.ActiveAt != nil && clock.Since(*row.ActiveAt) > staleAfter
	return row
}

// countUncommitted takes Belay's own first, and then the latest used.
func countUncommitted(ctx context.Context, env environ.Env, rows []wire.Worktree) {
	var queue []*wire.Worktree
	for i, row := range rows {
		if isLocal(row.Path) && !isAbsent(filepath.Join(row.Path, ".git")) {
			queue = append(queue, &rows[i])
		}
	}
	slices.SortStableFunc(queue, func(a, b *wire.Worktree) int {
		return cmp.Or(trueFirst(a.Managed, b.Managed), wire.Or(b.ActiveAt, time.Time{}).Compare(wire.Or(a.ActiveAt, time.Time{})))
	})
	inParallel(ctx, queue[:min(len(queue), mostCounted)], func(ctx context.Context, row *wire.Worktree) {
		if paths, err := uncommittedIn(ctx, git.Folder{Dir: row.Path, Env: env}); err == nil {
			row.Uncommitted = new(len(paths))
		}
	})
}
