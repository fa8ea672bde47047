// Package week simulates a week of one agent on three logins, with the real chooser. docs/performance.md gives the model.
package week

import (
	"fmt"
	"math/rand/v2"
	"time"

	"belay/backend/handoff/chooser"
	"belay/backend/login"
	"belay/backend/store"
	"belay/backend/usage"
)

// The model. Work is counted in minutes at the average rate of spending.
const (
	hoursPerDay       = 10
	fiveHourAllowance = 150
	weeklyAllowance   = 30 * 60
	// A new leg spends this much, and takes as long, on reading itself in.
	handoffMinutes = 3
	weeks          = 50
)

type window struct {
	name      string
	length    time.Duration
	allowance float64
	used      float64
	resetsAt  time.Time
}

type account [2]window

// spend starts a window at its first use, as the vendors do.
func (a *account) spend(work float64, now time.Time) {
	for i := range a {
		w := &a[i]
		if !w.resetsAt.After(now) {
			w.used, w.resetsAt = 0, now.Add(w.length)
		}
		w.used += work
	}
}

func (a *account) quota(now time.Time) (quota usage.Quota) {
	for _, w := range a {
		if w.resetsAt.After(now) {
			quota.Windows = append(quota.Windows, usage.Window{Name: w.name, UsedPercent: 100 * w.used / w.allowance, ResetsAt: store.At(w.resetsAt)})
			if w.used >= w.allowance {
				quota.Walls = append(quota.Walls, usage.Wall{Until: store.At(w.resetsAt)})
			}
		}
	}
	return quota
}

// stalled is the time in one week for which there was work and none was done.
func stalled(seed uint64, logins int) (total time.Duration) {
	random, start := rand.New(rand.NewPCG(seed, 0)), time.Date(2026, 1, 5, 0, 0, 0, 0, time.UTC)
	accounts := make([]account, logins)
	for i := range accounts {
		accounts[i] = account{{name: "5h", length: 5 * time.Hour, allowance: fiveHourAllowance}, {name: "7d", length: 7 * 24 * time.Hour, allowance: weeklyAllowance}}
	}
	situation := chooser.Situation{Rules: chooser.Rules{Thresholds: map[string]float64{"5h": 90, "7d": 95}, WaitOut: 10 * time.Minute, MaxPerHour: 10}}
	var on, readingIn int
	var rate float64
	for minute := range 7 * 24 * 60 {
		if minute%60 == 0 {
			rate = 0.5 + random.Float64()
		}
		boundary := random.IntN(8) == 0
		if minute/60%24 >= hoursPerDay {
			continue
		}
		situation.Now, situation.Occasion = start.Add(time.Duration(minute)*time.Minute), chooser.Early
		options := make([]chooser.Option, logins)
		for i := range options {
			options[i] = chooser.Option{Login: login.ID(fmt.Sprint(i)), InOrder: true, Current: i == on, Quota: accounts[i].quota(situation.Now)}
		}
		_, hot := options[on].PastThreshold(situation.Rules, situation.Now)
		if len(options[on].Quota.Walls) > 0 {
			situation.Occasion = chooser.Stopped
		}
		if situation.Occasion == chooser.Stopped || hot && boundary {
			for i, verdict := range chooser.Choose(options, situation).Verdicts {
				if verdict.Chosen {
					on, readingIn, situation.Moves = i, handoffMinutes, append(situation.Moves, situation.Now)
				}
			}
		}
		walled := len(options[on].Quota.Walls) > 0
		if !walled {
			accounts[on].spend(rate, situation.Now)
		}
		if walled || readingIn > 0 {
			total, readingIn = total+time.Minute, max(readingIn-1, 0)
		}
	}
	return total
}

// Report gives the mean over seeded weeks, so it is the same on every machine.
func Report() string {
	var belay, alone time.Duration
	for seed := range uint64(weeks) {
		belay, alone = belay+stalled(seed, 3), alone+stalled(seed, 1)
	}
	return fmt.Sprintf("Of %d working hours, %.1f were stalled with Belay and three logins, and %.1f with waiting alone.",
		7*hoursPerDay, belay.Hours()/weeks, alone.Hours()/weeks)
}
