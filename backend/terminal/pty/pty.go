// Package pty is the pseudo-terminal of a holder: a Device on which one Program runs after another.
package pty

import "belay/backend/environ"

// ReadSize is the most output that is passed on at once.
const ReadSize = 32 << 10

// Command is a program to run.
type Command struct {
	Path string
	Args []string // with the program's name first
	Env  environ.Env
	Dir  string
	// Started is called before the program can have been reaped. An error fails the start.
	Started func(pid int) error
	// Stopped is called when job control suspends the program. It stays so until Resume.
	Stopped func()
}

// Program is a running command.
type Program struct {
	PID int
	// Exited is closed when the program's first process has gone.
	Exited <-chan struct{}
	// Code is the exit status, or 128 plus the signal, once Exited is closed.
	Code int
}
