package terminal

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/term"

	"belay/backend/terminal/keys"
)

// DetachKey leaves a terminal and keeps its program running.
const DetachKey = `Ctrl+\`

// ErrDetached means that the person left with DetachKey, closed their terminal, or stopped Attach from outside.
var ErrDetached = errors.New("detached")

const (
	attachTimeout = 10 * time.Second
	// tidyTimeout is how long to wait for a stuck terminal to take its last output.
	tidyTimeout = 2 * time.Second
)

// attachment joins this process's standard input and output to a viewer.
type attachment struct {
	viewer  *Viewer
	console console
	over    chan outcome
}

type outcome struct {
	code int
	err  error
}

// Attach shows a holder's terminal in this process's own until the program exits, and returns its code. A signal
// ends it with 128 plus the signal's number, and leaves the program running. However it ends, the terminal is put
// back as it was; but a read of standard input may be left waiting, so the process should exit next.
func Attach(address string) (code int, err error) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM)
	defer signal.Stop(signals)

	a := &attachment{over: make(chan outcome, 3)}
	options := viewOptions{Mute: true}
	resized, continued := make(chan os.Signal, 1), make(chan os.Signal, 1)
	if term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stdout.Fd())) {
		defer watchSize(resized)()
		watchContinue(continued)
		defer signal.Stop(continued)
		if err := a.console.take(); err != nil {
			return 0, err
		}
		defer a.console.release()
		options = viewOptions{Console: true, Device: ownDevice()}
		options.Cols, options.Rows = consoleSize()
	}
	ctx, cancel := context.WithTimeout(context.Background(), attachTimeout)
	defer cancel()
	if a.viewer, err = open(ctx, address, options); err != nil {
		return 0, err
	}
	shown := make(chan struct{})
	go func() {
		defer close(shown)
		result := a.show()
		a.tidy(result, options.Console)
		a.over <- result
	}()
	if !a.viewer.borrowed {
		go a.forward(options.Console)
	}
	go func() { // Apart from the signals, since a full connection holds it up.
		for {
			select {
			case <-resized:
				_ = a.viewer.Resize(consoleSize())
			case <-continued:
				if a.console.reclaimed() {
					a.over <- outcome{err: ErrDetached}
					return
				}
			case <-shown:
				return
			}
		}
	}()

	var result outcome
	select {
	case result = <-a.over:
	case received := <-signals:
		number, _ := received.(syscall.Signal)
		result.code = 128 + int(number)
	}
	if a.viewer.borrowed { // The holder must stop drawing before anything is undone.
		_ = a.viewer.send(tagDetach, nil)
		awaitTidy(shown)
	}
	_ = a.viewer.Close()
	awaitTidy(shown)
	return result.code, result.err
}

func awaitTidy(shown <-chan struct{}) {
	select {
	case <-shown:
	case <-time.After(tidyTimeout):
	}
}

func consoleSize() (cols, rows int) {
	cols, rows, _ = term.GetSize(int(os.Stdout.Fd()))
	return cols, rows
}

func (a *attachment) show() outcome {
	for {
		frame, err := a.viewer.Next()
		if err == nil && len(frame.Data) > 0 {
			_, err = os.Stdout.Write(frame.Data)
		}
		if err == nil && frame.suspend {
			err = a.suspend(len(frame.Data) > 0)
		}
		switch {
		case err != nil:
			return outcome{err: err}
		case frame.Exit != nil:
			return outcome{code: *frame.Exit}
		}
	}
}

// tidy takes back the program's modes. If it is still running, the shell's prompt goes on a line of its own.
func (a *attachment) tidy(result outcome, console bool) {
	last := a.viewer.undo()
	if console && result.err != nil {
		last = append(last, "\r\n\x1b[J"...)
	}
	_, _ = os.Stdout.Write(last)
}

// suspend goes to the shell until `fg`. A program that left its modes set will not draw itself again.
func (a *attachment) suspend(needsRedraw bool) error {
	a.console.release()
	stopSelf()
	if err := a.console.take(); err != nil {
		return err
	}
	redraw := 0
	if needsRedraw {
		redraw = 1
	}
	// If the holder has closed meanwhile, its exit is still there to be read.
	_ = a.viewer.Resize(consoleSize())
	_ = a.viewer.send(tagResume, packNumbers(redraw))
	return nil
}

func (a *attachment) forward(console bool) {
	var splitter keys.Splitter
	buffer := make([]byte, inputSize)
	for {
		n, err := os.Stdin.Read(buffer)
		for _, piece := range splitter.Split(buffer[:n]) {
			if piece.Kind == keys.Detach {
				a.over <- outcome{err: ErrDetached}
				return
			}
			_ = a.viewer.Type(piece.Data) // The output side learns why.
		}
		if err != nil {
			// The end of a pipe is only the end of the typing.
			if console {
				a.over <- outcome{err: ErrDetached}
			}
			return
		}
	}
}
