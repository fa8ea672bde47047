package main

import (
	"errors"
	"fmt"
	"time"

	"belay/fixtures/modelmock"
)

const claudePrompt = "❯"

// startBench is the time from a command's start, in a repository, until the user's terminal shows Claude Code's prompt.
var startBench = bench{"start", pair{
	what: "`belay claude` to its prompt", peer: "bare `claude`", target: 1.05, rounds: 30, prepare: prepareStart,
}.measure}

func prepareStart(w *world) (belay, bare trial, err error) {
	mock, err := w.useClients()
	if err != nil {
		return nil, nil, err
	}
	round := 0
	timed := func(program string, args ...string) (time.Duration, error) {
		round++
		cmd := w.command(program, args...)
		cmd.Env = w.env.With(fmt.Sprint("TERM_SESSION_ID=", round)) // No two terminals have the same environment.
		terminal, err := openTerminal(cmd)
		if err != nil {
			return 0, err
		}
		took, err := terminal.until(claudePrompt)
		time.Sleep(settle)
		return took, errors.Join(err, terminal.close())
	}
	claude, err := w.env.LookPath("claude", w.cwd)
	return func() (time.Duration, error) {
			took, err := timed(w.belay, "claude", "--name", "bench")
			return took, errors.Join(err, w.forget("bench"))
		}, func() (time.Duration, error) {
			return timed(claude)
		}, errors.Join(err, w.addSecondLogin(mock))
}

// settle lets a client finish starting before it is ended. One that is cut short starts in a safe mode the next time.
const settle = 300 * time.Millisecond

// addSecondLogin makes claude:work, whose account in the mock is "work". Belay's start looks at the next login.
func (w *world) addSecondLogin(mock *modelmock.Mock) error {
	w.env = w.env.With("WORK_TOKEN=dummy-token-for-work")
	return w.run(w.belay, "login", "add", "claude", "work",
		"--env", "CLAUDE_CODE_OAUTH_TOKEN=$WORK_TOKEN", "--env", "ANTHROPIC_BASE_URL="+mock.URL("work"))
}

// forget ends an agent and frees its name.
func (w *world) forget(agent string) error {
	return errors.Join(w.run(w.belay, "end", agent), w.run(w.belay, "rm", agent))
}
