// Package proc starts Belay's own long-lived processes, and ends the process trees of others.
package proc

import (
	"os/exec"

	"belay/backend/environ"
)

const (
	// detachedEntry is in the environment of Belay's own detached processes, which are part of no tree.
	detachedVar   = "BELAY_DETACHED"
	detachedEntry = detachedVar + "=1"
	// treeVar holds a tree's mark, by which its orphans are recognised.
	treeVar = "BELAY_TREE"
)

// Detach makes cmd outlive its parent, the parent's terminal and the Tree that the parent is in. Set cmd.Env first.
func Detach(cmd *exec.Cmd) {
	cmd.Env = environ.Env(cmd.Environ()).Without(treeVar).With(detachedEntry)
	cmd.SysProcAttr = detached()
}
