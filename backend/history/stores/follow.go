package stores

import (
	"context"
	"log/slog"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"belay/backend/api/wire"
	"belay/backend/client"
	"belay/backend/clock"
	"belay/backend/loop"
)

const (
	// sweepEvery finds a home that is new, and changes in folders too old to be watched.
	sweepEvery = 5 * time.Minute
	// A busy agent writes all the time, so a follower rests for restFactor times as long as its last step took.
	leastRest, mostRest, restFactor = time.Second, 30 * time.Second, 20
)

// mostWatched bounds the folders of one home. On macOS a watch holds every file of its folder open.
func mostWatched() int {
	if runtime.GOOS == "darwin" {
		return 12
	}
	return 500
}

type follower struct {
	loop loop.Loop
	// stale are the homes that have changed. The zero Home stands for all.
	stale map[Home]bool
}

// Follow calls step with the homes that may have changed, at first all, until ctx ends. Step must List them.
func (s *Service) Follow(ctx context.Context, name string, step func(ctx context.Context, changed []Home) error) {
	f := &follower{loop: loop.New(), stale: map[Home]bool{}}
	s.mu.Lock()
	s.followers = append(s.followers, f)
	s.mu.Unlock()
	var sweepAt, restUntil time.Time // The rest is by the stopwatch.
	f.loop.Run(ctx, name, func(ctx context.Context) (time.Time, error) {
		now, began := clock.Now(), time.Now()
		if rest := time.Until(restUntil); rest > 0 {
			return now.Add(rest), nil
		}
		s.mu.Lock()
		stale := f.stale
		f.stale = map[Home]bool{}
		s.mu.Unlock()
		if !now.Before(sweepAt) || sweepAt.Sub(now) > sweepEvery {
			stale[Home{}], sweepAt = true, now.Add(sweepEvery)
		}
		homes, err := s.Homes(ctx)
		if err == nil {
			err = step(ctx, slices.DeleteFunc(homes, func(home Home) bool { return !stale[home] && !stale[Home{}] }))
		}
		if err != nil {
			sweepAt = time.Time{}
			return sweepAt, err
		}
		restUntil = time.Now().Add(min(max(restFactor*time.Since(began), leastRest), mostRest))
		return sweepAt, nil
	})
}

// Serve learns the login shell's homes, and looks again when one may have been made.
func (s *Service) Serve(ctx context.Context) {
	follow := s.Logins.Events.Follower(ctx)
	if err := s.Notice(ctx, nil, ""); err != nil && ctx.Err() == nil {
		slog.WarnContext(ctx, "the login shell's conversations were not found", "error", err)
	}
	follow(func(e wire.Event) {
		if e.Type == "leg.working" || e.Type == "login.added" || e.Type == "login.removed" {
			s.changed(Home{})
		}
	})
}

func (s *Service) changed(home Home) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, f := range s.followers {
		f.stale[home] = true
		f.loop.Poke()
	}
}

// watch follows those of a home's folders that changed last.
func (s *Service) watch(home Home, folders map[string]time.Time) {
	wanted := slices.SortedFunc(maps.Keys(folders), func(a, b string) int { return folders[b].Compare(folders[a]) })
	wanted = wanted[:min(len(wanted), mostWatched())]
	s.watching.Lock()
	defer s.watching.Unlock()
	housekeeper, _ := home.Client().(client.Housekeeper)
	changed := func(path string) {
		if housekeeper == nil || !housekeeper.IsHousekeeping(path) {
			s.changed(home)
		}
	}
	before, after, added := s.watches[home], map[string]func(){}, false
	for _, folder := range wanted {
		if stop, watched := before[folder]; watched {
			after[folder] = stop
			delete(before, folder)
		} else if stop, err := s.Files.AddNamed(filepath.Join(home.Dir, folder), changed); err == nil {
			after[folder], added = stop, true // The sweep covers a folder that cannot be watched.
		}
	}
	for _, stop := range before {
		stop()
	}
	if s.watches == nil {
		s.watches = map[Home]map[string]func(){}
	}
	s.watches[home] = after
	if added { // A file may have come between the listing and the watch.
		s.changed(home)
	}
}
