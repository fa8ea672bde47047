// Package git runs the git program.
package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"belay/backend/environ"
)

// Folder is a place to run git, as a process with this environment would.
type Folder struct {
	Dir string
	Env environ.Env
	// Bare says that Dir is git's own folder, so that no checkout is looked at.
	Bare bool

	index string
}

// With overrides git's settings, each written KEY=VALUE.
func (f Folder) With(settings ...string) Folder {
	n, _ := strconv.Atoi(f.Env.Get("GIT_CONFIG_COUNT"))
	for _, setting := range settings {
		key, value, _ := strings.Cut(setting, "=")
		f.Env = f.Env.With(fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", n, key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", n, value), fmt.Sprint("GIT_CONFIG_COUNT=", n+1))
		n++
	}
	return f
}

// AsBelay makes commits in Belay's name, which needs no identity of the user's.
func (f Folder) AsBelay() Folder {
	f.Env = f.Env.With("GIT_AUTHOR_NAME=Belay", "GIT_AUTHOR_EMAIL=belay@localhost", "GIT_COMMITTER_NAME=Belay", "GIT_COMMITTER_EMAIL=belay@localhost")
	return f
}

// Run returns what git printed, less its last line end. It never prompts and takes no optional lock.
func (f Folder) Run(ctx context.Context, args ...string) (string, error) {
	var output strings.Builder
	err := f.run(ctx, nil, &output, args)
	return strings.TrimSuffix(output.String(), "\n"), err
}

// Stream is Run with input, for output that is too large to hold. An error of read comes before one of git.
func (f Folder) Stream(ctx context.Context, input io.Reader, read func(io.Reader) error, args ...string) error {
	output, sink := io.Pipe()
	ended := make(chan error, 1)
	go func() {
		defer sink.Close()
		ended <- f.run(ctx, input, sink, args)
	}()
	err := read(output)
	_ = output.Close() // It cannot fail, and it ends a git that has more to say.
	return cmp.Or(err, <-ended)
}

func (f Folder) run(ctx context.Context, input io.Reader, output io.Writer, args []string) error {
	program, err := f.Env.LookPath("git", f.Dir)
	if err != nil {
		return fmt.Errorf("%w; install git", err)
	}
	cmd := exec.CommandContext(ctx, program, append([]string{"-c", "core.quotePath=false", "-c", "color.ui=false"}, args...)...)
	cmd.Dir, cmd.WaitDelay = f.Dir, time.Second
	cmd.Env = f.Env.Without("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE").With("GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0")
	if f.index != "" {
		cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+f.index)
	}
	if f.Bare {
		cmd.Env = append(cmd.Env, "GIT_DIR=.")
	}
	var complaint bytes.Buffer
	cmd.Stdin, cmd.Stdout, cmd.Stderr = input, output, &complaint
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("git %s: %s (%w)", args[0], strings.TrimSpace(complaint.String()), err)
	}
	return nil
}

// Branch is the branch that is checked out, or "" when there is none or no repository.
func (f Folder) Branch(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	branch, _ := f.Run(ctx, "branch", "--show-current")
	return branch
}

// Fields splits what a command that was given -z printed.
func Fields(output string) []string {
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 })
}

// SaidNo tells git's answer "no" from its failure.
func SaidNo(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}
