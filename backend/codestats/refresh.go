package codestats

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"sync"
	"time"

	"belay/backend/api/wire"
	"belay/backend/clock"
	"belay/backend/event"
	"belay/backend/loop"
	"belay/backend/store"
)

// settle gathers a burst of changes to refs into one count.
const settle = 500 * time.Millisecond

// watches has, for each repository that is being kept fresh, what stops its watchers.
type watches map[string][]func()

func (w watches) stop(repo string) {
	for _, stop := range w[repo] {
		stop()
	}
	delete(w, repo)
}

// Serve counts each open room's repository at the start, when its branches move and when the day ends.
func (s *Service) Serve(ctx context.Context) {
	var following sync.WaitGroup
	defer following.Wait()
	follow := s.events.Follower(ctx)
	following.Go(func() {
		follow(func(e wire.Event) {
			switch e.Type {
			case "team.room":
				s.loop.Poke()
			case "land.landed": // Only now is it known whose commits those were.
				s.repositories.Range(func(path, _ any) bool { s.markStale(path.(string)); return true })
			}
		})
	})
	watching := watches{}
	s.loop.Run(ctx, "code statistics", func(ctx context.Context) (time.Time, error) { return s.step(ctx, watching, clock.Now()) })
}

func (s *Service) markStale(repo string) {
	s.stale.LoadOrStore(repo, clock.Now().Add(settle))
	s.loop.Poke()
}

func (s *Service) step(ctx context.Context, watching watches, now time.Time) (next time.Time, err error) {
	rooms, err := s.rooms(ctx, "")
	if err != nil {
		return next, err
	}
	open := map[string]bool{}
	for _, room := range rooms {
		if room.Repo != nil && !room.Archived {
			open[*room.Repo] = true
			due, failure := s.refresh(ctx, *room.Repo, watching, now)
			next, err = loop.Earliest(next, due), errors.Join(err, failure)
		}
	}
	for repo := range watching {
		if !open[repo] {
			watching.stop(repo)
		}
	}
	return next, err
}

// refresh counts a repository if that is due, and returns when it next is.
func (s *Service) refresh(ctx context.Context, repo string, watching watches, now time.Time) (time.Time, error) {
	last, err := s.stored(ctx, repo)
	if err != nil {
		return time.Time{}, err
	}
	due := last.DueAt.Time
	if at, stale := s.stale.Load(repo); stale {
		due = loop.Earliest(due, at.(time.Time))
	}
	if _, watched := watching[repo]; watched && now.Before(due) {
		return due, nil
	}
	s.stale.Delete(repo)
	fresh := lastCount{Repo: repo, DueAt: store.At(dayStart(now, 1))}
	if stats, err := s.watchAndCount(ctx, repo, wire.Or(last.Stats.V, wire.CodeStats{}).Trunk, watching, now); err != nil {
		fresh.Problem = err.Error()
	} else {
		fresh.Stats.V = &stats
	}
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		tx.Save(ctx, `INSERT OR REPLACE INTO code_stats VALUES (:repo, :stats, :problem, :due_at)`, fresh)
		if fresh.Problem != last.Problem || !reflect.DeepEqual(fresh.Stats.V, last.Stats.V) {
			s.events.Append(ctx, tx, event.Entry{Type: "stats.counted", Text: "The code statistics of " + repo + " changed", Data: event.Data{"repo": repo}})
		}
		return nil
	})
	if err != nil {
		watching.stop(repo) // So the next try counts again.
	}
	return fresh.DueAt.Time, err
}

// watchAndCount watches first, so that no move is missed. It watches anew each time, since git removes empty folders.
func (s *Service) watchAndCount(ctx context.Context, repo, lastTrunk string, watching watches, now time.Time) (wire.CodeStats, error) {
	watching.stop(repo)
	watching[repo] = nil
	watch := func(path ...string) {
		if stop, err := s.files.Add(filepath.Join(path...), func() { s.markStale(repo) }); err == nil { // Not all of them exist.
			watching[repo] = append(watching[repo], stop)
		}
	}
	r, err := s.locate(ctx, repo, os.Environ())
	if err != nil {
		return wire.CodeStats{}, err
	}
	watch(r.gitDir, "refs", "heads")
	watch(r.gitDir, "refs", "heads", filepath.Dir(lastTrunk)) // A trunk such as release/2 is in a folder of its own.
	watch(r.gitDir, "reftable")
	stats, err := s.count(ctx, r, os.Environ(), now)
	if err == nil && filepath.Dir(stats.Trunk) != filepath.Dir(lastTrunk) {
		s.markStale(repo) // The next count watches the new folder.
	}
	return stats, err
}
