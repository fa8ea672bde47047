package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"belay/backend/api/local"
	"belay/backend/api/wire"
	"belay/backend/environ"
	"belay/backend/home"
)

// world is a throwaway home with its own daemon. Each bench gets a new one.
type world struct {
	belay, dir, cwd string
	home            home.Dir
	env             environ.Env
	cleanups        []func() error
}

func newWorld(belay string) (*world, error) {
	belay, err := filepath.Abs(belay)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "bench")
	if err != nil {
		return nil, err
	}
	w := &world{belay: belay, dir: dir, cwd: dir, home: home.Dir(filepath.Join(dir, "state"))}
	w.env = environ.Env{
		"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "TERM=xterm-256color", "LANG=C.UTF-8",
		environ.HomeVar + "=" + string(w.home), "BELAY_PORT=0",
	}
	w.atClose(func() error { return os.RemoveAll(dir) })
	w.atClose(func() error { return w.run(belay, "down", "--all") })
	return w, nil
}

// another is a second world, which closes with this one.
func (w *world) another() (*world, error) {
	other, err := newWorld(w.belay)
	if err == nil {
		w.atClose(other.close)
	}
	return other, err
}

// atClose adds a clean-up. The last one added runs first.
func (w *world) atClose(cleanup func() error) { w.cleanups = append(w.cleanups, cleanup) }

func (w *world) close() (err error) {
	for _, cleanup := range slices.Backward(w.cleanups) {
		err = errors.Join(err, cleanup())
	}
	w.cleanups = nil
	return err
}

func (w *world) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = w.cwd, w.env
	return cmd
}

func (w *world) run(program string, args ...string) error {
	cmd := w.command(program, args...)
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", cmd, err, output)
	}
	return nil
}

func (w *world) daemonPID() (int, error) {
	status, err := local.Client{Home: w.home}.Status(context.Background())
	return wire.Or(status.PID, 0), err
}

// awaitAll returns the agents once all are in a state.
func (w *world) awaitAll(state string) (agents []wire.Agent, err error) {
	err = await("all agents are "+state, func() bool {
		var unlisted error
		agents, unlisted = local.Client{Home: w.home}.Agents(context.Background())
		return unlisted == nil && !slices.ContainsFunc(agents, func(a wire.Agent) bool { return a.State != state })
	})
	return agents, err
}
