package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"belay/backend/api/local"
	"belay/backend/api/wire"
)

const (
	crowdSize      = 100
	listingTarget  = 3
	daemonMostMiB  = 80
	linesPerSecond = 20
)

// crowdBench is a daemon with 100 agents: first programs, and then stand-ins for a client whose screens it reads.
var crowdBench = bench{"crowd", func(w *world) ([]row, error) {
	other, err := w.another()
	if err != nil {
		return nil, err
	}
	programs, err := measurePrograms(other)
	if err = errors.Join(err, other.close()); err != nil {
		return programs, err
	}
	clients, err := measureClients(w)
	return append(programs, clients...), err
}}

// crowd's agents are silent until the bench prints on their terminals, or has them flood.
type crowd struct {
	*world
	api       local.Client
	agents    []wire.Agent
	terminals []*os.File
}

var printedLine = strings.Repeat("output ", 14) + "\n"

// On a signal the shell starts `yes`, and on the next it ends it.
const flooder = `trap 'if [ "$yes" ]; then kill $yes; yes=; else yes "$0" & yes=$!; fi' USR1; sleep 86400 & echo ready; while :; do wait; done`

func measurePrograms(w *world) ([]row, error) {
	c, err := gather(w, "working", "run", "--detach", "--", "sh", "-c", flooder, strings.TrimSpace(printedLine))
	if err != nil {
		return nil, err
	}
	rows, err := pair{what: "`belay ls` with 100 agents", peer: "`node -e \"\"`", target: 0.5, rounds: 100}.compare(c.ls, c.node)
	if err != nil {
		return rows, err
	}
	paced, errPaced := c.listWhile(fmt.Sprintf("print %d lines a second", linesPerSecond), c.print(func(int) string { return printedLine }))
	flooded, errFlooded := c.listWhile("run `yes`", c.flood)
	return append(append(rows, paced...), flooded...), errors.Join(errPaced, errFlooded)
}

func measureClients(w *world) ([]row, error) {
	capture, err := filepath.Abs("fixtures/screens/claude/empty-after-turn.ansi")
	standIn := filepath.Join(w.dir, "claude")
	script := fmt.Sprintf("#!/bin/sh\nstty raw -echo\ncat '%s'\nexec sleep 86400\n", capture)
	if err := errors.Join(err, os.WriteFile(standIn, []byte(script), 0o700)); err != nil { //nolint:gosec // It is a program.
		return nil, err
	}
	w.env = w.env.With("BELAY_CLAUDE_BIN="+standIn, "BELAY_HANDOFF_AUTO=false", "BELAY_USAGE_PROBE=false")
	c, err := gather(w, "idle", "claude", "--detach", "--size", "120x40")
	if err != nil {
		return nil, err
	}
	redraw := func(n int) string { return fmt.Sprintf("\x1b7\x1b[%d;1H\x1b[K%d %s\x1b8", 1+n%4, n, printedLine[:90]) }
	rows, err := c.listWhile(fmt.Sprintf("redraw a client's screen %d times a second", linesPerSecond), c.print(redraw))
	if err != nil {
		return rows, err
	}
	pid, err := w.daemonPID()
	memory, unread := pssMiB(pid)
	return append(rows, limited("The daemon's PSS with 100 agents", mebibytes(memory), mebibytes(daemonMostMiB))), errors.Join(err, unread)
}

// gather starts the agents, each with the same command, and waits until all are in a state.
func gather(w *world, state string, args ...string) (c *crowd, err error) {
	c = &crowd{world: w, api: local.Client{Home: w.home}}
	for range crowdSize {
		if err := w.run(w.belay, args...); err != nil {
			return nil, err
		}
	}
	if c.agents, err = w.awaitAll(state); err != nil {
		return nil, err
	}
	for _, a := range c.agents {
		terminal, err := os.OpenFile(fmt.Sprintf("/proc/%d/fd/1", *a.PID), os.O_WRONLY|syscall.O_NOCTTY, 0)
		if err != nil {
			return nil, err
		}
		w.atClose(terminal.Close)
		c.terminals = append(c.terminals, terminal)
	}
	return c, nil
}

func (c *crowd) ls() (time.Duration, error) {
	start := time.Now()
	output, err := c.command(c.belay, "ls").Output()
	took := time.Since(start)
	if lines := strings.Count(string(output), "\n"); err == nil && lines != crowdSize+1 {
		err = fmt.Errorf("`belay ls` printed %d lines", lines)
	}
	return took, err
}

func (c *crowd) node() (time.Duration, error) {
	start := time.Now()
	err := c.command("node", "-e", "").Run()
	return time.Since(start), err
}

func (c *crowd) get() (time.Duration, error) {
	start := time.Now()
	agents, err := c.api.Agents(context.Background())
	if err == nil && len(agents) != crowdSize {
		err = fmt.Errorf("%d agents were listed", len(agents))
	}
	return time.Since(start), err
}

// noise makes every terminal print, until it is stopped.
type noise func() (stop func() error)

// listWhile has spells of noise and of quiet take turns.
func (c *crowd) listWhile(doing string, start noise) ([]row, error) {
	const spells, listings = 3, 20
	var noisy, quiet samples
	list := func(into *samples) error {
		time.Sleep(500 * time.Millisecond)
		for range listings {
			took, err := c.get()
			if *into = append(*into, took); err != nil {
				return err
			}
			time.Sleep(13 * time.Millisecond) // Out of step with the printing.
		}
		return nil
	}
	for range spells {
		if err := list(&quiet); err != nil {
			return nil, err
		}
		before, err := c.lastScreen()
		stop := start()
		err = errors.Join(err, list(&noisy), stop())
		if after, unread := c.lastScreen(); err != nil || unread != nil || after == before && !strings.Contains(after, "output") {
			return nil, errors.Join(err, unread, fmt.Errorf("the terminals did not %s", doing))
		}
	}
	return []row{ratio("`GET /agents` while 100 terminals "+doing, noisy.median(), "when idle", quiet.median(), listingTarget)}, nil
}

func (c *crowd) lastScreen() (string, error) {
	screen, err := c.api.Screen(context.Background(), c.agents[crowdSize-1].Name)
	return screen.Text, err
}

// print writes to the terminals in turn, evenly spread, as their programs would.
func (c *crowd) print(text func(n int) string) noise {
	return func() func() error {
		stop, failure := make(chan struct{}), make(chan error, 1)
		go func() {
			var err error
			defer func() { failure <- err }()
			const apart = time.Second / linesPerSecond / crowdSize
			for n, start := 0, time.Now(); err == nil; n++ {
				select {
				case <-stop:
					return
				case <-time.After(time.Until(start.Add(time.Duration(n) * apart))):
					_, err = c.terminals[n%crowdSize].WriteString(text(n / crowdSize))
				}
			}
		}()
		return func() error {
			close(stop)
			return <-failure
		}
	}
}

func (c *crowd) flood() (stop func() error) {
	toggle := []string{"-c", `kill -USR1 "$@"`, "sh"}
	for _, a := range c.agents {
		toggle = append(toggle, strconv.Itoa(*a.PID))
	}
	err := c.run("sh", toggle...)
	return func() error { return errors.Join(err, c.run("sh", toggle...)) }
}
