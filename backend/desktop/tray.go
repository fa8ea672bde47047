package desktop

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"belay/backend/environ"
	"belay/backend/home"
)

// TrayReady is the one line that `belay-tray` prints once the state folder has a tray, new or not. Any other line
// says why it has none.
const TrayReady = "ready"

// ErrTrayRunning means that the state folder already has a tray.
var ErrTrayRunning = errors.New("a tray is already running")

// StartTray makes sure that the state folder which env names has a tray.
func StartTray(env environ.Env) error {
	program, err := TrayProgram()
	if err != nil {
		return err
	}
	// The tray is the owner's, even when an agent's command starts it.
	cmd := detached(env.Without(environ.AgentVar, environ.TokenFileVar, environ.HolderVar, environ.LegVar), program)
	output, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("start the tray: %w", err)
	}
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(output).ReadString('\n')
		if line == "" {
			answer <- fmt.Sprintf("%s ended without a word (%v)", program, cmd.Wait())
			return
		}
		answer <- strings.TrimSpace(line)
		_ = cmd.Wait()
	}()
	select {
	case line := <-answer:
		if line != TrayReady {
			return fmt.Errorf("the tray did not start: %s", line)
		}
		return nil
	case <-time.After(patience):
		return fmt.Errorf("the tray did not start within %s", patience)
	}
}

// ClaimTray makes this process the state folder's tray, until release. It calls stop when the tray should end.
func ClaimTray(dir home.Dir, stop func()) (release func(), err error) {
	lock := tray.lock(dir)
	if free, err := lock.TryLock(); err != nil {
		return nil, fmt.Errorf("lock the tray: %w", err)
	} else if !free {
		return nil, ErrTrayRunning
	}
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	release = func() { _ = errors.Join(watcher.Close(), os.Remove(tray.marker(dir)), lock.Close()) }
	if err := errors.Join(os.WriteFile(tray.marker(dir), nil, 0o600), watcher.Add(tray.marker(dir))); err != nil {
		release()
		return nil, err
	}
	go func() {
		for event := range watcher.Events {
			if event.Has(fsnotify.Remove) {
				stop()
			}
		}
	}()
	go func() {
		for range watcher.Errors { // The removal may be among the changes that were lost.
			if _, err := os.Stat(tray.marker(dir)); errors.Is(err, fs.ErrNotExist) {
				stop()
			}
		}
	}()
	return release, nil
}

// StopTray returns once the state folder has no tray.
func StopTray(dir home.Dir) error {
	return tray.dismiss(context.Background(), dir, "choose Quit in its menu")
}

// TrayProgram finds the tray's program.
func TrayProgram() (string, error) { return beside("belay-tray") }
