package proc

import "os"

// Alive reports whether this user has a process with the pid.
func Alive(pid int) bool {
	process, err := os.FindProcess(pid)
	return err == nil && process.Release() == nil
}
