//go:build unix

package proc

import "syscall"

// Become runs a program in this process's place, and returns only if it could not.
func Become(program string, args, env []string) (code int, err error) {
	return 1, syscall.Exec(program, append([]string{program}, args...), env)
}
