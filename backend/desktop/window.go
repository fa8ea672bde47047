package desktop

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"belay/backend/home"
)

// WindowDismissed gives the window a test to repeat, which passes after CloseWindow or once the state folder is gone.
func WindowDismissed(dir home.Dir) func() bool {
	lock := window.lock(dir)
	mark := func() bool {
		held, _ := lock.TryLock()
		return held && os.WriteFile(window.marker(dir), nil, 0o600) == nil
	}
	marked := mark()
	return func() bool {
		if !marked { // On a first run the window is open before the folder exists.
			marked = mark()
			return false
		}
		_, err := os.Stat(window.marker(dir))
		return errors.Is(err, fs.ErrNotExist)
	}
}

// CloseWindow returns once the state folder has no window.
func CloseWindow(ctx context.Context, dir home.Dir) error {
	return window.dismiss(ctx, dir, "close it yourself")
}

// WindowProgram finds the window's program.
func WindowProgram() (string, error) { return beside("belay-window") }
