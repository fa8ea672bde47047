package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/creack/pty"
)

// rawTerminal is the user's terminal at its fastest: it reads, and draws nothing.
type rawTerminal struct {
	viewer   *exec.Cmd
	pty      *os.File
	buffer   []byte
	received int
	watchdog *time.Timer
}

// attachBoth runs a program under Belay and under tmux, each in a terminal of its own, until it has printed READY.
func attachBoth(w *world, program ...string) (belay, tmux *rawTerminal, err error) {
	belay, ourErr := attach(w, w.command(w.belay, append([]string{"run", "--"}, program...)...))
	socket := filepath.Join(w.dir, "tmux")
	args := append([]string{"-S", socket, "-f", os.DevNull, "set", "-g", "status", "off", ";", "new-session"}, program...)
	tmux, err = attach(w, w.command("tmux", args...))
	w.atClose(func() error { return w.run("tmux", "-S", socket, "kill-server") })
	return belay, tmux, errors.Join(ourErr, err)
}

func attach(w *world, viewer *exec.Cmd) (*rawTerminal, error) {
	terminal, err := pty.StartWithSize(viewer, &pty.Winsize{Cols: 120, Rows: 40})
	if err != nil {
		return nil, err
	}
	w.atClose(func() error {
		_ = viewer.Process.Kill()
		_ = viewer.Wait()
		return terminal.Close()
	})
	t := &rawTerminal{viewer: viewer, pty: terminal, buffer: make([]byte, 64<<10)}
	t.watchdog = time.AfterFunc(time.Hour, func() { _ = viewer.Process.Kill() }) // That ends a read that hangs.
	return t, t.exchange("", "READY")
}

// exchange types keys, and reads until a text has come.
func (t *rawTerminal) exchange(keys, text string) error {
	t.watchdog.Reset(time.Minute)
	defer t.watchdog.Stop()
	if _, err := t.pty.WriteString(keys); err != nil {
		return err
	}
	for kept := 0; ; {
		n, err := t.pty.Read(t.buffer[kept:])
		seen := t.buffer[:kept+n]
		if t.received += n; bytes.Contains(seen, []byte(text)) {
			return nil
		} else if err != nil {
			return fmt.Errorf("%s showed no %q, and last %q: %w", t.viewer.Args[0], text, seen, err)
		}
		kept = copy(t.buffer, seen[max(len(seen)-200, 0):])
	}
}
