package uninstall

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"belay/backend/agent"
	"belay/backend/api/wire"
	"belay/backend/autostart"
	"belay/backend/card"
	"belay/backend/harness"
	"belay/backend/home"
	"belay/backend/store"
	"belay/backend/terminal"
)

// Plan is what an uninstall does.
type Plan struct {
	Home string `json:"home"`
	// Running are the agents and cards at work.
	Running []string `json:"running"`
	// Harness lists the logins whose homes hold pieces of the harness.
	Harness    []string `json:"harness"`
	LoginEntry *string  `json:"login_entry"`
	Programs   Programs `json:"programs"`
	// Purge is nil when the data stays.
	Purge *Purge `json:"purge"`
}

// Make changes nothing, and needs no daemon.
func Make(ctx context.Context, dir home.Dir, purge bool) (plan Plan, err error) {
	plan = Plan{Home: string(dir), Running: running(ctx, dir), LoginEntry: wire.OrNil(autostart.Find(dir))}
	if purge {
		planned, err := PlanPurge(dir)
		if err != nil {
			return plan, err
		}
		plan.Purge = &planned
	}
	holders, err := harness.Holders(dir)
	if err != nil {
		return plan, err
	}
	plan.Harness = append([]string{}, holders...)
	belay, err := os.Executable()
	if err == nil {
		belay, err = filepath.EvalSymlinks(belay)
	}
	if err == nil {
		plan.Programs, err = FindPrograms(ctx, belay)
	}
	return plan, err
}

// running finds nothing in a database that is missing or broken, which must not stand in the way of an uninstall.
func running(ctx context.Context, dir home.Dir) []string {
	db := store.Peek(dir.Database())
	defer db.Close()
	names := []string{}
	agents, _ := (&agent.Service{DB: db}).Live(ctx)
	for _, each := range agents {
		// The holder is asked, since after a restart its pid may be another program's.
		if _, err := (terminal.Holder{Dir: dir.Agent(each.ID)}).Info(ctx); !errors.Is(err, terminal.ErrGone) {
			names = append(names, each.Name)
		}
	}
	cards, _ := card.UnderWay(ctx, db)
	for _, each := range cards {
		names = append(names, fmt.Sprintf("card %d", each.ID))
	}
	return names
}
