//go:build unix

package proc

import "syscall"

// Alive reports whether this user has a process with the pid.
func Alive(pid int) bool { return pid > 0 && syscall.Kill(pid, 0) == nil }
