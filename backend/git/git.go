// Package git runs the git program.
package git

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"belay/backend/environ"
)

// Folder is a place to run git, as a process with this environment would.
type Folder struct {
	Dir string
	Env environ.Env

	index string
}

// Run returns what git printed, less its last line end. It never prompts and takes no optional lock.
func (f Folder) Run(ctx context.Context, args ...string) (string, error) {
	program, err := f.Env.LookPath("git", f.Dir)
	if err != nil {
		return "", fmt.Errorf("%w; install git", err)
	}
	cmd := exec.CommandContext(ctx, program, append([]string{"-c", "core.quotePath=false", "-c", "color.ui=false"}, args...)...)
	cmd.Dir, cmd.WaitDelay = f.Dir, time.Second
	cmd.Env = f.Env.Without("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE").With("GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0")
	if f.index != "" {
		cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+f.index)
	}
	var complaint bytes.Buffer
	cmd.Stderr = &complaint
	output, err := cmd.Output()
	text := strings.TrimSuffix(string(output), "\n")
	if err != nil {
		return text, fmt.Errorf("git %s: %s (%w)", args[0], strings.TrimSpace(complaint.String()), err)
	}
	return text, nil
}

// Branch is the branch that is checked out, or "" when there is none or no repository.
func (f Folder) Branch(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	branch, _ := f.Run(ctx, "branch", "--show-current")
	return branch
}
