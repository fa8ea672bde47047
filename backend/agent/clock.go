package agent

import (
	"slices"
	"time"
)

// A client's times may be rounded up by this much.
const clientRounding = time.Second

// followClock keeps the order of things when the clock has been set back. Whatever lies ahead of now came before the
// change, so it is put just before the first thing that came after.
func (n *news) followClock(p *Progress, now time.Time) {
	first := now
	if len(n.facts) > 0 && n.facts[0].at.Before(now) {
		first = n.facts[0].at
	}
	before := first.Add(-time.Millisecond)
	instants := []*time.Time{&p.TurnStart, &p.TurnEnd, &p.PromptedAt, &p.RepliedAt, &p.StatusAt, &p.NotesAskedAt, &p.ReadUntil}
	if p.Wall != nil && p.Wall.At.After(now) {
		p.Wall = new(*p.Wall) // The stored progress shares the old one.
		instants = append(instants, &p.Wall.At)
	}
	for _, at := range instants {
		if at.After(now) {
			*at = before
		}
	}
	if ahead := slices.IndexFunc(n.facts, func(f timedFact) bool { return f.at.After(now.Add(clientRounding)) }); ahead >= 0 {
		for i := range n.facts[ahead:] {
			n.facts[ahead+i].at = before
		}
		n.facts = slices.Concat(n.facts[ahead:], n.facts[:ahead])
	}
}
