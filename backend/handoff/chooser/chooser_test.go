package chooser_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"belay/backend/api/wire"
	"belay/backend/handoff/chooser"
	"belay/backend/login"
	"belay/backend/store"
	"belay/backend/usage"
)

var (
	now   = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	rules = chooser.Rules{Thresholds: map[string]float64{"5h": 90}, WaitOut: 10 * time.Minute, MaxPerHour: 2}
)

func randomOption(random *rand.Rand) chooser.Option {
	sometimes := func() bool { return random.IntN(5) == 0 }
	models := []string{"", "", "opus", "sonnet"}
	o := chooser.Option{
		Login: []login.ID{"claude:default", "claude:work", "codex:default"}[random.IntN(3)], Model: models[random.IntN(4)],
		InOrder: !sometimes(), Consented: random.IntN(2) == 0, FailedToStart: sometimes(), WalledOnly: sometimes(),
		Reserve: float64(random.IntN(2) * 20), Below: float64(random.IntN(5) / 4 * 50),
	}
	if o.Metered, o.Missing = sometimes(), sometimes(); o.Missing || sometimes() {
		o.Problem = "it cannot run"
	}
	if sometimes() {
		o.Harness = &wire.HarnessReport{Proceed: random.IntN(2) == 0}
	}
	soon := func() store.Time { return store.At(now.Add(time.Duration(random.IntN(90)-30) * time.Minute)) }
	for range random.IntN(3) {
		o.Quota.Walls = append(o.Quota.Walls, usage.Wall{Model: models[random.IntN(4)], Until: soon()})
	}
	for range random.IntN(3) {
		o.Quota.Windows = append(o.Quota.Windows, usage.Window{Name: "5h", UsedPercent: float64(random.IntN(11) * 10), ResetsAt: soon()})
	}
	return o
}

func forbidden(o chooser.Option, occasion chooser.Occasion) bool {
	for _, wall := range o.Quota.Walls {
		if wall.Until.After(now) && (wall.Model == "" || o.Model == "" || wall.Model == o.Model) {
			return true
		}
	}
	if o.Harness != nil && !o.Harness.Proceed {
		return true
	} else if o.Current { // The agent is on it already, with the owner's consent.
		return o.Problem != "" || occasion != chooser.Stopped
	}
	for _, w := range o.Quota.Windows {
		if w.ResetsAt.After(now) && w.UsedPercent >= 100-o.Reserve {
			return true
		}
	}
	return o.Missing || o.Problem != "" || o.Metered && !o.Consented || !o.InOrder || o.FailedToStart
}

func TestItNeverPicksAWalledMissingOrUnconsentedLogin(t *testing.T) {
	random, picks := rand.New(rand.NewPCG(3, 7)), 0
	for round := range 20_000 {
		options := make([]chooser.Option, 1+random.IntN(6))
		for i := range options {
			options[i] = randomOption(random)
		}
		options[random.IntN(len(options))].Current = true
		occasion := chooser.Occasion(random.IntN(3))
		choice, chosen := chooser.Choose(options, chooser.Situation{Rules: rules, Occasion: occasion, Now: now}), 0
		for i, verdict := range choice.Verdicts {
			if verdict.Chosen {
				chosen++
			}
			if verdict.Reason == "" || chosen > 1 || verdict.Chosen && forbidden(options[i], occasion) {
				t.Fatalf("round %d: %+v", round, verdict)
			}
		}
		if picks += chosen; !choice.RetryAt.IsZero() && !choice.RetryAt.After(now) {
			t.Fatalf("round %d: it would retry in the past", round)
		}
	}
	if picks < 4000 {
		t.Errorf("only %d rounds had a pick, so little was tested", picks)
	}
}

func TestTheLadder(t *testing.T) {
	type change = func(*chooser.Option)
	rung := func(id login.ID, changes ...change) chooser.Option {
		o := chooser.Option{Login: id, InOrder: true}
		for _, each := range changes {
			each(&o)
		}
		return o
	}
	current := func(o *chooser.Option) { o.Current = true }
	walled := func(model string, minutes int) change {
		return func(o *chooser.Option) {
			reset := store.At(now.Add(time.Duration(minutes) * time.Minute))
			o.Quota.Walls = []usage.Wall{{Model: model, ResetsAt: reset, Until: reset}}
		}
	}
	used := func(percent float64) change {
		return func(o *chooser.Option) {
			o.Quota.Windows = []usage.Window{{Login: o.Login, Name: "5h", UsedPercent: percent}}
		}
	}
	full := func(model string, minutes int) change {
		return func(o *chooser.Option) {
			reset := store.At(now.Add(time.Duration(minutes) * time.Minute))
			o.Quota.Windows = append(o.Quota.Windows, usage.Window{Login: o.Login, Name: "7d", Model: model, UsedPercent: 100, ResetsAt: reset})
		}
	}
	model := func(name string) change { return func(o *chooser.Option) { o.Model = name } }
	lastResort, below := func(o *chooser.Option) { o.WalledOnly = true }, func(o *chooser.Option) { o.Below = 50 }
	const a, b = "claude:default", "codex:default"
	for name, c := range map[string]struct {
		options  []chooser.Option
		occasion chooser.Occasion
		moves    []time.Time
		// want is the chosen rung's title, or words of the reasons; retry is in minutes.
		want  string
		retry float64
	}{
		"a model's wall leaves another model": {
			options:  []chooser.Option{rung(a, current, model("opus"), walled("opus", 60)), rung(a, model("sonnet"), walled("opus", 60)), rung(b)},
			occasion: chooser.Stopped, want: "Claude Code with sonnet",
		},
		"a full window that resets with that wall is the model's": {
			options:  []chooser.Option{rung(a, model("sonnet"), walled("opus", 60), full("", 60)), rung(b)},
			occasion: chooser.Stopped, want: "Claude Code with sonnet",
		},
		"but not if the model has its own": {
			options:  []chooser.Option{rung(a, model("sonnet"), walled("opus", 60), full("", 60), full("opus", 60)), rung(b)},
			occasion: chooser.Stopped, want: "Codex",
		},
		"nor if it resets at another time": {
			options:  []chooser.Option{rung(a, model("sonnet"), walled("opus", 60), full("", 90)), rung(b)},
			occasion: chooser.Stopped, want: "Codex",
		},
		"a login's wall leaves none": {
			options:  []chooser.Option{rung(a, current, model("opus"), walled("", 60)), rung(a, model("sonnet"), walled("", 60)), rung(b)},
			occasion: chooser.Stopped, want: "Codex",
		},
		"a near reset is waited out":  {options: []chooser.Option{rung(a, current, walled("", 9)), rung(b)}, occasion: chooser.Stopped, want: "waited out", retry: 9},
		"all out waits for the first": {options: []chooser.Option{rung(a, current, walled("", 60)), rung(b, walled("", 30))}, occasion: chooser.Stopped, want: "walled", retry: 30},
		"a reset keeps the agent":     {options: []chooser.Option{rung(b), rung(a, current)}, occasion: chooser.Stopped, want: "Claude Code"},
		"no early move to as bad":     {options: []chooser.Option{rung(a, current, used(92)), rung(b, used(91))}, occasion: chooser.Early, want: "past the threshold too"},
		"but a forced one":            {options: []chooser.Option{rung(a, current, walled("", 60)), rung(b, used(91))}, occasion: chooser.Stopped, want: "Codex"},
		"a last resort is not early":  {options: []chooser.Option{rung(a, current, used(92)), rung(b, lastResort)}, occasion: chooser.Early, want: "every rung above"},
		"a last resort at a wall":     {options: []chooser.Option{rung(a, current, walled("", 60)), rung(b, lastResort)}, occasion: chooser.Stopped, want: "Codex"},
		"below needs a reading":       {options: []chooser.Option{rung(b, below)}, want: "no reading"},
		"below with one":              {options: []chooser.Option{rung(b, below, used(49))}, want: "Codex"},
		"the legs are capped": {
			options: []chooser.Option{rung(b)}, occasion: chooser.Stopped, want: "max_per_hour", retry: 20,
			moves: []time.Time{now.Add(-2 * time.Hour), now.Add(-40 * time.Minute), now},
		},
	} {
		choice := chooser.Choose(c.options, chooser.Situation{Rules: rules, Occasion: c.occasion, Moves: c.moves, Now: now})
		chosen, found := choice.Chosen()
		said := choice.Why + choice.Verdicts[len(c.options)-1].Reason
		if found && chosen.Title() != c.want || !found && (!strings.Contains(said, c.want) || strings.HasPrefix(c.want, "C")) ||
			max(choice.RetryAt.Sub(now).Minutes(), 0) != c.retry {
			t.Errorf("%s: chose %v %s, saying %q, until %s", name, found, chosen.Login, said, choice.RetryAt)
		}
	}
}

func TestWorkIsBlockedOnlyWhenNoOtherLoginIsReadyOrWillReset(t *testing.T) {
	walled := usage.Quota{Walls: []usage.Wall{{Until: store.At(now.Add(time.Hour))}}}
	own := chooser.Option{Login: "claude:default", InOrder: true, Current: true, Quota: walled}
	refused := chooser.Option{Login: "codex:default", InOrder: true, Harness: &wire.HarnessReport{Reason: "A file was edited."}}
	for name, c := range map[string]struct {
		last            chooser.Option
		chosen, blocked bool
	}{
		"ready":      {last: chooser.Option{Login: "gemini:default", InOrder: true}, chosen: true},
		"walled":     {last: chooser.Option{Login: "gemini:default", InOrder: true, Quota: walled}},
		"signed out": {last: chooser.Option{Login: "gemini:default", InOrder: true, Readiness: login.Readiness{Problem: "signed out"}}, blocked: true},
	} {
		choice := chooser.Choose([]chooser.Option{own, refused, c.last}, chooser.Situation{Rules: rules, Occasion: chooser.Stopped, Now: now})
		_, blocked := choice.Blocked(own.Login)
		if v := choice.Verdicts[1]; choice.Verdicts[2].Chosen != c.chosen || blocked != c.blocked || v.Pickable || !strings.Contains(v.Reason, "A file was edited") {
			t.Errorf("with a last login that is %s: blocked is %v in %+v", name, blocked, choice)
		}
	}
}
