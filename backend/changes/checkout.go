package changes

import (
	"context"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"belay/backend/agent"
	"belay/backend/clock"
	"belay/backend/git"
)

const (
	// settle lets a burst of writes end before a look.
	settle = 250 * time.Millisecond
	// A log that grows beside the source would otherwise be a look every moment.
	longestRest = 30 * time.Second
	// After a look a checkout rests this many times as long as it took.
	restPerWork = 4
	longestLook = time.Minute
	// A look is a dozen runs of git, which would slow a client that is starting. It waits this long at most.
	startTakes = 2 * time.Second
)

// checkout is what is known of one. Only the service's loop uses it, but for stirred.
type checkout struct {
	place
	agents  []agent.Agent
	watches map[string]func()

	seen    *snapshot
	looks   int
	problem string

	stirred      func()
	filesChanged atomic.Bool
	// due is when the next look is, or zero. None comes before rested, and none for files alone before calm.
	due, rested, calm time.Time
	backOff           time.Duration
}

func (c *checkout) live() []agent.Agent {
	return slices.DeleteFunc(slices.Clone(c.agents), func(a agent.Agent) bool { return !a.Live() })
}

// lookSoon asks for a look, not before an instant.
func (c *checkout) lookSoon(notBefore time.Time) {
	at := clock.Now().Add(settle)
	if at.Before(notBefore) {
		at = notBefore
	}
	if c.due.IsZero() || at.Before(c.due) {
		c.due = at
	}
}

// yieldToStarts puts a look off while a client starts in the checkout, or is about to take over from another.
func (c *checkout) yieldToStarts() {
	for _, a := range c.agents {
		var until time.Time
		switch {
		case a.Login == "":
		case a.State() == agent.Starting:
			until = a.LegStart.Add(startTakes)
		case a.State() == agent.HandingOff:
			until = a.StateSince.Add(startTakes)
		case a.Progress.Wall != nil:
			until = a.Progress.Wall.At.Add(startTakes)
		}
		if !c.due.IsZero() && c.due.Before(until) && clock.Until(until) <= startTakes {
			c.due = until
		}
	}
}

func (s *Service) look(ctx context.Context, c *checkout) {
	now, began, before := clock.Now(), time.Now(), c.seen
	c.filesChanged.Store(false)
	seen, err := s.snapshot(ctx, c)
	if err != nil && ctx.Err() != nil {
		return
	} else if err != nil && err.Error() != c.problem {
		slog.WarnContext(ctx, "count changes", "checkout", c.root, "error", err)
	}
	// A file that vanishes under git fails one look, so the last result stands for one more.
	retry := err != nil && before != nil && c.problem == ""
	if c.problem = ""; err != nil {
		c.problem = err.Error()
	}
	same := seen == before || seen != nil && before != nil && seen.tree == before.tree && seen.head == before.head
	if same && now.Sub(c.calm) < c.backOff+2*settle {
		c.backOff = min(max(2*c.backOff, settle), longestRest)
	} else {
		c.backOff = 0
	}
	c.due, c.rested = time.Time{}, clock.Now().Add(restPerWork*time.Since(began))
	c.calm = c.rested.Add(c.backOff)
	if retry {
		c.lookSoon(c.calm)
		return
	}
	before.discard()
	s.looks++
	c.seen, c.looks = seen, s.looks
}

func (s *Service) snapshot(ctx context.Context, c *checkout) (*snapshot, error) {
	ctx, cancel := context.WithTimeout(ctx, longestLook)
	defer cancel()
	env, err := s.envOf(ctx, c.agents[0])
	if err != nil {
		return nil, err
	}
	folder := git.Folder{Dir: c.root, Env: env}
	// A folder may be made inside a new one before that is watched.
	for tries, grew := 0, len(c.live()) > 0; grew && tries < 3; tries++ {
		if grew, err = s.watch(ctx, c, folder); err != nil {
			return nil, err
		}
	}
	return take(ctx, folder, c.bases(ctx, folder), s.scratch)
}
