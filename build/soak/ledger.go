//go:build linux

package main

import (
	"fmt"
	"sync"
)

// ledger is what Belay has been trusted with.
type ledger struct {
	mu    sync.Mutex
	names int
	// accepted are the notes for which `belay send` succeeded.
	accepted []string
	// landed are files that are to be on the trunk, and commits those that landings reported.
	landed, commits []string
	// asked has an agent's name for each `belay handoff`.
	asked []string
}

func contentOf(file string) string { return "The work in " + file + "\n" }

// newName is unique in the run.
func (l *ledger) newName(prefix string) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.names++
	return fmt.Sprint(prefix, "-", l.names)
}

func (l *ledger) add(list *[]string, entries ...string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	*list = append(*list, entries...)
}
