//go:build unix

package proc

import (
	"errors"
	"os/exec"
	"syscall"
)

// Start runs the tree's program, and reaps every child of this process from then on. The channel gets the program's
// exit status, or 128 plus the signal.
func (t *Tree) Start(cmd *exec.Cmd) (<-chan int, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	err := t.Root(cmd.Process.Pid)
	exited := make(chan int, 1)
	go func() {
		for root := cmd.Process.Pid; ; {
			var status syscall.WaitStatus
			switch pid, err := syscall.Wait4(-1, &status, 0, nil); {
			case errors.Is(err, syscall.ECHILD):
				return
			case pid != root:
			case status.Signaled():
				exited <- 128 + int(status.Signal())
				root = 0
			default:
				exited <- status.ExitStatus()
				root = 0
			}
		}
	}()
	return exited, err
}
