// Command bench measures Belay beside its peers, and prints the table of docs/performance.md.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"time"
)

// benches are run in this order. A new one is a file beside this one, and a name here.
var benches = []bench{
	echoBench,
	floodBench,
	holderBench,
	hookBench,
	startBench,
	wallBench,
	crowdBench,
	idleBench,
	sendBench("claude", claudePrompt),
	sendBench("codex", "Ask Codex"),
	teamBench,
	cardsBench,
	harnessBench,
	memoryBench,
	historyBench,
	weekBench,
}

// bench measures one subject in a world of its own. Rows that come with an error are printed too.
type bench struct {
	name    string
	measure func(*world) ([]row, error)
}

func main() {
	belay := flag.String("belay", "build/bin/belay", "the program to measure")
	flag.Parse()
	if err := run(*belay, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// run fails if a bench could not measure. A missed target is a result, not a failure.
func run(belay string, names []string) error {
	chosen, err := choose(names)
	if err != nil {
		return err
	}
	fmt.Printf("%s/%s, %d cores. Times are medians, with the 95th percentile in brackets.\n\n%s\n",
		runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), tableHead)
	var failures []error
	start := time.Now()
	for _, b := range chosen {
		rows, err := b.run(belay)
		for _, r := range rows {
			fmt.Println(r.line(b.name))
		}
		if err != nil {
			fmt.Println(row{what: "failed, for the reason below"}.line(b.name))
			failures = append(failures, fmt.Errorf("%s: %w", b.name, err))
		}
	}
	fmt.Printf("\nThe run took %s.\n", time.Since(start).Round(time.Second))
	return errors.Join(failures...)
}

func choose(names []string) ([]bench, error) {
	if len(names) == 0 {
		return benches, nil
	}
	var known []string
	for _, b := range benches {
		known = append(known, b.name)
	}
	var chosen []bench
	for _, name := range names {
		i := slices.Index(known, name)
		if i < 0 {
			return nil, fmt.Errorf("no bench is named %q; there are %s", name, strings.Join(known, ", "))
		}
		chosen = append(chosen, benches[i])
	}
	return chosen, nil
}

func (b bench) run(belay string) (rows []row, err error) {
	w, err := newWorld(belay)
	if err != nil {
		return nil, err
	}
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("panic: %v\n%s", fault, debug.Stack())
		}
		err = errors.Join(err, w.close())
	}()
	return b.measure(w)
}
