package terminal

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"belay/backend/screen"
	"belay/backend/terminal/socket"
	"belay/fixtures/smalldisk"
)

func TestAFullDiskStopsNoProgramAndLosesNoEntry(t *testing.T) {
	t.Parallel()
	if !smalldisk.Inside(t) {
		return
	}
	disk := t.TempDir()
	smalldisk.Mount(t, disk, "1m")
	filler := filepath.Join(disk, "filler")
	fill := func() {
		equal(t, "the disk is full", errors.Is(os.WriteFile(filler, make([]byte, 1<<20), 0o600), syscall.ENOSPC), true)
	}
	r := rigIn(t, filepath.Join(disk, "agent"))
	fill()
	r.run(`read line; echo "got $line"; read line; exit 3`)
	must(t, Report(r.Address(), "one", Hook, []byte("kept")))
	r.press("this\r")
	r.shows("got this")
	entries, err := r.Journal(0)
	must(t, err)
	equal(t, "entries on a full disk", len(entries), 0)

	must(t, os.Remove(filler))
	r.records("one started 0, one hook 0.")
	_, err = os.Stat(r.file(treeFile))
	must(t, err)

	fill()
	must(t, r.Ack(t.Context(), 2)) // Dropping the first entry makes the room for that.
	fill()
	must(t, Report(r.Address(), "one", Hook, make([]byte, 1<<20)))
	r.press("\r")
	r.records("one exited 3, one closed 3.")
}

func TestAStaleSocketIsNoHolderAndMakesWayForOne(t *testing.T) {
	t.Parallel()
	for name, leave := range map[string]func(path string) error{
		"a socket": func(path string) error {
			listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: path})
			must(t, err)
			listener.SetUnlinkOnClose(false)
			return listener.Close()
		},
		"a file":        func(path string) error { return os.WriteFile(path, []byte("junk"), 0o600) },
		"a broken link": func(path string) error { return os.Symlink("nowhere", path) },
	} {
		dir := t.TempDir()
		must(t, leave(socket.Address(dir)))
		_, err := Holder{dir}.Info(t.Context())
		equal(t, "the error with "+name, err, ErrGone)
		equal(t, "gone, with "+name, Holder{dir}.Gone(t.Context()), true)
		equal(t, "gone, with a holder in its place", rigIn(t, dir).Gone(t.Context()), false)
	}
}

func TestSweepFindsAJobThatKeptNeitherItsParentNorItsEnvironment(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	program := r.run(`(env -i /bin/sh -c 'trap "" HUP; echo $$ >jobs; echo ready; exec /bin/sleep 300' &); exec cat`)
	r.shows("ready")
	must(t, syscall.Kill(r.info().PID, syscall.SIGKILL))
	until(t, "gone", func() string { return state(program) })
	must(t, r.Sweep())
	equal(t, "the job", state(r.pids("jobs")[0]), "gone")
}

// stopAttach stops the shell's job from outside, as kill or a process monitor does.
func (w *window) stopAttach() {
	job, err := unix.IoctlGetInt(int(w.pty.Fd()), unix.TIOCGPGRP)
	must(w.t, err)
	must(w.t, syscall.Kill(-job, syscall.SIGSTOP))
	w.shows("Stopped")
}

func TestAShellThatTakesItsTerminalBackGetsEveryKey(t *testing.T) {
	bothWays(t, func(t *testing.T, command string) {
		r := newRig(t)
		r.await(fullScreen)
		w := r.shell("set -o emacs; " + command) // A line editor waits for a key before it reads, and so can lose it.
		w.shows("ready")
		w.stopAttach()
		for i := range 20 {
			w.press(fmt.Sprintf("echo got $((%d+1)).\r", i))
			w.shows(fmt.Sprintf("got %d.", i+1))
		}
		w.press("set +o emacs; fg; echo code $?\r")
		w.shows(fmt.Sprint("code ", codeDetached))
		r.hasViewers(0)
		equal(t, "modes at the shell", w.Snapshot().Modes, screen.Modes{})
		equal(t, "the program's screen", r.screen().Text(), "ready")
	})
}

func TestAProgramDoesNotDrawOverAShellThatTookItsTerminalBack(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.await(fullScreen)
	w := r.shell(lending)
	w.shows("ready")
	w.stopAttach()
	r.press("scribble")
	r.hasViewers(0)
	w.press("fg; echo code $?\r")
	w.shows(fmt.Sprint("code ", codeDetached))
	equal(t, "the shell was drawn over", strings.Contains(w.received(), "scribble"), false)
}

func TestAStoppedAttachHoldsNothingUpAndIsRedrawn(t *testing.T) {
	bothWays(t, func(t *testing.T, command string) {
		r := newRig(t)
		r.await(fmt.Sprintf(`echo ready; read line; stty raw -echo; printf '\033[5n'; head -c 4 >/dev/null; head -c %d /dev/zero; printf '\033[?2004hdone'; cat`, 2*maxBacklog))
		w := r.attach(command)
		w.shows("ready")
		must(t, w.cmd.Process.Signal(syscall.SIGSTOP))
		until(t, "T", func() string { return state(w.cmd.Process.Pid) })
		r.press("\r")
		r.shows("done")
		must(t, w.cmd.Process.Signal(syscall.SIGCONT))
		w.shows("done")
		w.press("\x1c")
		w.exits(codeDetached)
	})
}
