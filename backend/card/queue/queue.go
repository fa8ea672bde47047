// Package queue decides which cards start, and why the others wait. It is pure: the caller brings the state and the time.
package queue

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

const (
	// MaxPriority bounds a priority, above and below 0.
	MaxPriority = 100
	// HeadStart is the wait that one step of priority is worth. So only so many later cards can pass an earlier one.
	HeadStart = time.Hour
)

// Card is what the scheduler knows of one.
type Card struct {
	ID string
	// Repo has one spelling for each repository, and Leases are as CleanLeases returned them.
	Repo   string
	Leases []string
	// Priority is higher for a card that should start sooner.
	Priority int
	// Since is when it first joined the queue. A card that keeps this between stations keeps its place.
	Since time.Time
	// After lists the cards that must be done first.
	After []string
	// ParkedUntil keeps it waiting until then.
	ParkedUntil time.Time
	// NoLogin says why no login is ready for it. It is "" when one is, or when its station needs none.
	NoLogin string
}

func (c Card) leases() []string {
	if len(c.Leases) == 0 {
		return []string{Everything}
	}
	return c.Leases
}

func (c Card) rank() time.Time {
	return c.Since.Add(-time.Duration(max(-MaxPriority, min(c.Priority, MaxPriority))) * HeadStart)
}

// State is all that a decision rests on.
type State struct {
	Now time.Time
	// Limit is how many cards may run at once.
	Limit int
	// Running cards take a place and hold their leases.
	Running []Card
	// Waiting cards are ordered by priority and age, and where those are equal, as given.
	Waiting []Card
	// Ended has the dependencies that have ended: true for done, false for failed or killed.
	Ended map[string]bool
}

// Reason is the kind of thing that a card waits for.
type Reason string

// The reasons, of which the first that applies is given.
const (
	DependencyFailed Reason = "dependency-failed"
	Dependency       Reason = "dependency"
	Parked           Reason = "parked"
	NoLogin          Reason = "no-login"
	Lease            Reason = "lease"
	Limit            Reason = "limit"
	// Turn means that a card ahead waits for an overlapping lease.
	Turn Reason = "turn"
)

// Wait says why a card does not start.
type Wait struct {
	ID     string
	Reason Reason
	// Blocker is the card in its way, if one is.
	Blocker string
	// Text is the reason in words.
	Text string
}

// Plan is a decision.
type Plan struct {
	// Start lists cards that may all start now, best first.
	Start []string
	Waits []Wait
	// Wake is when the first parked card is due, or zero.
	Wake time.Time
}

// Decide goes through the waiting cards in order. One that lacks only a lease keeps its paths from those behind it, so
// a stream of narrow leases cannot starve a wide one.
func Decide(s State) (plan Plan) {
	held, wanted := newClaims(), newClaims()
	for _, card := range s.Running {
		held.add(card)
	}
	waiting := slices.Clone(s.Waiting)
	slices.SortStableFunc(waiting, func(a, b Card) int { return a.rank().Compare(b.rank()) })
	for _, card := range waiting {
		if due := card.ParkedUntil; due.After(s.Now) && (plan.Wake.IsZero() || due.Before(plan.Wake)) {
			plan.Wake = due
		}
		wait, unready := s.unready(card)
		if !unready {
			if other, found := held.against(card); found {
				wait = Wait{Reason: Lease, Blocker: other.card, Text: fmt.Sprintf("card %s holds %s", other.card, other.lease)}
			} else if len(s.Running)+len(plan.Start) >= s.Limit {
				wait = Wait{Reason: Limit, Text: fmt.Sprintf("the limit of %d at once is reached", s.Limit)}
			} else if other, found := wanted.against(card); found {
				wait = Wait{Reason: Turn, Blocker: other.card, Text: fmt.Sprintf("card %s is ahead, and waits for %s", other.card, other.lease)}
			} else {
				held.add(card)
				plan.Start = append(plan.Start, card.ID)
				continue
			}
			wanted.add(card)
		}
		wait.ID = card.ID
		plan.Waits = append(plan.Waits, wait)
	}
	return plan
}

// unready finds what would stop a card even on an empty floor. Such a card keeps nothing from the others.
func (s State) unready(card Card) (wait Wait, found bool) {
	for _, id := range card.After {
		if done, ended := s.Ended[id]; ended && !done {
			return Wait{Reason: DependencyFailed, Blocker: id, Text: fmt.Sprintf("it needs card %s, which ended unfinished; retry that card", id)}, true
		} else if !ended && !found {
			wait, found = Wait{Reason: Dependency, Blocker: id, Text: fmt.Sprintf("it needs card %s to be done", id)}, true
		}
	}
	switch {
	case found:
		return wait, true
	case card.ParkedUntil.After(s.Now):
		return Wait{Reason: Parked, Text: cmp.Or(card.NoLogin, "it is parked until a reset")}, true
	case card.NoLogin != "":
		return Wait{Reason: NoLogin, Text: card.NoLogin}, true
	}
	return wait, false
}
