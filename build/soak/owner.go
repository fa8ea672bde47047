//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"belay/backend/api/wire"
	"belay/backend/fault"
)

// owner works with one agent after another, and repairs only what Belay has told it of.
type owner struct {
	*run
	random *rand.Rand
	family string

	// target is held while the agent is being killed, and while it is replaced.
	target             sync.Mutex
	agent, dir, branch string
	generation         int
	lastLanding        int64
	// files are all that were written in its worktree, of which the first few have landed.
	files       []string
	filesLanded int
	notes       map[int64]string
}

func (o *owner) work(ctx context.Context) error {
	deck := []func(context.Context) error{o.sendBurst, o.sendLater, o.startJob, o.askHandoff, o.hitWall, o.editAndLand}
	for {
		if err := o.hire(ctx); err != nil {
			return err
		}
		// The first agent does everything. A later one stops when the faults do.
		first := o.generation == 1
		for _, job := range shuffled(o.random, deck) {
			if !first && o.winding.Load() {
				break
			}
			o.rest(ctx, o.random, 8*time.Second)
			if err := errors.Join(job(ctx), o.checkWorktree()); err != nil {
				return fmt.Errorf("%s: %w", o.agent, err)
			}
		}
		if err := o.finishMail(ctx); err != nil {
			return fmt.Errorf("%s: %w", o.agent, err)
		} else if o.winding.Load() {
			return o.edit(ctx) // It is left unlanded, for the last check.
		} else if err := o.retire(ctx); err != nil {
			return err
		}
	}
}

func (o *owner) hire(ctx context.Context) error {
	o.generation++
	name, logins := fmt.Sprint(o.family, "-", o.generation), loginsOf(o.family)
	err := until(ctx, name+" starts", func() error {
		if _, err := o.api.Agent(ctx, name); err == nil { // Only the answer was lost.
			return nil
		}
		return o.belay(ctx, nil, "pi", "--detach", "--worktree", "--name", name, "--login", logins[0], "--order", strings.Join(logins, ","))
	})
	var a wire.Agent
	if err == nil {
		err = until(ctx, name+" is listed", func() (err error) { a, err = o.api.Agent(ctx, name); return err })
	}
	o.target.Lock()
	defer o.target.Unlock()
	o.agent, o.dir, o.branch = name, a.Dir, wire.Or(a.Branch, "")
	o.files, o.filesLanded, o.notes = nil, 0, map[int64]string{}
	o.tally(workDone, "agents", name)
	return err
}

// retire ends the agent with work in its worktree, which no removal may take until it has landed.
func (o *owner) retire(ctx context.Context) error {
	o.target.Lock()
	defer o.target.Unlock()
	if err := errors.Join(o.edit(ctx), o.insist(ctx, "end", o.agent)); err != nil {
		return err
	} else if o.belay(ctx, nil, "rm", o.agent) == nil {
		return fmt.Errorf("work lost: %s was removed with files that had not landed", o.agent)
	} else if err := errors.Join(o.checkWorktree(), o.land(ctx)); err != nil {
		return err
	}
	return until(ctx, o.agent+" is removed", func() error {
		err := o.belay(ctx, nil, "rm", o.agent)
		if _, lookup := o.api.Agent(ctx, o.agent); fault.KindOf(lookup) == fault.NotFound {
			return nil
		}
		return err
	})
}

// await waits for a condition of the agent, and meanwhile restores it whenever a fault has stopped it.
func (o *owner) await(ctx context.Context, what string, holds func(wire.Agent) error) error {
	return until(ctx, what, func() error {
		a, err := o.api.Agent(ctx, o.agent)
		if err != nil {
			return err
		} else if a.State != "lost" && a.State != "ended" {
			return holds(a)
		} else if err := o.belay(ctx, nil, "restore", o.agent); err != nil {
			return err
		}
		o.tally(ownerRepairs, "restores", o.agent)
		return errors.New("it was " + a.State)
	})
}

func isNot(a wire.Agent) error {
	return fmt.Errorf("it is %s on %s (%s)", a.State, wire.Or(a.Login, ""), wire.Or(a.Detail, "no detail"))
}

func idle(a wire.Agent) error {
	if a.State != "idle" {
		return isNot(a)
	}
	return nil
}

func (o *owner) login(ctx context.Context) (current, other string, err error) {
	err = o.await(ctx, "it is idle", func(a wire.Agent) error {
		current = wire.Or(a.Login, "")
		return idle(a)
	})
	logins := loginsOf(o.family)
	return current, logins[(slices.Index(logins, current)+1)%len(logins)], err
}

func (o *owner) askHandoff(ctx context.Context) error {
	_, to, err := o.login(ctx)
	if err != nil {
		return err
	}
	defer o.tally(workDone, "hand-offs asked for", o.agent)
	return o.await(ctx, "it has moved to "+to, func(a wire.Agent) error {
		if a.State != "idle" {
			return isNot(a)
		} else if wire.Or(a.Login, "") == to {
			return nil
		}
		o.ledger.add(&o.ledger.asked, o.agent)
		return errors.Join(isNot(a), o.belay(ctx, nil, "handoff", o.agent, "--to", to))
	})
}

func (o *owner) hitWall(ctx context.Context) error {
	from, to, err := o.login(ctx)
	if err != nil {
		return err
	}
	o.model.setWall(from, o.now().Add(72*time.Hour)) // Beyond the clock's next jumps.
	var note string
	err = o.await(ctx, "the wall has moved it to "+to, func(a wire.Agent) error {
		if a.State == "idle" && wire.Or(a.Login, "") == to {
			return nil
		} else if a.State == "idle" && (note == "" || !o.isHeld(ctx, note)) { // A kill may have cut the last turn short of the wall.
			note, _ = o.send(ctx, "Carry on.")
		}
		return isNot(a)
	})
	if err != nil {
		return err
	}
	o.model.setWall(from, time.Time{})
	o.tally(workDone, "hand-offs at a wall", o.agent)
	return until(ctx, from+" is open", func() error { return o.api.RetryLogin(ctx, from) })
}

// edit leaves one file committed and one not.
func (o *owner) edit(ctx context.Context) error {
	committed, loose := o.ledger.newName("work")+".txt", o.ledger.newName("work")+".txt"
	for _, file := range []string{committed, loose} {
		if err := os.WriteFile(filepath.Join(o.dir, file), []byte(contentOf(file)), 0o600); err != nil {
			return err
		}
		o.files = append(o.files, file)
	}
	return until(ctx, "git commits", func() error {
		_, err := o.git(ctx, o.dir, "add", committed)
		if err == nil {
			_, err = o.git(ctx, o.dir, "commit", "-m", "Add "+committed)
		}
		return err
	})
}

func (o *owner) editAndLand(ctx context.Context) error {
	if err := o.edit(ctx); err != nil {
		return err
	}
	return o.land(ctx)
}

func (o *owner) land(ctx context.Context) error {
	return until(ctx, o.agent+" has landed", func() error {
		failure := o.belay(ctx, nil, "land", o.agent, "--test", "test -f cart.js && sleep 0.3")
		landings, err := o.api.Landings(ctx, wire.LandingQuery{Agent: o.agent, Limit: 1})
		if err != nil || len(landings) == 0 {
			return errors.Join(failure, err, errors.New("it has no landing"))
		}
		switch last := landings[0]; {
		case last.ID == o.lastLanding || last.FinishedAt == nil:
			return errors.Join(failure, errors.New("it has no new outcome"))
		case last.Status == "landed":
			o.ledger.add(&o.ledger.commits, *last.Commit)
		case wire.Or(last.Reason, "") != "nothing-to-land": // That follows a landing whose outcome a fault kept from the command.
			o.tally(ownerRepairs, "landings asked for again", o.agent, last.Detail)
			return errors.New(last.Detail)
		}
		o.ledger.add(&o.ledger.landed, o.files[o.filesLanded:]...)
		o.lastLanding, o.filesLanded = landings[0].ID, len(o.files)
		o.tally(workDone, "landings", o.agent)
		return nil
	})
}

func (o *owner) checkWorktree() error { return checkFiles(o.dir, o.files) }
