package main

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// hookBench is the whole life of one `belay hook` or `belay statusline`, beside the least that one written for Node could cost.
var hookBench = bench{"hook", measureReports}

const hookInput = `{"session_id":"bench","hook_event_name":"PostToolUse","tool_name":"Bash","tool_use_id":"1",` +
	`"tool_input":{"command":"go test ./..."},"tool_response":{"stdout":"ok"}}`

func measureReports(w *world) (rows []row, err error) {
	statusInput, err := os.ReadFile("fixtures/samples/claude/statusline.json")
	if err != nil {
		return nil, err
	}
	env, err := insideAgent(w)
	if err != nil {
		return nil, err
	}
	for _, report := range []struct{ command, input string }{{"hook", hookInput}, {"statusline", string(statusInput)}} {
		timed := func(cmd *exec.Cmd) (time.Duration, error) {
			cmd.Env, cmd.Stdin = env, strings.NewReader(report.input)
			// The daemon's work on the last report is not charged to the next program.
			time.Sleep(10 * time.Millisecond)
			start := time.Now()
			err := cmd.Run()
			return time.Since(start), err
		}
		belay := func() (time.Duration, error) {
			before := lastWrite(w.home.File("agents"))
			took, err := timed(w.command(w.belay, report.command))
			// It exits 0 whatever happens.
			if err == nil && !lastWrite(w.home.File("agents")).After(before) {
				err = errors.New("the report did not reach the holder's journal")
			}
			return took, err
		}
		node := func() (time.Duration, error) { return timed(w.command("node", "-e", "")) }
		compared, err := pair{what: "`belay " + report.command + "`", peer: "`node -e \"\"`", target: 0.25, rounds: 100}.compare(belay, node)
		if rows = append(rows, compared...); err != nil {
			return rows, err
		}
	}
	return rows, nil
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
