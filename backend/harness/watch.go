package harness

import (
	"context"
	"maps"
	"time"

	"belay/backend/clock"
	"belay/backend/watch"
)

// Serve checks a destination that needs a person again when one of its files or the source's changes, so that its
// attention item clears itself. It writes to no client.
func (s *Service) Serve(ctx context.Context, files *watch.Files) {
	const pause = time.Second // A running client rewrites some of them all the time.
	var last time.Time
	watched := map[string]func(){}
	s.recheck.Run(ctx, "harness", func(ctx context.Context) (time.Time, error) {
		if left := pause - time.Since(last); left > 0 {
			return clock.Now().Add(left), nil
		}
		last = time.Now()
		return alone(ctx, s, func(ctx context.Context, given consent) (time.Time, error) {
			s.rewatch(files, watched)
			return time.Time{}, s.revisit(ctx, given)
		})
	})
}

// rewatch starts afresh, since a file that was replaced is a new one to the system.
func (s *Service) rewatch(files *watch.Files, watched map[string]func()) {
	for _, stop := range watched {
		stop()
	}
	clear(watched)
	paths := stamps{}
	for _, v := range s.visits {
		if v.needsOwner() {
			maps.Copy(paths, v.seen)
			maps.Copy(paths, v.bundle.seen)
		}
	}
	for path := range paths {
		if stop, err := files.Add(path, s.recheck.Poke); err == nil { // Many are not there.
			watched[path] = stop
		}
	}
}

func (s *Service) revisit(ctx context.Context, given consent) error {
	for owner, v := range maps.Clone(s.visits) {
		if !v.needsOwner() || v.seen.hold() && v.bundle.seen.hold() {
			continue
		}
		d, err := s.destinationOf(ctx, owner)
		if err != nil {
			return err
		} else if d.owner != owner { // The login has been removed.
			delete(s.visits, owner)
			continue
		}
		p := pass{consent: given, place: v.place, records: true, trustsMetadata: true}
		s.visit(ctx, p, d, func() (*bundle, error) { return s.capture(ctx, p) })
	}
	return nil
}
