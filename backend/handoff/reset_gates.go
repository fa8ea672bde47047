package handoff

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"belay/backend/agent"
	"belay/backend/attention"
	"belay/backend/client"
	"belay/backend/clock"
	"belay/backend/fault"
	"belay/backend/files"
	"belay/backend/handoff/bundle"
	"belay/backend/mail"
	"belay/backend/store"
)

const (
	// A state that has not changed for this long is complete.
	stillFor     = 2 * time.Second
	maxStateSize = 8 << 20
	// A turn that goes on for this long after the save is interrupted, once, and given half as long again.
	quietPatience = time.Minute
	// The command waits this long for a prompt that is occupied.
	clearPatience = 30 * time.Second
	// Some clients name their fresh conversation only at its first prompt.
	freshPatience = 2 * time.Second
	resetTick     = 300 * time.Millisecond
)

func resetKey(name string) string { return "reset:" + name }

// checkState names the gate that a saved state fails, if any, and says when it was written.
func checkState(path string, plan resetPlan) (gate, why string, savedAt time.Time) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return "missing", "no state was saved in " + path, savedAt
	} else if info.Size() > maxStateSize {
		return "too-large", fmt.Sprintf("the saved state is over %d MiB", maxStateSize>>20), savedAt
	}
	text, _ := files.ReadText(path) // A file that cannot be read has no stamp.
	first, _, _ := strings.Cut(strings.TrimSpace(string(text)), "\n")
	switch {
	case !strings.EqualFold(strings.Join(strings.Fields(first), " "), bundle.Stamp(plan.Nonce)):
		return "wrong-nonce", "the first line of " + path + " is not this reset's stamp", savedAt
	case len(text) < plan.MinBytes:
		return "too-small", fmt.Sprintf("the saved state has %d bytes, and %d are needed", len(text), plan.MinBytes), savedAt
	case time.Since(info.ModTime()).Abs() < stillFor:
		return "still-growing", "the state is still being written", savedAt
	}
	return "", "", info.ModTime()
}

// advanceReset takes a reset one step on, or fails it at a gate.
func (s *Service) advanceReset(ctx context.Context, a agent.Agent, r reset) error {
	plan := &r.Plan.V
	m, err := mail.Get(ctx, s.agents.DB, plan.Message)
	if err != nil && fault.KindOf(err) != fault.NotFound {
		return err
	}
	switch movedOn := a.Progress.PromptedAt.After(plan.SavedAt); {
	case r.Step == clearing && m.Status == mail.Delivered:
		return s.reorient(ctx, a, r, m)
	case r.Step == reorienting:
		return s.finishReset(ctx, a, r, m)
	case m.Status != mail.Held && m.Status != mail.Delivered:
		return s.failReset(ctx, r, "not-delivered", fmt.Sprintf("message %d is %s", plan.Message, m.Status))
	case r.Step == saving:
		return s.awaitState(ctx, a, r, m)
	case movedOn:
		return s.failReset(ctx, r, "moved-on", "a prompt was sent after the state was saved")
	case r.Step == settling:
		return s.awaitQuiet(ctx, a, r)
	case !clock.Within(r.StepAt.Time, clearPatience):
		return s.failReset(ctx, r, "prompt-occupied", m.Detail)
	}
	return nil
}

func (s *Service) awaitState(ctx context.Context, a agent.Agent, r reset, request mail.Message) error {
	gate, why, savedAt := checkState(inFolder(a, stateFile(a.Name)), r.Plan.V)
	if request.Status == mail.Held {
		gate, why = "not-delivered", "the request is still held, because "+request.Detail
	}
	patience := time.Duration(r.Plan.V.Timeout) * time.Second
	if gate == "still-growing" { // A state that arrived at the last moment gets its time to prove still.
		patience += stillFor
	}
	switch {
	case gate == "":
		r.Plan.V.SavedAt = savedAt
		if request.ResolvedAt.After(savedAt) { // The request is a prompt too, and file times are coarse.
			r.Plan.V.SavedAt = request.ResolvedAt.Time
		}
		return s.write(ctx, func(tx *store.Tx) error { return s.moveReset(ctx, tx, &r, settling, "Its state is saved", nil) })
	case !clock.Within(r.At.Time, patience):
		return s.failReset(ctx, r, gate, why)
	}
	return nil
}

func (s *Service) awaitQuiet(ctx context.Context, a agent.Agent, r reset) error {
	plan, waited := &r.Plan.V, clock.Since(r.StepAt.Time).Abs()
	quiet := a.Progress.InFlight() == "" && a.Activity == agent.Idle &&
		clock.Since(a.Progress.TurnEnd) >= time.Duration(plan.QuietWindow)*time.Millisecond
	gate, why, _ := checkState(inFolder(a, stateFile(a.Name)), *plan)
	switch {
	case quiet && gate == "":
	case quiet && gate != "still-growing":
		return s.failReset(ctx, r, gate, why)
	case waited > quietPatience*3/2:
		return s.failReset(ctx, r, "not-quiet", "its work did not come to rest, even after an interrupt")
	case waited > quietPatience && !plan.Interrupted:
		plan.Interrupted = true
		err := s.write(ctx, func(tx *store.Tx) error {
			tx.Exec(ctx, `UPDATE resets SET plan = ? WHERE id = ?`, r.Plan, r.ID)
			return nil
		})
		if err == nil {
			_, err = s.mail.Interrupt(ctx, a.Name)
		}
		return err
	default:
		return nil
	}
	place, err := s.agents.Place(ctx, a)
	if err == nil {
		err = s.assemble(ctx, a, place, &r)
	}
	if err == nil {
		err = WriteUnseen(a.Dir, briefingFile(a.Name), r.Contents.V.Briefing(plan.Note))
	}
	if err != nil {
		return s.failReset(ctx, r, "briefing", err.Error())
	}
	typist, _ := a.Login.Client().(client.Typist)
	return s.write(ctx, func(tx *store.Tx) error {
		return s.moveReset(ctx, tx, &r, clearing, "Clearing its conversation", &mail.Draft{Body: typist.Keys().Fresh, Manner: mail.Manner{Raw: true}})
	})
}

func (s *Service) reorient(ctx context.Context, a agent.Agent, r reset, command mail.Message) error {
	if a.Progress.ConversationID == r.Plan.V.Conversation && clock.Within(command.ResolvedAt.Time, freshPatience) {
		return nil
	}
	place, _ := s.agents.Place(ctx, a) // Without its variables, the scrubber still knows its patterns.
	draft := mail.Draft{Body: r.reorientation(), Manner: mail.Manner{Raw: true}}
	r.Plan.V.Cleared, r.Contents.V = true, r.Contents.V.WithInstruction(r.Plan.V.Note, Scrubber(place))
	return s.write(ctx, func(tx *store.Tx) error {
		return s.moveReset(ctx, tx, &r, reorienting, "Telling it where it was", &draft)
	})
}

// finishReset waits as long as it takes: the re-orientation is a held message like any other, and must not be lost.
func (s *Service) finishReset(ctx context.Context, a agent.Agent, r reset, reorientation mail.Message) error {
	switch unchanged := a.Progress.ConversationID == r.Plan.V.Conversation && r.Plan.V.Conversation != ""; {
	case reorientation.Status == mail.Held:
		return nil
	case reorientation.Status != mail.Delivered:
		return s.failReset(ctx, r, "not-delivered", fmt.Sprintf("the re-orientation, message %d, is %s", reorientation.ID, reorientation.Status))
	case unchanged && clock.Within(reorientation.ResolvedAt.Time, 5*freshPatience):
		return nil
	case unchanged:
		r.Plan.V.Cleared = false
		return s.failReset(ctx, r, "not-cleared", a.Login.Title()+" stayed in the same conversation")
	}
	return s.write(ctx, func(tx *store.Tx) error {
		return s.moveReset(ctx, tx, &r, done, "It is at work in a fresh conversation", nil)
	})
}

// failReset takes back the step's message. If that is already being typed, the reset goes on.
func (s *Service) failReset(ctx context.Context, r reset, gate, why string) error {
	return s.write(ctx, func(tx *store.Tx) error {
		if m, err := mail.Get(ctx, tx, r.Plan.V.Message); err == nil && m.Status == mail.Held && r.Step != reorienting {
			if recalled, err := s.mail.Recall(ctx, tx, m, mail.Dismissed); !recalled {
				return err
			}
		}
		outcome := "Its conversation was not cleared."
		if r.Plan.V.Cleared || r.Step == clearing && gate == "not-delivered" {
			outcome = "If its conversation was cleared, tell it to read " + stateFile(r.Agent) + "."
		}
		r.Gate, r.Error = gate, fmt.Sprintf("the reset failed at the gate %s: %s. %s", gate, why, outcome)
		s.agents.Attention.Raise(ctx, tx, attention.Item{
			Key: resetKey(r.Agent), Kind: "reset", Agent: r.Agent, Title: "The reset of " + r.Agent + " failed", Detail: "At " + gate + ": " + why + ". " + outcome,
		})
		return s.moveReset(ctx, tx, &r, failed, "The reset failed at the gate "+gate, nil)
	})
}

// advanceResets also fails those whose agent has ended, stopped or moved.
func (s *Service) advanceResets(ctx context.Context) (next time.Time, err error) {
	s.turn.Lock()
	defer s.turn.Unlock()
	open, err := openResets(ctx, s.agents.DB, "")
	for _, r := range open {
		next = clock.Now().Add(resetTick) // It waits on a file and on spans of quiet, which have no events.
		a, failure := s.agents.Get(ctx, r.Agent)
		if p := a.Progress; failure == nil && (!a.Live() || a.Leg != r.Leg || a.Phase != "" || p.Wall != nil && !p.TurnOpen) {
			failure = s.failReset(ctx, r, "terminal-lost", "the agent ended, hit a wall or was handed off")
		} else if failure == nil {
			failure = s.advanceReset(ctx, a, r)
		}
		err = errors.Join(err, failure)
	}
	return next, err
}
