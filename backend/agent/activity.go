package agent

import (
	"cmp"
	"time"

	"belay/backend/client"
	"belay/backend/clock"
	"belay/backend/loop"
)

const (
	// A client that shows nothing known for this long is probably waiting at a screen of its own.
	startPatience = 30 * time.Second
	// An interrupt may leave no hook and no record, so a prompt at rest for this long ends a turn.
	restEndsTurn = 3 * time.Second

	restMeansReady = 400 * time.Millisecond
)

// NoPromptYet is the detail of a client that is slow to start, or waits at a screen that Belay does not know.
const NoPromptYet = "it has not reached its prompt"

// activityOf judges a client's leg. A dialog that the person opened between turns is not a call for them.
func activityOf(p Progress, prompt client.Prompt, age time.Duration, typed bool) (State, string) {
	dialog, unknown := prompt.Reason == client.ReasonDialog, prompt.Reason == client.ReasonUnknown
	startingUp := !p.Ready || p.Turns == 0 && !typed
	switch {
	case dialog && (startingUp || p.TurnOpen || p.Asking), unknown && p.Asking:
		if p.Asking {
			return NeedsInput, cmp.Or(p.Question, prompt.Question, "a dialog is open")
		}
		return NeedsInput, cmp.Or(prompt.Question, "a dialog is open")
	case p.TurnOpen || prompt.Working && p.Ready:
		return Working, ""
	case p.Ready:
		return Idle, ""
	case age >= startPatience:
		return NeedsInput, NoPromptYet
	}
	return Starting, ""
}

func atRest(prompt client.Prompt) bool {
	return !prompt.Working && (prompt.Reason == client.ReasonEmpty || prompt.Reason == client.ReasonDraft)
}

// judge sets the activity.
func (v *supervisor) judge(a *Agent, prompt client.Prompt) {
	p, now := &a.Progress, clock.Now()
	switch {
	case p.Exit != nil:
		if a.Activity == NeedsInput {
			a.Activity, a.Detail = Idle, ""
		}
		return
	case a.Login == "":
		if p.PID != 0 {
			a.Activity = Working
		}
		if p.turnIsOver() { // It reports its turns as runtime events.
			a.Activity = Idle
		}
		return
	case p.PID == 0: // Its leg has yet to be launched, or could not be.
		return
	case !atRest(prompt):
		v.restSince = time.Time{}
	case v.restSince.IsZero() || v.restSince.Before(p.TurnStart) || v.restSince.After(now):
		v.restSince = now
	}
	if v.interruptedAt.After(now) { // The clock was set back.
		v.interruptedAt = time.Time{}
	}
	p.Level = cmp.Or(prompt.Level, p.Level)
	if !v.restSince.IsZero() {
		// Some clients draw their prompt for a moment before a start-up dialog.
		p.Ready = p.Ready || now.Sub(v.restSince) >= restMeansReady
		if p.TurnOpen && (now.Sub(v.restSince) >= restEndsTurn || v.interruptedAt.After(p.TurnStart)) {
			p.endTurn(now)
		}
		p.EndKnown = p.EndKnown || v.interruptedAt.After(p.TurnStart)
	}
	activity, detail := activityOf(*p, prompt, now.Sub(a.LegStart.Time).Abs(), v.lastTyped.After(a.LegStart.Time))
	if activity != a.Activity { // A dialog's wording changes as the person moves through it.
		a.Activity, a.Detail = activity, ""
		if detail != "" {
			a.Detail = summary(detail, v.env)
		}
	}
}

func awaitsSubagents(p Progress) bool { return !p.TurnOpen && len(p.Subagents) > 0 }

func (v *supervisor) deadline(a Agent) (next time.Time) {
	p := a.Progress
	switch {
	case p.Exit != nil || a.Login == "" || p.PID == 0:
		return next
	case !v.restSince.IsZero() && !p.Ready:
		next = v.restSince.Add(restMeansReady)
	case !v.restSince.IsZero() && p.TurnOpen:
		next = v.restSince.Add(restEndsTurn)
	case awaitsSubagents(p): // One that fails between turns may report nothing.
		next = clock.Now().Add(10 * time.Second)
	case a.Activity == Starting:
		next = a.LegStart.Add(startPatience)
	}
	if p.Transcript != "" && p.Transcript != v.transcript.path && p.Turns > 0 && (p.TurnOpen || clock.Within(p.TurnEnd, time.Minute)) {
		next = loop.Earliest(next, clock.Now().Add(500*time.Millisecond))
	}
	return next
}
