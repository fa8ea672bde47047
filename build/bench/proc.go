package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// procMiB reads a size from one of Linux's files about a process.
func procMiB(pid int, file, field string) (float64, error) {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, file))
	if err != nil {
		return 0, err
	}
	var kiB float64
	_, after, _ := strings.Cut(string(text), "\n"+field+":")
	_, err = fmt.Sscan(after, &kiB)
	return kiB / 1024, err
}

// pssMiB is a process's proportional set size: its own pages, and its part of those that it shares.
func pssMiB(pid int) (float64, error) { return procMiB(pid, "smaps_rollup", "Pss") }

// cpuTime is how long a process's threads have run. The scheduler counts nanoseconds, where `stat` has ticks of 10 ms.
func cpuTime(pid int) (total time.Duration, err error) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
	if len(threads) == 0 {
		return 0, fmt.Errorf("process %d has gone", pid)
	}
	for _, thread := range threads {
		var ran time.Duration
		text, unread := os.ReadFile(thread)
		_, unparsed := fmt.Sscan(string(text), &ran)
		total, err = total+ran, errors.Join(err, unread, unparsed)
	}
	return total, err
}
