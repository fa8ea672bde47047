package terminal

import (
	"os"
	"time"

	"golang.org/x/sys/windows"
)

// passOutput makes the console obey escape sequences.
func passOutput() (restore func()) {
	output := windows.Handle(os.Stdout.Fd())
	var before uint32
	_ = windows.GetConsoleMode(output, &before)
	_ = windows.SetConsoleMode(output, before|windows.ENABLE_PROCESSED_OUTPUT|
		windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING|windows.DISABLE_NEWLINE_AUTO_RETURN)
	return func() { _ = windows.SetConsoleMode(output, before) }
}

// watchSize polls, since a console that is read as bytes gives no word of a new size.
func watchSize(resized chan<- os.Signal) (stop func()) {
	stopped := make(chan struct{})
	cols, rows := consoleSize()
	go func() {
		for {
			select {
			case <-stopped:
				return
			case <-time.After(200 * time.Millisecond):
			}
			if c, r := consoleSize(); c != cols || r != rows {
				cols, rows = c, r
				select {
				case resized <- nil:
				default:
				}
			}
		}
	}()
	return func() { close(stopped) }
}

// These are never needed: Windows has no job control.

func watchContinue(chan<- os.Signal) {}

func leftRawMode() bool { return false }

func stopSelf() {}
