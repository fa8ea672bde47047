package agent

import (
	"cmp"
	"time"

	"belay/backend/client"
)

const (
	// A client that shows nothing known for this long is probably waiting at a screen of its own.
	startPatience = 30 * time.Second
	// An interrupt may leave no hook and no record, so a prompt at rest for this long ends a turn.
	restEndsTurn = 3 * time.Second

	restMeansReady = 400 * time.Millisecond
)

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
		return NeedsInput, "it has not reached its prompt"
	}
	return Starting, ""
}

func atRest(prompt client.Prompt) bool {
	return !prompt.Working && (prompt.Reason == client.ReasonEmpty || prompt.Reason == client.ReasonDraft)
}
