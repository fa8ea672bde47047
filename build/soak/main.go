//go:build linux

// Soak is the seeded fault run: it works Belay as an owner would, breaks things under it, and checks that nothing was
// lost. See docs/reliability.md.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"belay/fixtures/scratch"
)

// clockFile, in the scratch folder, says how far ahead every process of the run is.
const clockFile = "clock-offset"

type options struct {
	seed uint64
	// length is a least: each kind of work and of fault occurs once in any case.
	length      time.Duration
	short, race bool
	// root and path are set by the outer process for the one inside the namespaces.
	root, path string
}

func main() {
	var o options
	flag.Uint64Var(&o.seed, "seed", 0, "the seed of all choices (default: a new one, or 1 with -short)")
	flag.DurationVar(&o.length, "length", 0, "how long to go on (default: 1h, or with -short until everything has occurred once)")
	flag.BoolVar(&o.short, "short", false, "hardly pause between jobs and faults")
	flag.BoolVar(&o.race, "race", false, "build belay with the race detector")
	flag.StringVar(&o.root, "inside", "", "internal: the scratch folder")
	flag.Parse()
	var err error
	switch {
	case flag.NArg() > 0 || o.length < 0:
		flag.Usage()
		os.Exit(2)
	case o.root != "":
		o.path = os.Getenv("PATH")
		err = soak(o)
	default:
		err = launch(o)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "soak:", err)
		os.Exit(1)
	}
}

// launch builds into a scratch folder, so that the checkout may change meanwhile, and runs the soak in namespaces of its own.
func launch(o options) error {
	if o.short {
		o.seed = cmp.Or(o.seed, 1)
	} else {
		o.seed, o.length = cmp.Or(o.seed, 1+rand.Uint64N(1e9)), cmp.Or(o.length, time.Hour)
	}
	root, err := os.MkdirTemp("", "soak")
	if err != nil {
		return err
	}
	path, err := scratch.PinnedPath(root)
	if err == nil {
		err = buildBelay(root, o.race)
	}
	self, failure := os.Executable()
	if err := errors.Join(err, failure); err != nil {
		return errors.Join(err, os.RemoveAll(root))
	}
	fmt.Printf("Seed %d, in %s\n", o.seed, root)

	// The shell is the first process of the namespace: it reaps orphans, and takes every process with it when it goes.
	const script = `PATH=$PATH:/usr/sbin:/sbin ip link set lo up && "$@"; exit $?`
	cmd := exec.CommandContext(context.Background(), "unshare", "--user", "--map-root-user", "--mount", "--net", "--pid", "--mount-proc", "--kill-child",
		"sh", "-c", script, "sh", self, "-inside", root,
		fmt.Sprint("-seed=", o.seed), fmt.Sprint("-length=", o.length), fmt.Sprint("-short=", o.short), fmt.Sprint("-race=", o.race))
	cmd.Env = []string{"PATH=" + path + ":" + filepath.Join(root, "bin")}
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("seed %d failed (%w); its files are kept in %s", o.seed, err, root)
	}
	return os.RemoveAll(root)
}

// buildBelay makes one that reads the injected clock. The path is built in, since a holder has no environment.
func buildBelay(root string, race bool) error {
	ldflags := "-s -X 'belay/backend/clock.offsetFile=" + filepath.Join(root, clockFile) + "'"
	cmd := exec.CommandContext(context.Background(), "go", "build", "-o", filepath.Join(root, "bin", "belay"), "-ldflags", ldflags)
	if race {
		cmd.Args = append(cmd.Args, "-race")
		cmd.Env = append(os.Environ(), "CGO_ENABLED=1")
	}
	cmd.Args = append(cmd.Args, "belay/app/belay")
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("build belay: %w\n%s", err, output)
	}
	return nil
}
