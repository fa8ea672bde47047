package client

import (
	"context"
	"os/exec"
	"path/filepath"
	"time"

	"belay/backend/proc"
)

// Abs is where a path leads for a process in the login's folder.
func (l Login) Abs(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(l.Dir, path)
}

// Command runs the login's program with args, and gives up on its output soon after ctx ends.
func (l Login) Command(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, l.Program, args...)
	// A nil Env would hand the client the environment of this process.
	command.Dir, command.Env, command.WaitDelay = l.Dir, append([]string{}, l.Env...), time.Second
	proc.Direct(command)
	return command
}
