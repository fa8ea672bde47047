//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
)

// sample is a reading of each gauge.
type sample struct {
	daemon int
	// events is how long the log is, which measures the work done.
	events int64
	values map[string]int
}

// gauge is something that is to stay bounded.
type gauge struct {
	name string
	// most is its ceiling at the start. What Belay keeps for good raises that by perEvent for each event.
	most     int
	perEvent float64
	// creep, if set, is how much it may rise within one daemon's life.
	creep int
	// memory is not judged under the race detector, which multiplies it.
	memory bool
	read   func(daemonState) int
}

type daemonState struct {
	pid, goroutines int
	home            string
}

var gauges = []gauge{
	{name: "goroutines", most: 200, creep: 10, read: func(d daemonState) int { return d.goroutines }},
	{name: "descriptors", most: 120, creep: 10, read: func(d daemonState) int {
		open, _ := os.ReadDir(fmt.Sprintf("/proc/%d/fd", d.pid))
		return len(open)
	}},
	{name: "daemon's memory, KiB", most: 120 << 10, creep: 16 << 10, memory: true, read: func(d daemonState) int { return pss(d.pid) }},
	{name: "largest holder's memory, KiB", most: 32 << 10, memory: true, read: func(daemonState) (largest int) {
		for _, p := range processes() {
			if strings.Contains(p.command, "belay holder") {
				largest = max(largest, pss(p.pid))
			}
		}
		return largest
	}},
	{name: "processes", most: 80, creep: 6, read: func(daemonState) int { return len(processes()) }},
	{name: "logs, KiB", most: 2 << 10, read: func(d daemonState) int { return size(d.home, isLog) }},
	{name: "databases, KiB", most: 20 << 10, perEvent: 2, read: func(d daemonState) int { return size(d.home, isDatabase) }},
	{name: "other state, KiB", most: 4 << 10, perEvent: 1, read: func(d daemonState) int {
		return size(d.home, func(name string) bool { return !isLog(name) && !isDatabase(name) })
	}},
}

func isLog(name string) bool { return strings.Contains(name, ".log") }

func isDatabase(name string) bool { return strings.Contains(name, ".db") }

func pss(pid int) int { return procNumber(pid, "smaps_rollup", "Pss") }

func size(folder string, counts func(name string) bool) int {
	var total int64
	_ = filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, err error) error { // Files come and go meanwhile.
		if err == nil && !entry.IsDir() && counts(entry.Name()) {
			if info, err := entry.Info(); err == nil {
				total += info.Size()
			}
		}
		return nil
	})
	return int(total >> 10)
}

func (r *run) sampleUntil(ctx context.Context) (samples []sample) {
	for ; ctx.Err() == nil; sleep(ctx, 2*time.Second) {
		if err := checkOneLegEach(processes(), processes); err != nil {
			r.fail(err)
		}
		status, err := r.api.Status(ctx)
		if err != nil {
			continue
		}
		s := sample{daemon: *status.PID, events: r.stream.latest(), values: map[string]int{}}
		for _, g := range gauges {
			s.values[g.name] = g.read(daemonState{*status.PID, status.Goroutines, string(r.api.Home)})
		}
		samples = append(samples, s)
	}
	return samples
}

func (g gauge) of(samples []sample) (values []int) {
	for _, s := range samples {
		values = append(values, s.values[g.name])
	}
	return values
}

func median(values []int) int { return slices.Sorted(slices.Values(values))[len(values)/2] }

// A daemon with fewer samples than this has not lived for long enough to tell a leak from its work.
const samplesForCreep = 120

// checkGrowth holds each gauge to its ceiling, and compares the last daemon's second quarter with its last.
func checkGrowth(samples []sample, race bool) (err error) {
	if len(samples) == 0 {
		return errors.New("the daemon was never sampled")
	}
	last := samples[len(samples)-1].daemon
	life := slices.DeleteFunc(slices.Clone(samples), func(s sample) bool { return s.daemon != last })
	for _, g := range gauges {
		if g.memory && race {
			continue
		}
		for _, s := range samples {
			if most := g.most + int(g.perEvent*float64(s.events)); s.values[g.name] > most {
				err = errors.Join(err, fmt.Errorf("unbounded: %s reached %d, over %d", g.name, s.values[g.name], most))
				break
			}
		}
		if values, quarter := g.of(life), len(life)/4; g.creep > 0 && len(life) >= samplesForCreep {
			if early, late := median(values[quarter:2*quarter]), median(values[3*quarter:]); late > early+g.creep {
				err = errors.Join(err, fmt.Errorf("unbounded: %s crept from %d to %d", g.name, early, late))
			}
		}
	}
	return err
}

func growthTable(samples []sample) string {
	const quarters = 4
	if len(samples) < quarters {
		return ""
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "Median of each quarter, over %d events\t1\t2\t3\t4\tpeak\n", samples[len(samples)-1].events)
	for _, g := range gauges {
		values := g.of(samples)
		fmt.Fprint(table, g.name)
		for i := range quarters {
			fmt.Fprint(table, "\t", median(values[i*len(values)/quarters:(i+1)*len(values)/quarters]))
		}
		fmt.Fprintln(table, "\t"+fmt.Sprint(slices.Max(values)))
	}
	_ = table.Flush() // A builder does not fail.
	return text.String()
}
