//go:build unix

package pty

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/charmbracelet/x/xpty"
	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// Device is the controlling terminal of this process, which runs programs on it as a shell does. A program that led
// its own session would be in an orphaned process group, and the kernel would ignore its Ctrl+Z.
type Device struct {
	master, slave *os.File
	usual         *term.State
	ignored       chan os.Signal

	draining sync.Mutex
	drained  chan struct{}

	mu      sync.Mutex
	running *child
}

type child struct {
	*Program
	exited  chan struct{}
	stopped func()
}

// Open may be called once, by a session leader with no terminal. From then on the device reaps all of its children.
// Output must not keep the data it is given.
func Open(cols, rows int, output func([]byte)) (*Device, error) {
	pair, err := xpty.NewUnixPty(cols, rows)
	if err != nil {
		return nil, fmt.Errorf("open a pseudo-terminal: %w", err)
	}
	d := &Device{slave: pair.Slave(), ignored: make(chan os.Signal, 1), drained: make(chan struct{})}
	// Only a file made from a descriptor that does not block has deadlines.
	master, err := unix.FcntlInt(pair.Master().Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err := errors.Join(err, pair.Master().Close(), unix.SetNonblock(master, true)); err != nil {
		return nil, err
	}
	d.master = os.NewFile(uintptr(master), "pty")
	// Caught, not ignored: a program would inherit that, as it would from a daemon that was started with nohup.
	signal.Notify(d.ignored, unix.SIGHUP, unix.SIGINT, unix.SIGQUIT, unix.SIGTSTP, unix.SIGTTIN, unix.SIGTTOU)
	if err := errors.Join(unix.IoctlSetInt(d.fd(), unix.TIOCSCTTY, 0), editAsUTF8(d.fd())); err != nil {
		return nil, fmt.Errorf("take the pseudo-terminal: %w", err)
	}
	if d.usual, err = term.GetState(d.fd()); err != nil {
		return nil, err
	}
	children := make(chan os.Signal, 1)
	signal.Notify(children, unix.SIGCHLD)
	go d.reap(children)
	go d.read(output)
	return d, nil
}

func (d *Device) fd() int { return int(d.slave.Fd()) }

// SendsSignals tells whether a terminal turns keys into signals, as it does for a shell and never in raw mode.
func SendsSignals(fd int) bool {
	modes, err := unix.IoctlGetTermios(fd, getModes)
	return err == nil && modes.Lflag&unix.ISIG != 0
}

func editAsUTF8(fd int) error {
	modes, err := unix.IoctlGetTermios(fd, getModes)
	if err != nil {
		return err
	}
	modes.Iflag |= unix.IUTF8
	return unix.IoctlSetTermios(fd, setModes, modes)
}

// Start runs a program in the foreground, with the line settings and the empty input of a new terminal.
func (d *Device) Start(command Command) (*Program, error) {
	signal.Ignore(unix.SIGTTOU) // Otherwise a process in the background may not change its terminal.
	err := errors.Join(term.Restore(d.fd(), d.usual), discardInput(d.fd()), unix.SetNonblock(d.fd(), false))
	signal.Notify(d.ignored, unix.SIGTTOU)
	if err := errors.Join(err, d.master.SetWriteDeadline(time.Time{})); err != nil {
		return nil, fmt.Errorf("reset the pseudo-terminal: %w", err)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	tty := d.slave.Fd()
	pid, err := syscall.ForkExec(command.Path, command.Args, &syscall.ProcAttr{
		Dir: command.Dir, Env: command.Env, Files: []uintptr{tty, tty, tty},
		Sys: &syscall.SysProcAttr{Foreground: true, Ctty: d.fd()},
	})
	if err != nil {
		return nil, err
	}
	if err := command.Started(pid); err != nil {
		_ = unix.Kill(-pid, unix.SIGKILL)
		return nil, err
	}
	exited := make(chan struct{})
	d.running = &child{&Program{PID: pid, Exited: exited}, exited, command.Stopped}
	return d.running.Program, nil
}

func (d *Device) reap(children <-chan os.Signal) {
	for range children {
		for d.reapOne() {
		}
	}
}

func (d *Device) reapOne() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	var status syscall.WaitStatus
	pid, err := syscall.Wait4(-1, &status, syscall.WNOHANG|syscall.WUNTRACED, nil)
	if pid <= 0 {
		return errors.Is(err, syscall.EINTR)
	}
	switch running := d.running; {
	case running == nil || running.PID != pid:
	case status.Exited() || status.Signaled():
		if running.Code = status.ExitStatus(); status.Signaled() {
			running.Code = 128 + int(status.Signal())
		}
		d.running = nil
		close(running.exited)
	case status.StopSignal() != unix.SIGTTIN && status.StopSignal() != unix.SIGTTOU: // These would only recur.
		go running.stopped()
	}
	return true
}

// Resume continues a suspended program.
func (d *Device) Resume() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.running != nil {
		_ = unix.Kill(-d.running.PID, unix.SIGCONT)
	}
}

func (d *Device) read(output func([]byte)) {
	defer close(d.drained)
	buffer := make([]byte, ReadSize)
	for {
		n, err := d.master.Read(buffer)
		switch {
		case err == nil:
			output(buffer[:n])
		case errors.Is(err, os.ErrDeadlineExceeded):
			_ = d.master.SetReadDeadline(time.Time{})
			d.readWaiting(buffer, output)
			d.drained <- struct{}{}
		default:
			return
		}
	}
}

// readWaiting stops after more than a terminal can hold, in case the program is still writing.
func (d *Device) readWaiting(buffer []byte, output func([]byte)) {
	for total := 0; total < 256<<10; {
		n := 0
		_ = d.control(func(fd int) (err error) {
			n, err = unix.Read(fd, buffer)
			return err
		})
		if n <= 0 {
			return
		}
		output(buffer[:n])
		total += n
	}
}

func (d *Device) control(call func(fd int) error) error {
	raw, err := d.master.SyscallConn()
	if err != nil {
		return err
	}
	var failure error
	err = raw.Control(func(fd uintptr) { failure = call(int(fd)) })
	return errors.Join(err, failure)
}

// Drain returns once all that the program has written so far has been passed to output.
func (d *Device) Drain() {
	d.draining.Lock()
	defer d.draining.Unlock()
	if d.master.SetReadDeadline(time.Now()) == nil {
		<-d.drained
	}
}

// Finish is called when a program's tree has gone. It drains the output and fails a Write that waits.
func (d *Device) Finish() {
	_ = d.master.SetWriteDeadline(time.Now())
	d.Drain()
}

// Write is the program's input. It waits while the program does not read.
func (d *Device) Write(data []byte) (int, error) { return d.master.Write(data) }

// Unread tells whether there is input that the program could read now.
func (d *Device) Unread() bool { return hasInput(d.fd()) }

// Resize tells the program of a new size.
func (d *Device) Resize(cols, rows int) error {
	return d.control(func(fd int) error {
		return unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Col: uint16(cols), Row: uint16(rows)})
	})
}
