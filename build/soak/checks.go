//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"belay/backend/api/wire"
	"belay/backend/environ"
	"belay/backend/event"
)

func checkMail(accepted []string, h heard) (err error) {
	for _, note := range accepted {
		if len(h.notes[note]) == 0 && !h.quoted[note] {
			err = errors.Join(err, fmt.Errorf("message lost: the model never heard %s", note))
		}
	}
	for note, places := range h.notes {
		if len(places) > 1 {
			err = errors.Join(err, fmt.Errorf("message repeated: the model heard %s %d times", note, len(places)))
		}
	}
	return err
}

func checkFiles(dir string, files []string) (err error) {
	for _, file := range files {
		if text, _ := os.ReadFile(filepath.Join(dir, file)); string(text) != contentOf(file) {
			err = errors.Join(err, fmt.Errorf("work lost: %s in %s holds %q", file, dir, text))
		}
	}
	return err
}

func checkStream(events []wire.Event) error {
	for i := 1; i < len(events); i++ {
		if events[i].ID != events[i-1].ID+1 {
			return fmt.Errorf("the event stream went from %d to %d", events[i-1].ID, events[i].ID)
		}
	}
	return nil
}

// checkHandoffs wants a cause of its own for each hand-off, each leg started once, and no more opening prompts than legs.
func checkHandoffs(events []wire.Event, h heard, asked []string) (err error) {
	caused, started, laterLegs := map[string]bool{}, map[string]bool{}, map[string]int{}
	for _, e := range events {
		agent := wire.Or(e.Agent, "")
		switch e.Type {
		case "handoff.failed", "leg.walled":
			caused[agent] = true
		case "agent.restored": // It may still be at a wall.
			caused[agent] = true
			laterLegs[agent]++
		case "handoff.ending":
			if ask := slices.Index(asked, agent); ask >= 0 && e.Actor == event.Owner && !caused[agent] {
				asked = slices.Concat(asked[:ask], asked[ask+1:])
			} else if !caused[agent] {
				err = errors.Join(err, fmt.Errorf("hand-off made twice: event %d, of %s, has no cause", e.ID, agent))
			}
		case "handoff.starting":
			caused[agent] = false
			laterLegs[agent]++
		case "leg.started":
			leg := fmt.Sprint("leg ", e.Data["leg"], " of ", agent)
			if started[leg] {
				err = errors.Join(err, fmt.Errorf("hand-off made twice: %s was started again", leg))
			}
			started[leg] = true
		}
	}
	for agent, places := range h.openings {
		if started["leg 1 of "+agent] && len(places) > laterLegs[agent] {
			err = errors.Join(err, fmt.Errorf("hand-off made twice: %s was told to take over %d times in %d legs", agent, len(places), laterLegs[agent]))
		}
	}
	return err
}

// failures are the events that need an attention item, with its kinds.
var failures = map[string][]string{
	"agent.lost":         {"lost"},
	"leg.error":          {"error"},
	"mail.unconfirmed":   {"message"},
	"card.failed":        {"card-failed"},
	"card.waiting-human": {"card-stuck"},
}

// checkTold wants each failure's item to have been raised in its transaction, or to be open already.
func checkTold(events []wire.Event) (err error) {
	const nearby = 8 // No transaction has more events.
	for i, failure := range events {
		kinds, told := failures[failure.Type], false
		if failure.Type == "land.bounced" && failure.Agent != nil && failure.Data["reason"] != "nothing-to-land" {
			kinds = []string{"land-bounced"}
		}
		if kinds == nil {
			continue
		}
		for j, e := range events[:min(i+nearby, len(events))] {
			kind, _ := e.Data["kind"].(string)
			if wire.Or(e.Agent, "") == wire.Or(failure.Agent, "") && slices.Contains(kinds, kind) {
				told = raises(e, kinds...) || told && j > i
			}
		}
		if !told {
			err = errors.Join(err, fmt.Errorf("failure untold: event %d, %s: %s", failure.ID, failure.Type, failure.Text))
		}
	}
	return err
}

func checkNoOrphans(left []process) (err error) {
	for _, p := range left {
		err = errors.Join(err, fmt.Errorf("orphan: %d, %q, in %s", p.pid, p.command, p.dir))
	}
	return err
}

// checkOneLegEach finds a process that has outlived its leg. A listing is no instant, so a second one must agree.
func checkOneLegEach(all []process, again func() []process) error {
	first := map[string]process{}
	for _, p := range all {
		agent, leg := p.env.Get(environ.AgentVar), p.env.Get(environ.LegVar)
		if other, seen := first[agent]; !seen && leg != "" {
			first[agent] = p
		} else if leg != "" && other.env.Get(environ.LegVar) != leg &&
			slices.ContainsFunc(again(), func(still process) bool { return still.pid == other.pid }) {
			return fmt.Errorf("orphan: %s runs two legs at once, in %q and %q", agent, other.command, p.command)
		}
	}
	return nil
}
