//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"belay/backend/store"
)

// conclude stops Belay, and checks every invariant that the run has not checked on its way.
func (r *run) conclude(ctx context.Context, samples []sample) error {
	if err := r.moveClock(time.Hour); err != nil { // The item of a disk that was full stays for a while.
		return err
	} else if err := until(ctx, "the faults' items have cleared themselves", func() error {
		if r.listed(ctx, "disk", "") == nil || r.listed(ctx, "failing", "") == nil {
			return errors.New("one is still listed")
		}
		return nil
	}); err != nil {
		return err
	} else if err := r.belay(ctx, nil, "down", "--all"); err != nil {
		return err
	}
	orphans := until(ctx, "every process has gone", func() error { return checkNoOrphans(processes()) })
	events := r.stream.after(0)
	r.model.mu.Lock()
	defer r.model.mu.Unlock()
	return errors.Join(
		orphans, checkStream(events), checkMail(r.ledger.accepted, r.model.heard), checkHandoffs(events, r.model.heard, r.ledger.asked), checkTold(events),
		r.checkWork(ctx), checkDatabases(ctx, string(r.api.Home)), checkGrowth(samples, r.race), r.checkNoCrash(),
	)
}

func (r *run) checkWork(ctx context.Context) error {
	err := checkFiles(r.Repo, r.ledger.landed)
	for _, o := range r.owners {
		err = errors.Join(err, o.checkWorktree())
		if _, failure := r.git(ctx, r.Repo, "cat-file", "-e", o.branch+":"+o.files[len(o.files)-2]); failure != nil {
			err = errors.Join(err, fmt.Errorf("work lost: the last commit of %s: %w", o.agent, failure))
		}
	}
	for _, commit := range r.ledger.commits {
		if _, failure := r.git(ctx, r.Repo, "merge-base", "--is-ancestor", commit, "main"); failure != nil {
			err = errors.Join(err, fmt.Errorf("work lost: %s landed, and is not on the trunk", commit))
		}
	}
	// With the checkout clean, what it holds is what the trunk holds.
	if status, failure := r.git(ctx, r.Repo, "status", "--porcelain"); status != "" || failure != nil {
		err = errors.Join(err, failure, fmt.Errorf("the trunk's checkout is not clean:\n%s", status))
	}
	_, damage := r.git(ctx, r.Repo, "fsck")
	return errors.Join(err, damage)
}

func checkDatabases(ctx context.Context, home string) (err error) {
	for _, name := range []string{"belay.db", "history.db", "tokens.db"} {
		db := store.Peek(filepath.Join(home, name))
		damage, failure := db.Damage(ctx, store.Thorough)
		if damage != "" {
			err = errors.Join(err, fmt.Errorf("%s fails its integrity check: %s", name, damage))
		}
		err = errors.Join(err, failure, db.Close())
	}
	return err
}

// checkNoCrash looks for what the next command's fresh daemon would hide.
func (r *run) checkNoCrash() (err error) {
	races, _ := filepath.Glob(r.raceReports() + ".*")
	for _, path := range races {
		report, _ := os.ReadFile(path)
		err = errors.Join(err, fmt.Errorf("a data race:\n%s", report))
	}
	logs, _ := filepath.Glob(r.api.Home.DaemonLog() + "*")
	for _, path := range logs {
		if log, _ := os.ReadFile(path); strings.Contains(string(log), "\ngoroutine ") {
			err = errors.Join(err, fmt.Errorf("the daemon panicked; see %s", filepath.Base(path)))
		}
	}
	return err
}
