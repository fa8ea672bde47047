package main

import (
	"errors"
	"fmt"
	"slices"
	"time"
)

// trial does a job once, checks that it was done, and says how long it took.
type trial func() (time.Duration, error)

// pair compares one job done by Belay with the same or a like job done by a peer.
type pair struct {
	what, peer string
	target     float64       // for Belay's median over the peer's
	allowance  time.Duration // in place of a target: how much longer Belay may take
	rounds     int
	prepare    func(*world) (belay, peer trial, err error)
}

// measure is the whole of a bench that has one row.
func (p pair) measure(w *world) ([]row, error) {
	belay, peer, err := p.prepare(w)
	if err != nil {
		return nil, err
	}
	return p.compare(belay, peer)
}

func (p pair) compare(belay, peer trial) ([]row, error) {
	ours, theirs, err := alternate(p.rounds, belay, peer)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", p.what, err)
	case p.allowance > 0:
		return []row{excess(p.what, ours.median(), p.peer, theirs.median(), p.allowance)}, nil
	}
	return []row{ratio(p.what, ours.median(), p.peer, theirs.median(), p.target)}, nil
}

// alternate has the two sides take turns, so that the machine's load falls on both. A tenth more rounds warm them up.
func alternate(rounds int, ourTrial, theirTrial trial) (ours, theirs samples, err error) {
	warmUp := rounds / 10
	for range warmUp + rounds {
		our, ourErr := ourTrial()
		their, theirErr := theirTrial()
		if err := errors.Join(ourErr, theirErr); err != nil {
			return nil, nil, err
		}
		ours, theirs = append(ours, our), append(theirs, their)
	}
	return ours[warmUp:], theirs[warmUp:], nil
}

type samples []time.Duration

func (s samples) percentile(p int) time.Duration {
	return slices.Sorted(slices.Values(s))[(len(s)-1)*p/100]
}

// median is printed with the 95th percentile, where there are enough samples to have one.
func (s samples) median() figure {
	middle := duration(s.percentile(50))
	if len(s) >= 20 {
		middle.text += " (" + duration(s.percentile(95)).text + ")"
	}
	return middle
}

func await(what string, holds func() bool) error {
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			return fmt.Errorf("gave up waiting until %s", what)
		}
	}
	return nil
}
