package handoff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"belay/backend/agent"
	"belay/backend/attention"
	"belay/backend/client"
	"belay/backend/login"
	"belay/backend/plain"
	"belay/backend/secret"
	"belay/backend/store"
	"belay/backend/terminal"
)

// A new leg that has neither begun its turn nor shown a dialog by then has not taken over.
const firstTurnPatience = 90 * time.Second

func successKey(name string) string { return "handoff:" + name }

func outcomeKey(name string) string { return "handoff-failed:" + name }

func (s *Service) clearSuccess(ctx context.Context, tx *store.Tx, name string) error {
	return s.agents.Attention.Clear(ctx, tx, successKey(name))
}

// raiseAnew notifies even if the item of an earlier hand-off is still on the list.
func (s *Service) raiseAnew(ctx context.Context, tx *store.Tx, item attention.Item) error {
	err := s.agents.Attention.Clear(ctx, tx, item.Key)
	s.agents.Attention.Raise(ctx, tx, item)
	return err
}

// begin commits to a hand-off. The conversation is read first, while the jobs in flight are still running.
func (s *Service) begin(ctx context.Context, a agent.Agent, place login.Place, h *handoff) (err error) {
	if h.Contents.V, err = s.collect(ctx, a, place, h.Request.V); err != nil {
		return fmt.Errorf("read the conversation: %w", err)
	}
	return s.write(ctx, func(tx *store.Tx) error {
		s.move(ctx, tx, h, ending, fmt.Sprintf("Handing off from %s to %s. %s", h.From.Title(), h.To.Title(), h.Request.V.Reason))
		return s.agents.SetPhase(ctx, tx, a.Name, agent.HandingOff, "to "+h.To.Title())
	})
}

func (s *Service) endLeg(ctx context.Context, a agent.Agent, h handoff) error {
	holder := s.agents.Holder(a)
	info, err := holder.Info(ctx)
	if err != nil {
		return err
	}
	place := login.Place{Dir: a.Dir, Env: info.Env}
	if info.Leg == a.LegID() { // A leg that could not be started has nothing to end.
		last, err := holder.EndLeg(ctx, a.LegID())
		if err != nil {
			return fmt.Errorf("end the leg: %w", err)
		}
		h.Contents.V = withMoment(ctx, h.Contents.V, a, place, last)
	}
	if a, err = s.agents.Refresh(ctx, a); err != nil || !a.Live() {
		return err
	}
	h.Bundle = h.Contents.V.Markdown()
	if h.Request.V.BundlePath, err = s.saveBundle(a, h.Bundle); err != nil {
		return fmt.Errorf("save the bundle: %w", err)
	}
	return s.write(ctx, func(tx *store.Tx) error {
		s.move(ctx, tx, &h, starting, "Saved the bundle in "+h.Request.V.BundlePath)
		return s.agents.NextLeg(ctx, tx, a.Name, h.To, cmp.Or(a.Progress.Level, client.LevelAsk))
	})
}

func (s *Service) startLeg(ctx context.Context, a agent.Agent, h handoff) error {
	err := s.agents.LaunchLeg(ctx, a, agent.Opening{
		Prompt: h.Contents.V.Prompt(h.Request.V.BundlePath),
		Banner: fmt.Sprintf("Belay: %s takes over. %s", h.To.Title(), h.Request.V.Reason),
	})
	if ctx.Err() != nil || errors.Is(err, terminal.ErrGone) {
		return err
	} else if err != nil {
		return s.failStart(ctx, a, h, err.Error())
	}
	return s.write(ctx, func(tx *store.Tx) error {
		s.move(ctx, tx, &h, confirming, "Waiting for "+h.To.Title()+" to take over")
		return nil
	})
}

// confirm calls a hand-off done only once the new leg is at work.
func (s *Service) confirm(ctx context.Context, a agent.Agent, h handoff) (next time.Time, err error) {
	deadline := h.StepAt.Add(firstTurnPatience)
	if time.Now().After(deadline) { // The daemon may have been down, so catch up before judging.
		if a, err = s.agents.Refresh(ctx, a); err != nil || !a.Live() {
			return next, err
		}
	}
	switch p := a.Progress; {
	case p.Turns > 0, a.Activity == agent.Idle && p.Exit == nil && h.Contents.V.Prompt("") == "":
		return next, s.succeed(ctx, a, h, true)
	case p.Exit != nil:
		return next, s.failStart(ctx, a, h, fmt.Sprintf("it exited with code %d%s", *p.Exit, s.lastWords(ctx, a)))
	case a.Activity == agent.NeedsInput:
		return next, s.stall(ctx, a, h, "it stopped at a dialog: "+a.Detail)
	case time.Now().After(deadline):
		return next, s.stall(ctx, a, h, "it has not begun to work")
	}
	return deadline, nil
}

func (s *Service) lastWords(ctx context.Context, a agent.Agent) string {
	snapshot, err := s.agents.Holder(a).Snapshot(ctx)
	_, printed, _ := strings.Cut(snapshot.Text(), "Belay: "+a.Login.Title()+" takes over.")
	lines := strings.Split(strings.TrimSpace(printed), "\n")
	if last := strings.TrimSpace(lines[len(lines)-1]); err == nil && len(lines) > 1 {
		return " after “" + plain.Line(secret.Scrub(last, nil), 200) + "”"
	}
	return ""
}

func (s *Service) succeed(ctx context.Context, a agent.Agent, h handoff, news bool) error {
	if err := s.agents.Holder(a).Confirm(ctx, a.LegID()); err != nil && !errors.Is(err, terminal.ErrGone) {
		return err
	}
	why := h.Request.V
	back, err := s.back(ctx, why)
	if err != nil {
		return err
	}
	return s.write(ctx, func(tx *store.Tx) error {
		h.Error = ""
		s.move(ctx, tx, &h, done, fmt.Sprintf("%s took over from %s", h.To.Title(), why.Origin.Title()))
		for _, key := range []string{wallKey(a.Name), outcomeKey(a.Name), successKey(a.Name), agent.InputKey(a.Name)} {
			if err := s.agents.Attention.Clear(ctx, tx, key); err != nil {
				return err
			}
		}
		if news && !why.Asked {
			s.agents.Attention.Raise(ctx, tx, attention.Item{
				Key: successKey(a.Name), Kind: "handoff", Agent: a.Name, Detail: why.Reason + " " + back,
				Title: fmt.Sprintf("%s: %s took over from %s", a.Name, h.To.Title(), why.Origin.Title()),
			})
		}
		return s.agents.SetPhase(ctx, tx, a.Name, "", "")
	})
}

// failStart records that the new leg is not running. The next login in the order is then tried.
func (s *Service) failStart(ctx context.Context, a agent.Agent, h handoff, cause string) error {
	h.Request.V.Failed = append(h.Request.V.Failed, h.To)
	return s.fail(ctx, a, h, outcomeKey(a.Name), h.To.Title()+" failed to start: "+cause, agent.HandingOff)
}

// stall records that the new leg runs but waits for a person. If they get it going, the hand-off is done after all.
func (s *Service) stall(ctx context.Context, a agent.Agent, h handoff, cause string) error {
	if err := s.agents.Holder(a).Confirm(ctx, a.LegID()); err != nil {
		return err
	}
	return s.fail(ctx, a, h, agent.InputKey(a.Name), h.To.Title()+" has not taken over: "+cause, "")
}

func (s *Service) fail(ctx context.Context, a agent.Agent, h handoff, key, problem string, phase agent.State) error {
	return s.write(ctx, func(tx *store.Tx) error {
		h.Error = problem
		s.move(ctx, tx, &h, failed, problem)
		s.agents.Attention.Raise(ctx, tx, attention.Item{
			Key: key, Kind: "handoff-failed", Agent: a.Name, Title: a.Name + ": the hand-off to " + h.To.Title() + " failed",
			Detail: fmt.Sprintf("%s. %s The bundle is in %s.", strings.TrimRight(problem, "."), h.Request.V.Reason, h.Request.V.BundlePath),
		})
		if err := errors.Join(s.agents.Attention.Clear(ctx, tx, wallKey(a.Name)), s.clearSuccess(ctx, tx, a.Name)); err != nil {
			return err
		}
		return s.agents.SetPhase(ctx, tx, a.Name, phase, "")
	})
}
