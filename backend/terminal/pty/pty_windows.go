package pty

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"

	"github.com/charmbracelet/x/xpty"
	"golang.org/x/sys/windows"

	"belay/backend/proc"
)

// quiet is the silence after which a console is taken to have passed everything on. It gives no other sign.
const quiet = 100 * time.Millisecond

// Device makes a pseudo-console for each program.
type Device struct {
	output func([]byte)
	heard  chan struct{}

	mu         sync.Mutex
	cols, rows int
	console    *xpty.ConPty
}

// Open returns a device that passes what its programs write to output, which must not keep the data.
func Open(cols, rows int, output func([]byte)) (*Device, error) {
	return &Device{cols: cols, rows: rows, output: output, heard: make(chan struct{}, 1)}, nil
}

// Start creates a program suspended. It is for command.Started to let it run.
func (d *Device) Start(command Command) (*Program, error) {
	direct := &exec.Cmd{Path: command.Path, Args: command.Args, Env: command.Env}
	if proc.Direct(direct); direct.Err != nil {
		return nil, direct.Err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	console, err := xpty.NewConPty(d.cols, d.rows)
	if err != nil {
		return nil, fmt.Errorf("open a pseudo-console: %w", err)
	}
	go d.read(console)
	pid, handle, err := console.Spawn(direct.Path, direct.Args, &syscall.ProcAttr{
		Dir: command.Dir, Env: command.Env, Sys: &syscall.SysProcAttr{CreationFlags: windows.CREATE_SUSPENDED},
	})
	if err != nil {
		go console.Close()
		return nil, err
	}
	process := windows.Handle(handle)
	if err := command.Started(pid); err != nil {
		go console.Close()
		return nil, errors.Join(err, windows.TerminateProcess(process, 1), windows.CloseHandle(process))
	}
	d.console = console
	exited := make(chan struct{})
	program := &Program{PID: pid, Exited: exited}
	go func() {
		code := uint32(1)
		_, _ = windows.WaitForSingleObject(process, windows.INFINITE)
		_ = windows.GetExitCodeProcess(process, &code)
		_ = windows.CloseHandle(process)
		program.Code = int(code)
		close(exited)
	}()
	return program, nil
}

func (d *Device) read(console io.Reader) {
	buffer := make([]byte, ReadSize)
	for {
		n, err := console.Read(buffer)
		if err != nil {
			return
		}
		d.output(buffer[:n])
		select {
		case d.heard <- struct{}{}:
		default:
		}
	}
}

// Resume does nothing: Windows has no job control.
func (d *Device) Resume() {}

// Drain returns once all that the program has written so far has been passed to output.
func (d *Device) Drain() {
	for begun := time.Now(); time.Since(begun) < 10*quiet; {
		select {
		case <-d.heard:
		case <-time.After(quiet):
			return
		}
	}
}

// Finish is called when a program's tree has gone. It drains the output and fails a Write that waits.
func (d *Device) Finish() {
	d.Drain()
	d.mu.Lock()
	console := d.console
	d.console = nil
	d.mu.Unlock()
	if console != nil {
		_ = console.Close()
	}
}

// Write is the program's input. It waits while the program does not read.
func (d *Device) Write(data []byte) (int, error) {
	d.mu.Lock()
	console := d.console
	d.mu.Unlock()
	if console == nil {
		return 0, os.ErrClosed
	}
	return console.Write(data)
}

// Unread is always false: a pseudo-console does not say.
func (d *Device) Unread() bool { return false }

// Resize tells the program of a new size.
func (d *Device) Resize(cols, rows int) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.cols, d.rows = cols, rows
	if d.console == nil {
		return nil
	}
	return d.console.Resize(cols, rows)
}
