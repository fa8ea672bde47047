// Package proc starts Belay's own long-lived processes.
package proc

import "os/exec"

// Detach makes cmd outlive its parent and the parent's terminal.
func Detach(cmd *exec.Cmd) { cmd.SysProcAttr = detached() }
