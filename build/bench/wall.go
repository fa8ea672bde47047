package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"belay/fixtures/modelmock"
)

// wallBench is the time from the mock's refusing Claude Code until it has the next client's first request, beside the
// time from that client's own start to its first request.
var wallBench = bench{"wall", func(w *world) (rows []row, err error) {
	for _, next := range []successor{
		{login: "codex", account: "codex", bare: []string{"codex", "--no-daemon"}},
		{login: "claude:work", account: "work", bare: []string{"claude"}},
	} {
		measured, err := pair{
			what: fmt.Sprintf("Wall to the first request of `%s`", next.login), peer: "its own start", allowance: 500 * time.Millisecond, rounds: 21,
		}.compare(func() (time.Duration, error) { return next.afterWall(w) }, func() (time.Duration, error) { return next.byItself(w) })
		if rows = append(rows, measured...); err != nil {
			return rows, err
		}
	}
	return rows, nil
}}

// successor is the login that takes over, its account in the mock, and the command that starts it without Belay.
type successor struct {
	login, account string
	bare           []string
}

const wallTask = "Add a checkout to the shop"

// afterWall has a new world for each trial, since a wall stands until its reset.
func (s successor) afterWall(parent *world) (took time.Duration, err error) {
	w, mock, err := parent.anotherWithClients()
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, w.close()) }()
	if err := w.addSecondLogin(mock); err != nil {
		return 0, err
	}
	mock.Script("claude", modelmock.State{Text: "The cart is read."}, modelmock.State{Mode: modelmock.Hang})
	terminal, err := openTerminal(w.command(w.belay, "claude", "--name", "bench", "--order", s.login, wallTask))
	if err != nil {
		return 0, err
	}
	w.atClose(terminal.close)
	if _, err := terminal.until("The cart is read."); err != nil {
		return 0, err
	} else if err := w.run(w.belay, "send", "bench", "Carry on"); err != nil {
		return 0, err
	} else if _, err := firstRequest(mock, "claude", "Carry on"); err != nil {
		return 0, err
	}
	time.Sleep(settle)
	wall := time.Now()
	mock.Set("claude", modelmock.State{Mode: modelmock.Wall})
	at, err := firstRequest(mock, s.account, wallTask)
	return at.Sub(wall), err
}

func (s successor) byItself(parent *world) (took time.Duration, err error) {
	w, mock, err := parent.anotherWithClients()
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, w.close()) }()
	program, err := w.env.LookPath(s.bare[0], w.cwd)
	if err != nil {
		return 0, err
	}
	terminal, err := openTerminal(w.command(program, append(s.bare[1:], wallTask)...))
	if err != nil {
		return 0, err
	}
	w.atClose(terminal.close)
	at, err := firstRequest(mock, s.bare[0], wallTask)
	return at.Sub(terminal.started), err
}

func (w *world) anotherWithClients() (*world, *modelmock.Mock, error) {
	other, err := w.another()
	if err != nil {
		return nil, nil, err
	}
	mock, err := other.useClients()
	return other, mock, err
}

// firstRequest waits for an account to be asked something that holds a text, and says when it was.
func firstRequest(mock *modelmock.Mock, account, text string) (at time.Time, err error) {
	err = await(account+" is asked "+text, func() bool {
		return slices.ContainsFunc(mock.Requests(account), func(r modelmock.Request) bool {
			at = r.At
			return r.Main && strings.Contains(r.Body, text)
		})
	})
	return at, err
}
