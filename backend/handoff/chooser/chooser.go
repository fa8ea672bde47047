// Package chooser picks the next login, and says why it passed over each of the others. It is pure.
package chooser

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"belay/backend/api/wire"
	"belay/backend/config"
	"belay/backend/login"
	"belay/backend/loop"
	"belay/backend/plain"
	"belay/backend/usage"
)

// Option is one rung of the ladder, with all that bears on choosing it.
type Option struct {
	Login login.ID
	// Model is "" for whichever the client picks.
	Model string
	// Below and WalledOnly are the rung's conditions, and Reserve the percentage of its windows that is kept back.
	Below, Reserve float64
	WalledOnly     bool
	// InOrder means that the chooser may pick it, and Consented that the owner has agreed to its bill, if it has one.
	InOrder, Consented bool
	// Current is the rung that the agent is on.
	Current bool
	// Using is the model in use there, which is more exact than Model.
	Using string
	// FailedToStart is set once it has failed in this hand-off.
	FailedToStart bool
	login.Readiness
	Quota usage.Quota
	// Harness is nil while the harness is off, or has not been asked.
	Harness *wire.HarnessReport
}

// Refused reports whether the strict harness keeps work from it.
func (o Option) Refused() bool { return o.Harness != nil && !o.Harness.Proceed }

// OptionOf is a rung of an order.
func OptionOf(rung config.Rung, consented bool) Option {
	id, _ := login.Parse(rung.Login) // Orders and requests are checked as they come in.
	return Option{
		Login: id, Model: rung.Model, Below: float64(rung.Below), WalledOnly: rung.WalledOnly, InOrder: true, Consented: consented,
	}
}

// Title is the rung's name for people.
func (o Option) Title() string {
	if o.Model == "" {
		return o.Login.Title()
	}
	return o.Login.Title() + " with " + o.Model
}

// Occasion is why a choice is being made.
type Occasion int

// The occasions.
const (
	// Asked is by a person, whom no cap holds back.
	Asked Occasion = iota
	// Stopped means that the agent cannot go on as it is. Its own rung counts again once that has reset.
	Stopped
	// Early means that the agent could go on, so only a rung that is under the thresholds is worth the move.
	Early
)

// Rules are the owner's.
type Rules struct {
	// Thresholds are percentages by a window's name. 0 is off.
	Thresholds map[string]float64
	// WaitOut is how near a reset must be for waiting to beat moving.
	WaitOut    time.Duration
	MaxPerHour int
}

// Situation is everything but the options.
type Situation struct {
	Rules
	Occasion Occasion
	// Moves are the times of the agent's automatic hand-offs, oldest first.
	Moves []time.Time
	Now   time.Time
}

// Verdict is the chooser's word on one option.
type Verdict struct {
	Option
	Chosen bool
	// Pickable means that a person may name it, even if the chooser would not.
	Pickable bool
	Reason   string

	ready bool
	// out means that it cannot work at all. It is then back at opens, if that is known.
	out   bool
	opens time.Time
}

// Choice is a verdict on each option, in their order. At most one is chosen.
type Choice struct {
	Verdicts []Verdict
	// When none is chosen, RetryAt is the first instant at which one might be, or zero. Why is set if one was ready.
	RetryAt time.Time
	Why     string
}

// Chosen is the verdict of the option that was chosen, if one was.
func (c Choice) Chosen() (Verdict, bool) {
	if i := slices.IndexFunc(c.Verdicts, func(v Verdict) bool { return v.Chosen }); i >= 0 {
		return c.Verdicts[i], true
	}
	return Verdict{}, false
}

// Refused is the first option that the strict harness refused, if none was chosen.
func (c Choice) Refused() (Verdict, bool) {
	i := slices.IndexFunc(c.Verdicts, Verdict.Refused)
	if _, found := c.Chosen(); found || i < 0 {
		return Verdict{}, false
	}
	return c.Verdicts[i], true
}

// Blocked is Refused, if waiting would open no login but the one that the work is on.
func (c Choice) Blocked(own login.ID) (Verdict, bool) {
	if c.Why != "" || slices.ContainsFunc(c.Verdicts, func(v Verdict) bool { return v.InOrder && v.Login != own && !v.opens.IsZero() }) {
		return Verdict{}, false
	}
	return c.Refused()
}

// Choose judges a ladder, best rung first.
func Choose(options []Option, s Situation) (c Choice) {
	best, allAboveOut := -1, true
	var ownReset time.Time
	for i, option := range options {
		v := judge(option, s, allAboveOut)
		allAboveOut = allAboveOut && (v.out || !v.InOrder)
		if v.ready && (best < 0 || v.Current) { // Staying keeps everything, so a rung that has reset wins.
			best = i
		}
		if v.Current && v.out {
			ownReset = v.opens
		}
		if v.InOrder {
			c.RetryAt = loop.Earliest(c.RetryAt, v.opens)
		}
		c.Verdicts = append(c.Verdicts, v)
	}
	recent := slices.DeleteFunc(slices.Clone(s.Moves), func(at time.Time) bool { return s.Now.Sub(at) >= time.Hour })
	switch {
	case best < 0:
	case s.Occasion == Stopped && !ownReset.IsZero() && ownReset.Sub(s.Now) < s.WaitOut:
		c.RetryAt, c.Why = ownReset, "its own reset is near, so it is waited out"
	case s.Occasion != Asked && len(recent) >= s.MaxPerHour:
		c.Why = fmt.Sprintf("it has made %d hand-offs in an hour, and the setting handoff.max_per_hour allows no more", len(recent))
		if c.RetryAt = (time.Time{}); s.MaxPerHour > 0 {
			c.RetryAt = recent[len(recent)-s.MaxPerHour].Add(time.Hour)
		}
	default:
		c.Verdicts[best].Chosen, c.RetryAt = true, time.Time{}
	}
	for i := range c.Verdicts {
		if v := &c.Verdicts[i]; v.ready && i != best {
			v.Reason += ", but comes after " + c.Verdicts[best].Title()
		}
	}
	return c
}

func judge(o Option, s Situation, allAboveOut bool) Verdict {
	v, title := Verdict{Option: o}, o.Title()
	wall, walled := o.wall(s.Now)
	fullest, read := o.Fullest(s.Now, func(usage.Window) bool { return true })
	hot, isHot := o.PastThreshold(s.Rules, s.Now)
	switch {
	case o.Problem != "":
		v.out, v.Reason = true, o.Problem
	case o.Refused():
		v.out, v.Reason = true, title+" is blocked, as "+strings.TrimRight(o.Harness.Reason, ".")
	case walled && wall.Model != "":
		v.out, v.opens = true, wall.Until.Time
		v.Reason = fmt.Sprintf("%s is walled for %s, which %s", o.Login.Title(), wall.Model, wall.Back(s.Now))
	case walled:
		v.out, v.opens, v.Reason = true, wall.Until.Time, title+" is walled and "+wall.Back(s.Now)
	case o.Current && s.Occasion != Stopped:
		v.Reason = title + " is the login that the agent is on"
	case o.Current:
		v.ready, v.Pickable, v.Reason = true, true, title+" has reset"
	default:
		v.Pickable = true
		switch {
		case fullest.UsedPercent >= 100 && !fullest.ResetsAt.IsZero():
			v.out, v.opens = true, fullest.ResetsAt.Time
			v.Reason = fullest.String() + ", which resets at " + plain.Moment(v.opens, s.Now)
		case o.FailedToStart:
			v.out, v.Reason = true, title+" failed to start"
		case !o.InOrder:
			v.Reason = title + " is not in the order"
		case o.Metered && !o.Consented:
			v.out, v.Reason = true, title+" is billed per token; name it in the order to allow that"
		case o.Reserve > 0 && fullest.UsedPercent >= 100-o.Reserve:
			v.opens, v.Reason = fullest.ResetsAt.Time, fmt.Sprintf("%s, and the last %.0f%% is reserved", fullest, o.Reserve)
		case o.Below > 0 && !read:
			v.Reason = fmt.Sprintf("%s is for use below %.0f%%, and has no reading", title, o.Below)
		case o.Below > 0 && fullest.UsedPercent >= o.Below:
			v.opens, v.Reason = fullest.ResetsAt.Time, fmt.Sprintf("%s, and is for use below %.0f%%", fullest, o.Below)
		case o.WalledOnly && !allAboveOut:
			v.Reason = title + " is only for when every rung above it is out"
		case s.Occasion == Early && isHot:
			v.opens, v.Reason = hot.ResetsAt.Time, hot.String()+", which is past the threshold too"
		default:
			v.ready, v.Reason = true, title+" is ready"
		}
	}
	return v
}

// wall is the one that lasts longest of those that close the rung.
func (o Option) wall(now time.Time) (last usage.Wall, walled bool) {
	for _, wall := range o.Quota.Walls {
		if wall.Until.After(now) && usage.Covers(wall.Model, cmp.Or(o.Using, o.Model)) && wall.Until.After(last.Until.Time) {
			last, walled = wall, true
		}
	}
	return last, walled
}

// Fullest is the most used of the rung's current windows that count. One model's window binds only a rung that is
// known to use that model.
func (o Option) Fullest(now time.Time, counts func(usage.Window) bool) (fullest usage.Window, found bool) {
	for _, w := range o.Quota.Windows {
		model, scope := cmp.Or(o.Using, o.Model), o.Quota.ScopeOf(w)
		applies := scope == "" || model != "" && usage.Covers(scope, model)
		if applies && (w.ResetsAt.IsZero() || w.ResetsAt.After(now)) && counts(w) && (!found || w.UsedPercent > fullest.UsedPercent) {
			fullest, found = w, true
		}
	}
	return fullest, found
}

// PastThreshold finds a window past which an agent should leave at a clean boundary.
func (o Option) PastThreshold(rules Rules, now time.Time) (usage.Window, bool) {
	return o.Fullest(now, func(w usage.Window) bool {
		return rules.Thresholds[w.Name] > 0 && w.UsedPercent >= rules.Thresholds[w.Name]
	})
}
