//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// patience is how long Belay may take to get over a fault, on a busy machine.
const patience = 3 * time.Minute

// run is one soak.
type run struct {
	options
	*world
	began time.Time
	// fail ends the run at a broken invariant that leaves no way on.
	fail context.CancelCauseFunc
	// winding is set once the last fault is over.
	winding atomic.Bool

	owners []*owner
	stream stream
	ledger ledger
	diary  *os.File

	mu      sync.Mutex
	tallies map[string]map[string]int
}

func soak(o options) error {
	ctx, fail := context.WithCancelCause(context.Background())
	defer fail(nil)
	r := &run{options: o, fail: fail, tallies: map[string]map[string]int{}}
	var err error
	if r.diary, err = os.Create(filepath.Join(o.root, "soak.log")); err != nil {
		return err
	}
	defer r.diary.Close()
	if r.world, err = makeWorld(ctx, o); err != nil {
		return err
	}
	r.began = time.Now()
	go r.stream.follow(ctx, r.api)
	samples, err := r.work(ctx)
	if err == nil {
		err = r.conclude(ctx, samples)
	}
	r.summarise(samples)
	if err != nil {
		return errors.Join(err, r.keepEvidence())
	}
	fmt.Println("Every invariant held.")
	return nil
}

// work returns once the faults are over, and all that was begun is finished.
func (r *run) work(ctx context.Context) ([]sample, error) {
	var working, sampling sync.WaitGroup
	spawn := func(job func(context.Context) error) {
		working.Go(func() {
			if err := job(ctx); err != nil {
				r.fail(err)
			}
		})
	}
	for i, name := range ownerNames {
		r.owners = append(r.owners, &owner{run: r, random: r.source(i), family: name})
		spawn(r.owners[i].work)
	}
	spawn((&cardOwner{run: r, random: r.source(100)}).work)
	spawn((&saboteur{run: r, random: r.source(200)}).work)

	var samples []sample
	whileWorking, stop := context.WithCancel(ctx)
	sampling.Go(func() { samples = r.sampleUntil(whileWorking) })
	working.Wait()
	stop()
	sampling.Wait()
	return samples, context.Cause(ctx)
}

// source gives each actor choices of its own, so that they do not depend on who runs first.
func (r *run) source(actor int) *rand.Rand { return rand.New(rand.NewPCG(r.seed, uint64(actor))) }

func shuffled[T any](random *rand.Rand, deck []T) []T {
	deck = slices.Clone(deck)
	random.Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
	return deck
}

// rest pauses for up to a while in a long run, and for a tenth of that in a short one.
func (r *run) rest(ctx context.Context, random *rand.Rand, most time.Duration) {
	if r.short {
		most /= 10
	}
	sleep(ctx, time.Duration(random.Int64N(int64(most))))
}

func sleep(ctx context.Context, length time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(length):
	}
}

// until tries something until it succeeds. Its error is the last try's.
func until(ctx context.Context, what string, try func() error) error {
	for began := time.Now(); ctx.Err() == nil; sleep(ctx, 100*time.Millisecond+time.Since(began)/10) {
		if err := try(); err == nil {
			return nil
		} else if time.Since(began) > patience {
			return fmt.Errorf("gave up waiting until %s: %w", what, err)
		}
	}
	return context.Cause(ctx)
}

// The groups of the summary.
const (
	workDone       = "Work"
	faultsInjected = "Faults"
	ownerRepairs   = "Repairs that attention asked for"
)

// tally counts something for the summary, and notes it in the scratch folder's log.
func (r *run) tally(group, what string, detail ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.tallies[group] == nil {
		r.tallies[group] = map[string]int{}
	}
	r.tallies[group][what]++
	fmt.Fprintln(r.diary, append([]any{time.Now().Format("15:04:05.000"), "event", r.stream.latest(), group + ":", what}, detail...)...)
}

func (r *run) summarise(samples []sample) {
	fmt.Printf("Seed %d ran for %s.\n", r.seed, time.Since(r.began).Round(time.Second))
	for _, group := range []string{workDone, faultsInjected, ownerRepairs} {
		var counts []string
		for _, what := range slices.Sorted(maps.Keys(r.tallies[group])) {
			counts = append(counts, fmt.Sprint(what, " ", r.tallies[group][what]))
		}
		fmt.Printf("%s: %s\n", group, strings.Join(counts, ", "))
	}
	fmt.Print(growthTable(samples))
}
