package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// hookBench is the whole life of one `belay hook`, beside the least that a hook written for Node could cost.
var hookBench = bench{"hook", pair{what: "`belay hook`", peer: "`node -e \"\"`", target: 0.25, rounds: 200, prepare: prepareHook}.measure}

const hookInput = `{"session_id":"bench","hook_event_name":"PostToolUse","tool_name":"Bash","tool_use_id":"%d",` +
	`"tool_input":{"command":"go test ./..."},"tool_response":{"stdout":"ok"}}`

func prepareHook(w *world) (belay, baseline trial, err error) {
	env, err := insideAgent(w)
	if err != nil {
		return nil, nil, err
	}
	round := 0
	timed := func(cmd *exec.Cmd) (time.Duration, error) {
		cmd.Env, cmd.Stdin = env, strings.NewReader(fmt.Sprintf(hookInput, round))
		// The daemon's work on the last report is not charged to the next program.
		time.Sleep(10 * time.Millisecond)
		start := time.Now()
		err := cmd.Run()
		return time.Since(start), err
	}
	belay = func() (time.Duration, error) {
		round++
		before := lastWrite(w.home.File("agents"))
		took, err := timed(w.command(w.belay, "hook"))
		// A hook exits 0 whatever happens.
		if err == nil && !lastWrite(w.home.File("agents")).After(before) {
			err = errors.New("the report did not reach the holder's journal")
		}
		return took, err
	}
	return belay, func() (time.Duration, error) { return timed(w.command("node", "-e", "")) }, nil
}

// insideAgent starts an agent, and returns the environment that its hooks would have.
func insideAgent(w *world) ([]string, error) {
	if err := w.run(w.belay, "run", "--detach", "--", "sh", "-c", "env >part; mv part env; exec cat"); err != nil {
		return nil, err
	}
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(10 * time.Millisecond) {
		env, err := os.ReadFile(filepath.Join(w.dir, "env"))
		if err == nil || time.Now().After(deadline) {
			return strings.Split(strings.TrimSpace(string(env)), "\n"), err
		}
	}
}

func lastWrite(dir string) (latest time.Time) {
	_ = filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && info.ModTime().After(latest) {
			latest = info.ModTime()
		}
		return nil
	})
	return latest
}
