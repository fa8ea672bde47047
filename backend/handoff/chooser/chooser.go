// Package chooser picks the next login, and says why it passed over each of the others. It is pure.
package chooser

import (
	"time"

	"belay/backend/login"
	"belay/backend/usage"
)

// Option is one login, with all that bears on choosing it.
type Option struct {
	Login login.ID
	// InOrder means that the chooser may pick it, and Consented that the owner named it, bill or no bill.
	InOrder, Consented bool
	// Current is the login that the work is leaving.
	Current bool
	// FailedToStart is set once it has failed in this hand-off.
	FailedToStart bool
	login.Readiness
	Quota usage.Quota
}

// Verdict is the chooser's word on one option.
type Verdict struct {
	Login  login.ID
	Chosen bool
	// Pickable means that a person may name it, even if the chooser would not.
	Pickable bool
	Reason   string
}

// Choose gives a verdict on each option, best first. At most one is chosen.
func Choose(options []Option, now time.Time) []Verdict {
	verdicts := make([]Verdict, len(options))
	var chosen login.ID
	for i, option := range options {
		verdict := judge(option, now)
		if verdict.Chosen && chosen != "" {
			verdict.Chosen, verdict.Reason = false, option.Login.Title()+" is ready, but comes after "+chosen.Title()
		} else if verdict.Chosen {
			chosen = option.Login
		}
		verdicts[i] = verdict
	}
	return verdicts
}

func judge(option Option, now time.Time) Verdict {
	verdict, title := Verdict{Login: option.Login}, option.Login.Title()
	wall, walled := standingWall(option.Quota, now)
	switch {
	case walled:
		verdict.Reason = title + " is walled and " + wall.Back(now)
	case option.Current:
		verdict.Reason = title + " is the login that the agent is on"
	case option.Problem != "":
		verdict.Reason = option.Problem
	case option.FailedToStart:
		verdict.Pickable, verdict.Reason = true, title+" failed to start"
	case !option.InOrder:
		verdict.Pickable, verdict.Reason = true, title+" is not in the order"
	case option.Metered && !option.Consented:
		verdict.Pickable, verdict.Reason = true, title+" is billed per token; name it in the order to allow that"
	default:
		verdict.Chosen, verdict.Pickable, verdict.Reason = true, true, title+" is the first in the order that is ready"
	}
	return verdict
}

func standingWall(quota usage.Quota, now time.Time) (usage.Wall, bool) {
	for _, wall := range quota.Walls {
		if wall.Until.After(now) {
			return wall, true
		}
	}
	return usage.Wall{}, false
}
