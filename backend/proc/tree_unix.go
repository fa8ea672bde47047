//go:build unix

package proc

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"syscall"
	"time"
)

type ownership bool

// process is a row of the process table.
type process struct {
	pid, parent, session int
	started              int64
	zombie               bool
}

func (t *Tree) own() error {
	t.owner, t.Boot = true, bootID()
	if me, _ := lookUp(os.Getpid()); me.session == me.pid {
		t.Session = sessionName(me)
	}
	return adoptOrphans()
}

// Root records the tree's first process, which must not have been reaped yet.
func (t *Tree) Root(pid int) error {
	root, _ := lookUp(pid) // Some systems no longer describe a process that has exited.
	t.PID, t.Started = pid, root.started
	return nil
}

// End asks every process of the tree to stop, kills those that do not, and returns once all are gone.
func (t *Tree) End() error {
	if t.Boot != bootID() {
		return nil
	}
	known, sent := map[int]int64{t.PID: t.Started}, map[int]syscall.Signal{}
	for begun := time.Now(); ; time.Sleep(checkEvery + time.Since(begun)/20) {
		left, err := t.members(known)
		if err != nil || len(left) == 0 {
			return err
		}
		signal := syscall.SIGTERM
		switch waited := time.Since(begun); {
		case waited > giveUpAfter:
			return fmt.Errorf("processes %v could not be ended; end them yourself", slices.Sorted(maps.Keys(left)))
		case waited > killAfter:
			signal = syscall.SIGKILL
		case waited > hangUpAfter:
			signal = syscall.SIGHUP
		}
		for pid, member := range left {
			// What a program starts while it shuts down, such as a last hook, is given until the hang-up.
			late := signal == syscall.SIGTERM && len(sent) > 0 && sent[pid] == 0
			if known[pid] = member.started; late || sent[pid] == signal {
				continue
			}
			_ = syscall.Kill(pid, signal)
			_ = syscall.Kill(pid, syscall.SIGCONT)
		}
		for pid := range left {
			sent[pid] = signal
		}
	}
}

// members finds the known and the marked processes, their descendants and the rest of their sessions.
func (t *Tree) members(known map[int]int64) (map[int]process, error) {
	table, err := processes()
	if err != nil {
		return nil, fmt.Errorf("read the process table: %w", err)
	}
	self := os.Getpid()
	me, _ := lookUp(self)
	table = slices.DeleteFunc(table, func(p process) bool {
		// The owner waits for its zombies to be reaped. Those of other parents may stay for ever.
		return p.pid == self || p.started < t.Started || p.zombie && (!bool(t.owner) || p.parent != self)
	})
	spared, marked := map[int]bool{}, map[int]bool{}
	for _, p := range table {
		env := environment(p.pid)
		spared[p.pid], marked[p.pid] = slices.Contains(env, detachedEntry), slices.Contains(env, t.entry())
		if !bool(t.owner) && t.Session != "" && sessionName(p) == t.Session { // It may have dropped its environment.
			marked[p.pid] = true
		}
	}
	found, sessions := map[int]process{}, map[int]bool{}
	for before := -1; before != len(found); {
		before = len(found)
		for _, p := range table {
			started, isKnown := known[p.pid]
			_, descends := found[p.parent]
			ours := bool(t.owner) && p.parent == self
			if spared[p.pid] || spared[p.session] {
				continue
			}
			if isKnown && started == p.started || marked[p.pid] || descends || ours || sessions[p.session] {
				found[p.pid] = p
				sessions[p.session] = p.session > 0 && (p.session != me.session || p.session == self)
			}
		}
	}
	return found, nil
}
