//go:build unix

package terminal

import (
	"os"
	"os/signal"
	"syscall"
	"time"

	"belay/backend/terminal/pty"
)

// passOutput has nothing to add to raw mode.
func passOutput() (restore func()) { return func() {} }

func watchSize(resized chan<- os.Signal) (stop func()) {
	signal.Notify(resized, syscall.SIGWINCH)
	return func() { signal.Stop(resized) }
}

func watchContinue(continued chan<- os.Signal) { signal.Notify(continued, syscall.SIGCONT) }

func leftRawMode() bool { return pty.SendsSignals(syscall.Stdin) }

// stopSelf does to this job what Ctrl+Z would have, and returns when it runs again.
func stopSelf() {
	continued := make(chan os.Signal, 1)
	watchContinue(continued)
	defer signal.Stop(continued)
	_ = syscall.Kill(0, syscall.SIGTSTP)
	select {
	case <-continued:
	case <-time.After(500 * time.Millisecond): // With no shell above to continue it, a job is not stopped at all.
	}
}
