package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"belay/backend/api/local"
	"belay/backend/api/wire"
)

// memoryBench is the hook that gives a starting client all its rule lines, in a large room beside a small one.
var memoryBench = bench{"memory", pair{
	what: "Rule lines for a starting client, of 5,000 entries", peer: "of 50", target: 2, rounds: 200, prepare: prepareMemory,
}.measure}

func prepareMemory(w *world) (large, small trial, err error) {
	other, err := w.another()
	if err != nil {
		return nil, nil, err
	}
	large, errLarge := startHook(w, 5000)
	small, errSmall := startHook(other, 50)
	return large, small, errors.Join(errLarge, errSmall)
}

func startHook(w *world, entries int) (trial, error) {
	if err := fillMemory(w, entries); err != nil {
		return nil, err
	}
	env, err := insideAgent(w)
	newest := fmt.Appendf(nil, "package %d ", entries)
	return func() (time.Duration, error) {
		cmd := w.command(w.belay, "hook", "--memory", "codex")
		cmd.Env, cmd.Stdin = env, strings.NewReader(`{"session_id":"bench","hook_event_name":"SessionStart","source":"startup"}`)
		start := time.Now()
		answer, err := cmd.Output()
		took := time.Since(start)
		if err == nil && !bytes.Contains(answer, newest) {
			err = fmt.Errorf("the hook's answer lacks the newest rule line: %.200s", answer)
		}
		return took, err
	}, err
}

func fillMemory(w *world, entries int) error {
	if err := errors.Join(w.run("git", "init", "-q"), w.run(w.belay, "config", "set", "worktree.auto", "false"), w.run(w.belay, "up")); err != nil {
		return err
	}
	ctx, api := context.Background(), local.Client{Home: w.home}
	memory, err := api.MemoryOn(ctx, wire.MemorySwitch{Dir: w.dir})
	for n := 0; n < entries && err == nil; {
		curation := wire.Curation{Revision: memory.Revision}
		for len(curation.Operations) < 500 && n < entries {
			n++
			curation.Operations = append(curation.Operations, wire.MemoryOperation{
				Op: wire.OpAdd, Kind: wire.Gotcha, Text: "Its fixtures are generated, and go stale.", Evidence: "fixtures_test.go:12",
				Title: fmt.Sprintf("the tests of package %d fail after a change of the schema → generate its fixtures again before looking further", n),
			})
		}
		if _, err = api.ApplyCuration(ctx, memory.Room, curation); err == nil {
			memory, err = api.Memory(ctx, memory.Room)
		}
	}
	return err
}
