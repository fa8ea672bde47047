package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"belay/fixtures/modelmock"
	"belay/fixtures/scratch"
)

// sendBench is the time from the start of a command until the real client's request reaches the model mock.
func sendBench(client, ready string) bench {
	return bench{"send-" + client, pair{
		what: "`belay send` to the client's request", peer: "tmux paste and Enter", allowance: 100 * time.Millisecond, rounds: 30,
		prepare: func(w *world) (belay, baseline trial, err error) { return prepareSend(w, client, ready) },
	}.measure}
}

// Both clients take an Enter that follows a bracketed paste at once, so the baseline has no pause.
func prepareSend(w *world, client, ready string) (belay, baseline trial, err error) {
	mock, err := w.useClients()
	if err != nil {
		return nil, nil, err
	}
	socket := filepath.Join(w.dir, "tmux")
	tmux := func(args ...string) []string { return append([]string{"-S", socket, "-f", os.DevNull}, args...) }
	bare := []string{"new-session", "-d", "-x", "120", "-y", "40", client}
	if client == "codex" {
		bare = append(bare, "--no-daemon")
	}
	if err := w.run("tmux", tmux(bare...)...); err != nil {
		return nil, nil, err
	}
	w.atClose(func() error { return w.run("tmux", tmux("kill-server")...) })
	if err := w.run(w.belay, client, "--detach", "--name", "bench"); err != nil {
		return nil, nil, err
	}
	err = await("both clients are ready", func() bool {
		theirs, _ := w.command("tmux", tmux("capture-pane", "-p")...).Output()
		ours, _ := w.command(w.belay, "ls").Output()
		return strings.Contains(string(theirs), ready) && strings.Contains(string(ours), "idle")
	})
	sent := 0
	timed := func(send func(text string) error) trial {
		return func() (took time.Duration, err error) {
			time.Sleep(time.Second) // The last turn ends, on either side.
			sent++
			text, start := fmt.Sprintf("Bench message %d.", sent), time.Now()
			if err := send(text); err != nil {
				return 0, err
			}
			err = await(text+" arrives", func() bool {
				return slices.ContainsFunc(mock.Requests(client), func(r modelmock.Request) bool {
					took = r.At.Sub(start)
					return r.Main && strings.Contains(r.UserText, text)
				})
			})
			return took, err
		}
	}
	belay = timed(func(text string) error { return w.run(w.belay, "send", "bench", text) })
	baseline = timed(func(text string) error {
		return w.run("tmux", tmux("set-buffer", text, ";", "paste-buffer", "-p", ";", "send-keys", "Enter")...)
	})
	return belay, baseline, err
}

// useClients moves the world into a repository where the pinned clients talk to the model mock.
func (w *world) useClients() (*modelmock.Mock, error) {
	mock, err := modelmock.Start()
	if err != nil {
		return nil, err
	}
	w.atClose(mock.Close)
	path, err := scratch.PinnedPath(w.dir)
	if err != nil {
		return nil, err
	}
	made, err := scratch.Create(w.dir, path, mock)
	w.env, w.cwd = w.env.With(made.Env...).With("BELAY_USAGE_PROBE=false"), made.Repo
	return mock, err
}
