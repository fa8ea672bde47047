//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/creack/pty"

	"belay/backend/api/wire"
)

const (
	fillerName = "filler"
	// These agents do nothing, so that only the file watcher can tell of a change in their worktrees.
	bystander, flood = "bystander", "flood"
)

// saboteur injects one fault after another, and waits for each to reach the attention list where it should.
type saboteur struct {
	*run
	random *rand.Rand
	// unseen counts the files that were written during an overflow.
	unseen int
}

type sabotage struct {
	name   string
	inject func(context.Context) error
	// fatal faults end the daemon. The second half of a long run has none, so that a leak has time to show.
	fatal bool
}

func (s *saboteur) work(ctx context.Context) error {
	deck := []sabotage{
		{"daemon killed", s.killDaemon, true},
		{"daemon killed", s.killDaemon, true},
		{"daemon killed on a full disk", func(ctx context.Context) error { return s.fillDisk(ctx, true) }, true},
		{"disk filled", func(ctx context.Context) error { return s.fillDisk(ctx, false) }, false},
		{"holder killed", func(ctx context.Context) error { return s.killAgent(ctx, true) }, false},
		{"client killed", func(ctx context.Context) error { return s.killAgent(ctx, false) }, false},
		{"card's holder or client killed", s.killCardLeg, false},
		{"clock put forward", func(context.Context) error { return s.jumpClock(1) }, false},
		{"clock set back", func(context.Context) error { return s.jumpClock(-1) }, false},
		{"watcher overflowed", s.overflowWatcher, false},
		{"connections to Belay dropped", s.dropConnections, false},
		{"connections to the model dropped", s.dropModel, false},
	}
	defer s.winding.Store(true)
	for round := 0; round == 0 || time.Since(s.began) < s.length; round++ {
		for _, each := range shuffled(s.random, deck) {
			if elapsed := time.Since(s.began); round > 0 && (elapsed > s.length || each.fatal && elapsed > s.length/2) {
				continue
			}
			s.rest(ctx, s.random, 12*time.Second)
			s.tally(faultsInjected, each.name)
			if err := each.inject(ctx); err != nil {
				return fmt.Errorf("%s: %w", each.name, err)
			}
		}
	}
	return nil
}

func (s *saboteur) daemon(ctx context.Context) (status wire.Status, err error) {
	err = until(ctx, "the daemon answers", func() (err error) { status, err = s.api.Status(ctx); return err })
	return status, err
}

func (s *saboteur) killDaemon(ctx context.Context) error {
	status, err := s.daemon(ctx)
	if err != nil {
		return err
	} else if err := syscall.Kill(*status.PID, syscall.SIGKILL); err != nil {
		return err
	}
	sleep(ctx, time.Duration(s.random.IntN(1000))*time.Millisecond) // An owner's command may start the next one first.
	return s.insist(ctx, "up")
}

// awaitEvent waits for an event that comes after an id.
func (s *saboteur) awaitEvent(ctx context.Context, what string, after int64, wanted func(wire.Event) bool) error {
	return until(ctx, what, func() error {
		if !slices.ContainsFunc(s.stream.after(after), wanted) {
			return errors.New("no event tells of it")
		}
		return nil
	})
}

// aim picks an agent, and keeps its owner from retiring it until release is called.
func (s *saboteur) aim(ctx context.Context) (a wire.Agent, release func(), err error) {
	o := s.owners[s.random.IntN(len(s.owners))]
	err = until(ctx, "an agent has a client", func() (err error) {
		o.target.Lock()
		if a, err = s.api.Agent(ctx, o.agent); err == nil && a.PID != nil && a.HolderPID != nil {
			return nil
		}
		o.target.Unlock()
		return errors.Join(err, isNot(a))
	})
	return a, o.target.Unlock, err
}

func (s *saboteur) killAgent(ctx context.Context, holder bool) error {
	before := s.stream.latest()
	a, release, err := s.aim(ctx)
	if err != nil {
		return err
	}
	pid := *a.PID
	if holder {
		pid = *a.HolderPID
	}
	if syscall.Kill(pid, syscall.SIGKILL) != nil { // A hand-off has just ended it.
		release()
		return s.killAgent(ctx, holder)
	}
	defer release()
	return s.awaitEvent(ctx, "the attention list tells of "+a.Name, before, func(e wire.Event) bool {
		// In a hand-off, Belay gets over a client's death by itself.
		handedOff := !holder && (e.Type == "handoff.starting" || e.Type == "handoff.failed")
		return wire.Or(e.Agent, "") == a.Name && (handedOff || raises(e, "lost", "error"))
	})
}

// killCardLeg needs no attention, unless the card then runs out of logins.
func (s *saboteur) killCardLeg(ctx context.Context) error {
	holder := s.random.IntN(2) == 0
	return until(ctx, "a card has a leg", func() error {
		for _, p := range processes() {
			if p.command != "pi" || !strings.HasPrefix(filepath.Base(p.dir), "card-") {
				continue
			} else if holder {
				return syscall.Kill(p.parent, syscall.SIGKILL)
			}
			return syscall.Kill(p.pid, syscall.SIGKILL)
		}
		return errors.New("none is running")
	})
}

// fillDisk takes every free block, and again whatever comes free once the owner has been told.
func (s *saboteur) fillDisk(ctx context.Context, killDaemon bool) error {
	filler, err := os.Create(filepath.Join(s.disk, fillerName))
	if err != nil {
		return err
	}
	fill := func() {
		for block := make([]byte, 1<<20); ; {
			if _, err := filler.Write(block); err != nil {
				return
			}
		}
	}
	fill()
	if killDaemon {
		err = s.killDaemon(ctx)
	}
	if err == nil {
		err = until(ctx, "the attention list tells of the disk", func() error {
			fill() // A landing that ends gives back its checkout, and that disk is no longer full.
			return s.listed(ctx, "disk", "is full")
		})
	}
	for range 10 + s.random.IntN(20) {
		fill()
		sleep(ctx, 100*time.Millisecond)
	}
	if err := errors.Join(err, filler.Close(), os.Remove(filler.Name())); err != nil {
		return err
	}
	return until(ctx, "the attention list tells of room", func() error { return s.listed(ctx, "disk", "was full") })
}

// jumpClock moves it by anything from a second to nine hours.
func (s *saboteur) jumpClock(direction int64) error {
	jump := time.Second << s.random.IntN(16)
	if s.length == 0 { // The only jump is to outlast the run's patience.
		jump = time.Hour
	}
	return s.moveClock(time.Duration(direction) * jump)
}

// overflowWatcher fills the stopped daemon's queue of changes, so that the kernel drops the one that matters.
func (s *saboteur) overflowWatcher(ctx context.Context) error {
	status, err := s.daemon(ctx)
	if err != nil {
		return err
	}
	var queue int
	var flooded syscall.Stat_t
	limit, _ := os.ReadFile("/proc/sys/fs/inotify/max_queued_events")
	if _, err := fmt.Sscan(string(limit), &queue); err != nil {
		return fmt.Errorf("read the length of inotify's queue: %w", err)
	} else if err := syscall.Stat(s.worktree(flood), &flooded); err != nil {
		return err
	}
	if err := until(ctx, "the daemon watches the worktree", func() error {
		if !watches(*status.PID, flooded.Ino) {
			return errors.New("it has no watch")
		}
		return nil
	}); err != nil {
		return err
	}
	err = syscall.Kill(*status.PID, syscall.SIGSTOP)
	for i := 0; err == nil && i < 2*queue; i++ { // Repeats of one change would be merged.
		err = os.Chmod(filepath.Join(s.worktree(flood), []string{"cart.js", "README.md"}[i%2]), 0o600)
	}
	file := s.ledger.newName("unseen") + ".txt"
	s.unseen++
	err = errors.Join(err, os.WriteFile(filepath.Join(s.worktree(bystander), file), []byte(contentOf(file)), 0o600))
	if err := errors.Join(err, syscall.Kill(*status.PID, syscall.SIGCONT)); err != nil {
		return err
	}
	return until(ctx, "the dropped change is counted", func() error {
		a, err := s.api.Agent(ctx, bystander)
		if err == nil && (a.Changes == nil || a.Changes.Files != s.unseen) {
			return fmt.Errorf("its changes are %+v, and not %d files", a.Changes, s.unseen)
		}
		return err
	})
}

// dropConnections breaks the event stream, requests that are half sent or unanswered, and an attached terminal.
func (s *saboteur) dropConnections(ctx context.Context) error {
	s.stream.drop()
	status, err := s.daemon(ctx)
	token, failure := s.api.Token()
	if err := errors.Join(err, failure); err != nil {
		return err
	}
	host := strings.TrimPrefix(*status.URL, "http://")
	head := " HTTP/1.1\r\nHost: " + host + "\r\nAuthorization: Bearer " + token + "\r\n"
	for _, request := range slices.Repeat([]string{
		"GET /api/v1/agents" + head,
		"GET /api/v1/events/stream" + head + "\r\n",
		"POST /api/v1/messages" + head + "Content-Type: application/json\r\nContent-Length: 100\r\n\r\n{\"to\":",
	}, 5) {
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", host)
		if err != nil {
			return err
		}
		_, err = conn.Write([]byte(request))
		sleep(ctx, 10*time.Millisecond)
		if err := errors.Join(err, conn.(*net.TCPConn).SetLinger(0), conn.Close()); err != nil {
			return err
		}
	}
	a, release, err := s.aim(ctx)
	if err != nil {
		return err
	}
	defer release()
	viewer := s.command(ctx, "attach", a.Name)
	terminal, err := pty.StartWithSize(viewer, &pty.Winsize{Cols: 120, Rows: 40})
	if err != nil {
		return err
	}
	_, _ = terminal.Read(make([]byte, 1)) // The screen, or a refusal if the agent has just gone.
	_, _ = viewer.Process.Kill(), viewer.Wait()
	return terminal.Close()
}

// dropModel cuts off more requests than Pi tries in a row, at times. The turns that fail so are checked at the end.
func (s *saboteur) dropModel(ctx context.Context) error {
	s.model.drop(1 + s.random.IntN(5))
	return until(ctx, "the model is asked", func() error {
		if left := s.model.drop(0); left > 0 {
			return fmt.Errorf("%d requests have yet to come", left)
		}
		return nil
	})
}
