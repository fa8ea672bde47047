package daemon

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"time"

	"belay/backend/watch"
)

// errAdrift ends a daemon whose state is no longer where others look for it. It then writes nothing to the state
// folder, which may be on its way out, or another daemon's by now.
var errAdrift = errors.New("was deleted, moved or replaced, so the daemon has stopped; the next command starts another")

// anchor is a file that the daemon holds open, and without which it must not go on.
type anchor struct {
	path string
	held fs.FileInfo
}

func anchorAt(path string) anchor {
	held, _ := os.Stat(path) // With none, the first check fails.
	return anchor{path, held}
}

func (a anchor) isLost() bool {
	now, err := os.Stat(a.path)
	return errors.Is(err, fs.ErrNotExist) || err == nil && !os.SameFile(a.held, now)
}

// awaitLoss returns errAdrift once an anchor is lost, or nil when ctx ends.
func awaitLoss(ctx context.Context, files *watch.Files, anchors ...anchor) error {
	stirred := make(chan struct{}, 1)
	for _, each := range anchors { // To watch their folder would wake the daemon at each write to a database.
		stop, err := files.Add(each.path, func() {
			select {
			case stirred <- struct{}{}:
			default:
			}
		})
		if err != nil {
			slog.WarnContext(ctx, "a file of the state folder cannot be watched", "error", err)
			continue
		}
		defer stop()
	}
	for {
		for _, each := range anchors {
			if each.isLost() {
				return fmt.Errorf("%s %w", each.path, errAdrift)
			}
		}
		select {
		case <-ctx.Done():
			return nil
		case <-stirred:
		case <-time.After(time.Minute): // No watch tells that a folder above has been moved.
		}
	}
}
