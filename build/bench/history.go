package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"belay/backend/api/wire"
)

const (
	ccusage   = "build/bench/peers/node_modules/ccusage/src/cli.js"
	coldRuns  = 3
	warmRuns  = 21
	mostMiB   = 150
	mostTimes = 1.5 // of the memory, for ten times the conversations
)

// historyRun is what was measured on one store.
type historyRun struct {
	*world
	store                             *claudeStore
	cold, warm, ccusage, search, grep samples
	indexing                          time.Duration
	peakMiB                           float64
}

var conversations = flag.Int("conversations", 2000, "the size of the history bench's store")

// historyBench is counting, indexing and searching a large store of transcripts, and a tenth of it.
var historyBench = bench{"history", func(w *world) ([]row, error) {
	other, err := w.another()
	if err != nil {
		return nil, err
	}
	small, err := measureHistory(other, max(*conversations/10, 1))
	if err != nil {
		return nil, err
	}
	full, err := measureHistory(w, *conversations)
	if err != nil {
		return nil, err
	}
	const tenth = "a tenth of the store"
	// The small store's conversations are not exactly a tenth of the bytes.
	growth := float64(full.store.size) / float64(small.store.size)
	return []row{
		ratio(fmt.Sprintf("`belay tokens` on %d MB, cold", full.store.size/1e6), full.cold.median(), "ccusage", full.ccusage.median(), 1.5),
		ratio("`belay tokens`, warm", full.warm.median(), "ccusage", full.ccusage.median(), 0.05),
		ratio("`belay history --search`", full.search.median(), "`grep -rl`", full.grep.median(), 0.1),
		limited("The daemon's peak memory", mebibytes(full.peakMiB), mebibytes(mostMiB)),
		ratio("Growth of the cold count", full.cold.median(), tenth, small.cold.median(), growth),
		ratio("Growth of indexing", duration(full.indexing), tenth, duration(small.indexing), growth),
		ratio("Growth of peak memory", mebibytes(full.peakMiB), tenth, mebibytes(small.peakMiB), mostTimes),
	}, nil
}}

func measureHistory(w *world, conversations int) (h *historyRun, err error) {
	h = &historyRun{world: w}
	if h.store, err = generateStore(filepath.Join(h.dir, "store"), conversations); err != nil {
		return nil, err
	}
	h.env = h.env.With("CLAUDE_CONFIG_DIR=" + h.store.dir)
	if err := h.run("sync"); err != nil { // Otherwise the first database's commits wait for the whole store.
		return nil, err
	}
	for range coldRuns {
		// The daemon goes on to index, so it is stopped before ccusage has its turn.
		if err := errors.Join(h.tokens(&h.cold), h.run(h.belay, "down"), os.RemoveAll(string(h.home)), h.peer()); err != nil {
			return nil, err
		}
	}
	if err := h.index(); err != nil {
		return nil, err
	}
	for range warmRuns {
		if err := errors.Join(h.tokens(&h.warm), h.searches()); err != nil {
			return nil, err
		}
	}
	return h, nil
}

// timed runs a program, and adds its time to the samples.
func (h *historyRun) timed(into *samples, program string, args ...string) ([]byte, error) {
	cmd, start := h.command(program, args...), time.Now()
	cmd.Stderr = os.Stderr
	output, err := cmd.Output()
	if *into = append(*into, time.Since(start)); err != nil {
		err = fmt.Errorf("%s: %w", cmd, err)
	}
	return output, err
}

func (h *historyRun) timedJSON(into *samples, answer any, program string, args ...string) error {
	output, err := h.timed(into, program, args...)
	if err != nil {
		return err
	}
	return json.Unmarshal(output, answer)
}

func (h *historyRun) agrees(who string, totals wire.TokenCounts) error {
	if totals != h.store.totals {
		return fmt.Errorf("%s counted %+v of %+v", who, totals, h.store.totals)
	}
	return nil
}

func (h *historyRun) tokens(into *samples) error {
	var report wire.TokenReport
	if err := h.timedJSON(into, &report, h.belay, "tokens", "--json"); err != nil {
		return err
	}
	return h.agrees("Belay", report.Totals)
}

func (h *historyRun) peer() error {
	var report struct {
		Totals struct{ InputTokens, OutputTokens, CacheReadTokens, CacheCreationTokens int64 }
	}
	script, err := filepath.Abs(ccusage)
	if err = errors.Join(err, h.timedJSON(&h.ccusage, &report, "node", script, "claude", "daily", "--json", "--offline")); err != nil {
		return err
	}
	t := report.Totals
	return h.agrees("ccusage", wire.TokenCounts{Input: t.InputTokens, Output: t.OutputTokens, CacheRead: t.CacheReadTokens, CacheWrite: t.CacheCreationTokens})
}

// index has a new daemon count and index everything, and reads the most memory that it has had.
func (h *historyRun) index() error {
	var status struct{ PID int }
	start := time.Now()
	if err := errors.Join(h.tokens(&samples{}), h.run(h.belay, "history", "refresh")); err != nil {
		return err
	}
	h.indexing = time.Since(start)
	if err := h.timedJSON(&samples{}, &status, h.belay, "status", "--json"); err != nil {
		return err
	}
	var err error
	h.peakMiB, err = procMiB(status.PID, "status", "VmHWM")
	return err
}

func (h *historyRun) searches() error {
	var found []wire.Conversation
	ours := h.timedJSON(&h.search, &found, h.belay, "history", "--search", rareWord, "--json")
	files, theirs := h.timed(&h.grep, "grep", "-rl", rareWord, h.store.dir)
	if want, matched := (h.store.conversations+rareEvery-1)/rareEvery, strings.Count(string(files), "\n"); len(found) != want || matched != want {
		return errors.Join(ours, theirs, fmt.Errorf("of %d conversations, Belay found %d and grep %d", want, len(found), matched))
	}
	return errors.Join(ours, theirs)
}
