package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/creack/pty"

	"belay/backend/screen"
)

// userTerminal is a person's terminal, which answers queries as a real one does, with a program in it.
type userTerminal struct {
	program *exec.Cmd
	pty     *os.File
	started time.Time
	drawn   chan struct{}

	mu       sync.Mutex
	emulator *screen.Emulator
}

func openTerminal(program *exec.Cmd) (t *userTerminal, err error) {
	t = &userTerminal{program: program, drawn: make(chan struct{}, 1), emulator: screen.New(120, 40), started: time.Now()}
	if t.pty, err = pty.StartWithSize(program, &pty.Winsize{Cols: 120, Rows: 40}); err != nil {
		return nil, err
	}
	go t.draw()
	return t, nil
}

func (t *userTerminal) draw() {
	defer close(t.drawn)
	for chunk := make([]byte, 64<<10); ; {
		n, err := t.pty.Read(chunk)
		if err != nil {
			return
		}
		t.mu.Lock()
		replies := t.emulator.Feed(chunk[:n])
		t.mu.Unlock()
		_, _ = t.pty.Write(replies) // The next read fails too.
		select {
		case t.drawn <- struct{}{}:
		default:
		}
	}
}

func (t *userTerminal) text() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.emulator.Snapshot().Text()
}

// until returns how long after the program's start the terminal showed a text.
func (t *userTerminal) until(text string) (time.Duration, error) {
	giveUp := time.After(time.Minute)
	for open := true; open; {
		select {
		case _, open = <-t.drawn:
		case <-giveUp:
			open = false
		}
		if took := time.Since(t.started); strings.Contains(t.text(), text) {
			return took, nil
		}
	}
	return 0, fmt.Errorf("%s showed no %q:\n%s", t.program, text, strings.TrimSpace(t.text()))
}

// close asks the program to end, since a launcher passes that on to the real client.
func (t *userTerminal) close() error {
	_ = t.program.Process.Signal(syscall.SIGTERM)
	defer time.AfterFunc(10*time.Second, func() { _ = t.program.Process.Kill() }).Stop()
	_ = t.program.Wait()
	return t.pty.Close()
}
