package desktop

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/gofrs/flock"

	"belay/backend/home"
)

// resident is the tray or the window. It holds a lock, and runs for as long as its marker exists. Unlike a signal, that
// works on Windows, cannot hit a reused pid, and ends the program of a state folder that is deleted.
type resident string

const (
	tray   resident = "tray"
	window resident = "window"

	patience = 10 * time.Second
)

func (r resident) lock(dir home.Dir) *flock.Flock { return flock.New(dir.File(string(r) + ".lock")) }
func (r resident) marker(dir home.Dir) string     { return dir.File(string(r) + ".running") }

// dismiss returns once the program has gone. Remedy is what the user can do if it stays.
func (r resident) dismiss(ctx context.Context, dir home.Dir, remedy string) error {
	if err := os.Remove(r.marker(dir)); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return fmt.Errorf("stop the %s: %w", r, err)
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	lock := r.lock(dir)
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return fmt.Errorf("the %s did not stop (%w); %s", r, err, remedy)
	}
	return lock.Close()
}
