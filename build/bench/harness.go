package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"belay/backend/api/wire"
	"belay/backend/attention"
	"belay/backend/config"
	"belay/backend/event"
	"belay/backend/harness"
	"belay/backend/login"
	"belay/backend/store"
	fixture "belay/fixtures/harness"
)

// harnessBench is a hand-off's decision about the harness when nothing has changed.
var harnessBench = bench{"harness", func(w *world) ([]row, error) {
	const peer = "`stat` and read of the files"
	rows, err := pair{
		what: "Deciding that a harness is up to date", peer: peer, target: 2, rounds: 1000,
		prepare: func(w *world) (trial, trial, error) { return prepareHarness(w, (*harness.Service).Preview) },
	}.measure(w)
	other, unmade := w.another()
	if err := errors.Join(err, unmade); err != nil {
		return rows, err
	}
	logged, err := pair{
		what: "The same, with its event committed to disk", peer: peer, target: noTarget, rounds: 300,
		prepare: func(w *world) (trial, trial, error) { return prepareHarness(w, (*harness.Service).Prepare) },
	}.measure(other)
	return append(rows, logged...), err
}}

func prepareHarness(w *world, decide func(*harness.Service, context.Context, harness.HandOff) *wire.HarnessReport) (decision, bare trial, err error) {
	ctx := context.Background()
	if err := errors.Join(w.home.Create(), fixture.Lay(w.dir, "")); err != nil {
		return nil, nil, err
	}
	db, err := store.Open(ctx, w.home.Database())
	if err != nil {
		return nil, nil, err
	}
	w.atClose(db.Close)
	logins := &login.Service{Config: config.Source{Home: w.home, Clients: login.ClientNames()}, DB: db, Events: event.New(db)}
	service := harness.New(logins, attention.List{DB: db, Events: logins.Events}, w.belay)
	place, err := logins.PlaceOf("", w.env.With("BELAY_CODEX_BIN="+w.belay)) // It must be installed, and is never run.
	if err == nil {
		_, err = service.Enable(ctx, wire.HarnessRequest{}, place)
	}
	if err != nil {
		return nil, nil, err
	}
	move := harness.HandOff{From: "claude:default", To: "codex:default", Place: place}
	time.Sleep(100 * time.Millisecond) // The metadata of a file that has just been written is not trusted.
	service.Prepare(ctx, move)
	paths, err := harnessFiles(w.dir)
	return func() (time.Duration, error) {
			start := time.Now()
			r := decide(service, ctx, move)
			took := time.Since(start)
			if r.State != wire.HarnessPartial || len(r.Written) > 0 {
				return took, fmt.Errorf("the destination is %s: %s", r.State, r.Reason)
			}
			return took, nil
		}, func() (time.Duration, error) {
			start := time.Now()
			for _, path := range paths {
				info, err := os.Stat(path)
				if err == nil && !info.IsDir() {
					_, err = os.ReadFile(path)
				}
				if err != nil {
					return 0, err
				}
			}
			return time.Since(start), nil
		}, err
}

// harnessFiles lists the files of the source and the destination, without those that a hook or a skill only points at.
func harnessFiles(home string) (paths []string, err error) {
	for _, root := range []string{".claude", ".claude.json", "notes", ".codex"} {
		err = errors.Join(err, filepath.WalkDir(filepath.Join(home, root), func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && filepath.Ext(path) != ".sh" && entry.Name() != "template.md" {
				paths = append(paths, path)
			}
			return err
		}))
	}
	return paths, err
}
