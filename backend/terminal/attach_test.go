//go:build unix

package terminal

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/charmbracelet/x/xpty"
	"golang.org/x/term"

	"belay/backend/screen"
)

// window is a person's terminal: a real pseudo-terminal whose far end draws and answers queries.
type window struct {
	*display
	pty    *xpty.UnixPty
	cmd    *exec.Cmd
	before string
}

func openPty(t testing.TB, env []string, program string, args ...string) *window {
	t.Helper()
	pty, err := xpty.NewUnixPty(100, 30)
	must(t, err)
	w := &window{display: &display{Emulator: screen.New(100, 30), t: t}, pty: pty}
	w.before = w.lineSettings()
	w.cmd = exec.CommandContext(t.Context(), program, args...)
	w.cmd.Env, w.cmd.SysProcAttr = env, &syscall.SysProcAttr{Setsid: true, Setctty: true}
	must(t, pty.Start(w.cmd))
	t.Cleanup(func() {
		_ = w.cmd.Wait()
		_ = pty.Close()
	})
	return w
}

func (w *window) follow() *window {
	go func() {
		buffer := make([]byte, 4096)
		for n, err := w.pty.Read(buffer); err == nil; n, err = w.pty.Read(buffer) {
			_, _ = w.pty.Write(w.draw(buffer[:n]))
		}
	}()
	return w
}

// A holder borrows a terminal that it can open. It cannot open /dev/tty, so then Attach relays.
const (
	lending  = `"$SELF" attach "$ADDRESS"`
	relaying = lending + " </dev/tty"
)

func bothWays(t *testing.T, test func(t *testing.T, command string)) {
	t.Parallel()
	t.Run("lending", func(t *testing.T) { test(t, lending) })
	t.Run("relaying", func(t *testing.T) { test(t, relaying) })
}

func (r rig) attach(command string) *window {
	return openPty(r.t, testEnv.With("ADDRESS="+r.Address()), "sh", "-c", "exec "+command).follow()
}

// shell opens a shell with job control and attaches from it.
func (r rig) shell(command string) *window {
	w := openPty(r.t, testEnv.With("PS1=shell> ", "ADDRESS="+r.Address(), "HOME="+r.work, "HISTFILE="), "bash", "--norc", "--noediting", "-i")
	w.follow().shows("shell>")
	w.press(command + "\r")
	r.hasViewers(1)
	return w
}

func (w *window) press(keys string) {
	_, err := w.pty.Write([]byte(keys))
	must(w.t, err)
}

func (w *window) lineSettings() string {
	settings, err := term.GetState(int(w.pty.Slave().Fd()))
	must(w.t, err)
	return fmt.Sprint(settings)
}

func (w *window) exits(code int) {
	w.t.Helper()
	_ = w.cmd.Wait()
	equal(w.t, "exit code", w.cmd.ProcessState.ExitCode(), code)
	equal(w.t, "line settings", w.lineSettings(), w.before)
	until(w.t, `""`, func() string { return fmt.Sprintf("%q", w.Undo()) })
}

const fullScreen = `stty raw -echo; printf '\033[?1049h\033[?25l\033[?1003;1006;2004h\033[>7u\033[31mready'; cat`

func TestAttachPassesBytesThroughAndAddsNone(t *testing.T) {
	bothWays(t, func(t *testing.T, command string) {
		r := newRig(t)
		r.await(`printf '\033[38;2;1;2;3m\033]52;c;eA==\007\377\033[m'; stty size; exit 7`)
		w := r.attach(command)
		w.exits(7)
		w.shows("30 100")
		equal(t, "output", w.received(), "\x1b[38;2;1;2;3m\x1b]52;c;eA==\a\xff\x1b[m30 100\r\n")
	})
}

func TestResizeAndCtrlCReachTheProgram(t *testing.T) {
	bothWays(t, func(t *testing.T, command string) {
		r := newRig(t)
		r.await(`trap 'stty size' WINCH; echo ready; while :; do sleep 0.05; done`)
		w := r.attach(command)
		w.shows("ready")
		must(t, w.pty.Resize(90, 20))
		w.shows("20 90")
		w.press("\x03")
		w.exits(130)
	})
}

func TestTheTerminalIsRestoredHoweverAttachEnds(t *testing.T) {
	bothWays(t, func(t *testing.T, command string) {
		for code, end := range map[int]func(rig, *window) error{
			codeDetached: func(_ rig, w *window) error { w.press("\x1b[92;5u"); return nil },
			143:          func(_ rig, w *window) error { return w.cmd.Process.Signal(syscall.SIGTERM) },
			codeGone:     func(r rig, _ *window) error { return syscall.Kill(r.info().PID, syscall.SIGKILL) },
			137:          func(r rig, _ *window) error { return syscall.Kill(-r.info().LegPID, syscall.SIGKILL) },
			5:            func(r rig, _ *window) error { return r.Close(t.Context(), 5) },
		} {
			r := newRig(t)
			r.await(fullScreen)
			w := r.attach(command)
			w.shows("ready")
			must(t, end(r, w))
			w.exits(code)
		}
	})
}

func TestClosingTheTerminalLeavesTheProgramAndAttachBringsItBack(t *testing.T) {
	bothWays(t, func(t *testing.T, command string) {
		r := newRig(t)
		r.await("seq 100; " + fullScreen)
		first := openPty(t, testEnv, self, "attach", r.Address())
		r.shows("ready")
		must(t, first.pty.Close())
		r.hasViewers(0)

		w := r.attach(command)
		w.shows("ready")
		w.press(" again")
		w.shows("ready again")
		got, want := w.Snapshot(), r.screen()
		equal(t, "modes", got.Modes, screen.Modes{AltScreen: true, BracketedPaste: true, Mouse: true, KittyFlags: 7})
		equal(t, "cursor", got.Cursor, want.Cursor)
		equal(t, "colour", got.Cell(7, got.Cursor.Y).Fg, "1")
		until(t, "1\r\n2\r\n3\r\n", w.received)
		w.press("\x1c")
		w.shows("99\n100")
	})
}

func TestCtrlZGoesToTheShellAndFgComesBack(t *testing.T) {
	bothWays(t, func(t *testing.T, command string) {
		r := newRig(t)
		r.await(`printf '\033[?1049hready\n'; exec cat`)
		w := r.shell(command)
		w.shows("ready")
		program := r.info().LegPID
		w.press("\x1a")
		w.shows("Stopped")
		equal(t, "the program's state", state(program), "T")
		equal(t, "modes at the shell", w.Snapshot().Modes, screen.Modes{})
		equal(t, "line settings at the shell", w.lineSettings(), w.before)
		w.press("fg\r")
		w.shows("ready")
		w.press("back\r")
		w.shows("back\nback")

		w.press("\x1a")
		w.shows("shell>")
		w.press("kill -9 %1\r")
		r.hasViewers(0)
		until(t, "S", func() string { return state(program) })
	})
}

func TestCtrlZWithNoShellCarriesOn(t *testing.T) {
	bothWays(t, func(t *testing.T, command string) {
		r := newRig(t)
		r.await(`trap 'echo continued $((n+=1))' CONT; echo ready; while :; do read line; done`)
		w := r.attach(command)
		w.shows("ready")
		w.press("\x1a")
		w.shows("continued 1")
		r.open(80, 24).send("\x1a")
		w.shows("continued 2")
	})
}

func TestAStuckTerminalHoldsNothingUp(t *testing.T) {
	bothWays(t, func(t *testing.T, command string) {
		r := newRig(t)
		r.await(fmt.Sprintf(`printf '\033[?1000h'; head -c %d /dev/zero; printf '\033[?1000l\033[?2004hdone'; cat`, 3*maxBacklog))
		w := openPty(t, testEnv.With("ADDRESS="+r.Address()), "sh", "-c", "exec "+command)
		r.shows("done")
		w.follow().shows("done")
		until(t, fmt.Sprint(screen.Modes{BracketedPaste: true}), func() string { return fmt.Sprint(w.Snapshot().Modes) })
		w.press("\x04\x04")
		w.exits(0)
	})
}

func TestAttachOnPipes(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	must(t, r.Say(t.Context(), "a warning"))
	r.await(`read line; stty raw -echo; printf '\033[5n'; echo "$line $(head -c 4 | cat -v) $(stty size)"; exit 2`)
	cmd := exec.CommandContext(t.Context(), self, "attach", r.Address())
	cmd.Env, cmd.Stdin, cmd.Stderr = testEnv, strings.NewReader("hello\n"), os.Stderr
	output, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != 2 {
		t.Fatalf("got %v", err)
	}
	equal(t, "output", string(output), "a warning\r\nhello\r\n\x1b[5nhello ^[[0n 24 80\n")
}
