//go:build unix

package proc

import (
	"os/exec"
	"syscall"
)

// Group makes the end of cmd's context end its children too. Unlike a Tree, it suits a process that runs many programs.
func Group(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
