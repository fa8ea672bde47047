//go:build linux

package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"belay/backend/api/local"
	"belay/backend/api/wire"
	"belay/backend/client"
	"belay/backend/client/pi"
	"belay/backend/environ"
	"belay/backend/files"
	"belay/backend/git"
	"belay/backend/home"
	"belay/fixtures/scratch"
)

const diskSize = "96m"

// clockShim shows the injected clock to Pi, whose transcript's times Belay compares with its own.
//
//go:embed clock.cjs
var clockShim []byte

// The owners each keep one agent at a time. They and the cards each have two logins of their own.
var ownerNames = []string{"ash", "elm"}

const cardFamily = "card"

func loginsOf(family string) []string { return []string{"pi:" + family + "-a", "pi:" + family + "-b"} }

// world is a scratch home and repository, with the state folder on a small disk of its own.
type world struct {
	scratch.World
	folder, disk string
	api          local.Client
	model        *model
	offset       atomic.Int64
}

func makeWorld(ctx context.Context, o options) (w *world, err error) {
	w = &world{folder: o.root, disk: filepath.Join(o.root, "disk")}
	w.api.Home = home.Dir(filepath.Join(w.disk, "belay"))
	if output, err := exec.CommandContext(ctx, "mount", "--mkdir", "-t", "tmpfs", "-o", "size="+diskSize, "soak", w.disk).CombinedOutput(); err != nil {
		return nil, fmt.Errorf("mount a tmpfs: %w: %s", err, output)
	}
	if w.model, err = startModel(); err != nil {
		return nil, err
	}
	if w.World, err = scratch.Create(o.root, o.path, w.model.mock); err != nil {
		return nil, err
	}
	shim := filepath.Join(w.folder, "clock.cjs")
	if err := errors.Join(files.Replace(shim, clockShim), w.moveClock(0), w.addVariables(
		environ.HomeVar+"="+string(w.api.Home), "BELAY_PORT=0", "BELAY_USAGE_PROBE=false",
		"NODE_OPTIONS=--require="+shim,
		"GORACE=log_path="+w.raceReports()+" atexit_sleep_ms=0",
	)); err != nil {
		return nil, err
	}
	for _, family := range append([]string{cardFamily}, ownerNames...) {
		for _, login := range loginsOf(family) {
			if err := w.addLogin(ctx, login); err != nil {
				return nil, err
			}
		}
	}
	for _, name := range []string{bystander, flood} {
		err = errors.Join(err, w.belay(ctx, nil, "run", "--detach", "--name", name, "--worktree", "--", "sleep", "infinity"))
	}
	return w, err
}

func (w *world) raceReports() string { return filepath.Join(w.folder, "race") }

// addVariables gives them to the login shell too, from which restored agents take theirs.
func (w *world) addVariables(entries ...string) error {
	w.Env = w.Env.With(entries...)
	path := filepath.Join(w.Home, ".profile")
	profile, err := os.ReadFile(path)
	for _, entry := range entries {
		profile = fmt.Appendf(profile, "export '%s'\n", entry)
	}
	return errors.Join(err, files.Replace(path, profile))
}

func (w *world) addLogin(ctx context.Context, login string) error {
	name := strings.TrimPrefix(login, "pi:")
	dir := filepath.Join(w.Home, name)
	if _, err := (pi.Client{}).UseMock(client.Login{Env: w.Env.With("PI_CODING_AGENT_DIR=" + dir), Dir: w.Repo}, w.model.url+"/"+login); err != nil {
		return err
	}
	return w.belay(ctx, nil, "login", "add", "pi", name, "--home", dir)
}

func (w *world) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, filepath.Join(w.folder, "bin", "belay"), args...)
	cmd.Dir, cmd.Env = w.Repo, w.Env
	return cmd
}

// belay runs a command, with --json if it is given a place for the result.
func (w *world) belay(ctx context.Context, result any, args ...string) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if result != nil {
		args = append(args, "--json")
	}
	cmd := w.command(ctx, args...)
	var complaint bytes.Buffer
	cmd.Stderr = &complaint
	output, err := cmd.Output()
	if err != nil {
		return fmt.Errorf("belay %s: %w: %s%s", strings.Join(args, " "), err, &complaint, output)
	} else if result == nil {
		return nil
	}
	return json.Unmarshal(output, result)
}

// insist repeats a command that a fault may have cut short.
func (w *world) insist(ctx context.Context, args ...string) error {
	return until(ctx, "a command succeeds", func() error { return w.belay(ctx, nil, args...) })
}

func (w *world) git(ctx context.Context, dir string, args ...string) (string, error) {
	return git.Folder{Dir: dir, Env: w.Env}.Run(ctx, args...)
}

func (w *world) worktree(agent string) string {
	return filepath.Join(w.Repo, ".belay", "worktrees", agent)
}

// keepEvidence copies what would go with the namespaces.
func (w *world) keepEvidence() error {
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	const script = `rm -f "$1/` + fillerName + `"; cp -a "$BELAY_HOME" state
		{ ps -ef; for what in ls attention inbox "card ls" landings; do belay $what; done
		for agent in shop/.belay/worktrees/*; do belay screen "${agent##*/}"; done; } > end.txt 2>&1`
	cmd := exec.CommandContext(ctx, "sh", "-c", script+"; true", "sh", w.disk)
	cmd.Dir, cmd.Env = w.folder, w.Env
	return cmd.Run()
}

// moveClock jumps the clock of every process.
func (w *world) moveClock(by time.Duration) error {
	offset := time.Duration(w.offset.Add(int64(by)))
	return files.Replace(filepath.Join(w.folder, clockFile), fmt.Appendf(nil, "%dms", offset.Milliseconds()))
}

func (w *world) now() time.Time { return time.Now().Add(time.Duration(w.offset.Load())) }

// listed looks for an attention item of a kind, with some words in its title.
func (w *world) listed(ctx context.Context, kind, words string) error {
	items, err := w.api.Attention(ctx)
	if err == nil && !slices.ContainsFunc(items, func(item wire.Attention) bool { return item.Kind == kind && strings.Contains(item.Title, words) }) {
		return errors.New("it has no such item")
	}
	return err
}
