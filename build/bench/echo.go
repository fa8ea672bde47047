package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/creack/pty"
)

// echoBench is the time from a key's entering the user's terminal until the supervised program's echo leaves it.
var echoBench = bench{"echo", pair{what: "Keystroke to echo", peer: "tmux", target: 1, rounds: 2000, prepare: prepareEcho}.measure}

const (
	// The echo comes from a process, as a client's does, and not from the kernel.
	echoProgram = "stty raw -echo; printf '%s' REA DY; exec cat"
	// No escape sequence that either side sends has this character in it.
	key = "_"
	// Each key finds every process asleep, as in typing, and tmux does not take the keys for a paste.
	betweenKeys = 3 * time.Millisecond
)

func prepareEcho(w *world) (belay, baseline trial, err error) {
	if belay, err = typist(w, w.command(w.belay, "run", "--", "sh", "-c", echoProgram)); err != nil {
		return nil, nil, err
	}
	socket := filepath.Join(w.dir, "tmux")
	baseline, err = typist(w, w.command("tmux", "-S", socket, "-f", os.DevNull,
		"new-session", "sh", "-c", echoProgram, ";", "set", "status", "off"))
	w.atClose(func() error { return w.run("tmux", "-S", socket, "kill-server") })
	return belay, baseline, err
}

// typist starts a viewer in a terminal of its own, and returns a trial that types one key there.
func typist(w *world, viewer *exec.Cmd) (trial, error) {
	terminal, err := pty.StartWithSize(viewer, &pty.Winsize{Cols: 120, Rows: 40})
	if err != nil {
		return nil, err
	}
	w.atClose(func() error {
		_ = viewer.Process.Kill()
		_ = viewer.Wait()
		return terminal.Close()
	})
	buffer := make([]byte, 64<<10)
	// Killing a viewer that hangs ends the read.
	watchdog := time.AfterFunc(time.Hour, func() { _ = viewer.Process.Kill() })
	await := func(text string) error {
		watchdog.Reset(30 * time.Second)
		defer watchdog.Stop()
		for seen := []byte{}; !bytes.Contains(seen, []byte(text)); {
			n, err := terminal.Read(buffer)
			if seen = append(seen, buffer[:n]...); err != nil {
				return fmt.Errorf("%s showed %q and no %q: %w", viewer.Args[0], seen, text, err)
			}
		}
		return nil
	}
	return func() (time.Duration, error) {
		time.Sleep(betweenKeys)
		start := time.Now()
		if _, err := terminal.WriteString(key); err != nil {
			return 0, err
		}
		err := await(key)
		return time.Since(start), err
	}, await("READY")
}
