package handoff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"belay/backend/agent"
	"belay/backend/attention"
	"belay/backend/client"
	"belay/backend/clock"
	"belay/backend/disk"
	"belay/backend/login"
	"belay/backend/plain"
	"belay/backend/secret"
	"belay/backend/store"
	"belay/backend/terminal"
)

// A new leg that has neither begun its turn nor shown a dialog by then has not taken over.
const firstTurnPatience = 90 * time.Second

const failedKind = "handoff-failed"

func successKey(name string) string { return "handoff:" + name }

func failureKey(name string) string { return "handoff-failed:" + name }

// recheck is the last look before a hand-off, under the agent's reservation. Calm is false if a turn has begun since
// the agent was read, or a message is on its way in.
func (s *Service) recheck(ctx context.Context, before agent.Agent) (a agent.Agent, calm bool, err error) {
	typing, err := s.mail.Typing(ctx, before.Name)
	if err != nil {
		return before, false, err
	}
	a, err = s.agents.Refresh(ctx, before)
	return a, err == nil && !typing && a.Live() && a.Progress.Turns == before.Progress.Turns, err
}

// begin commits to a hand-off. The conversation is read first, while the jobs in flight are still running.
func (s *Service) begin(ctx context.Context, a agent.Agent, place login.Place, h *handoff) (err error) {
	if h.Contents.V, err = s.collect(ctx, a, place, h.Request.V); err != nil {
		return fmt.Errorf("read the conversation: %w", err)
	}
	h.Request.V.Turns = a.Progress.Turns
	text := fmt.Sprintf("Handing off from %s to %s. %s", h.From.Title(), h.toTitle(), h.Request.V.Reason)
	detail := "to " + h.toTitle()
	if h.Request.V.Blocked != "" {
		text, detail = "Stopping, since the strict harness leaves no login. "+h.Request.V.Reason, "stopping"
	}
	return s.write(ctx, func(tx *store.Tx) error {
		s.move(ctx, tx, h, ending, text)
		return s.agents.SetPhase(ctx, tx, a.Name, agent.HandingOff, detail, agent.Outlook{})
	})
}

func (s *Service) endLeg(ctx context.Context, a agent.Agent, h handoff) error {
	holder := s.agents.Holder(a)
	info, err := holder.Info(ctx)
	if err != nil {
		return err
	}
	s.showWait(ctx, a, "", time.Time{})
	if info.Leg == a.LegID() { // A leg that could not be started has nothing to end.
		last, err := holder.EndLeg(ctx, a.LegID())
		if err != nil {
			return fmt.Errorf("end the leg: %w", err)
		}
		h.Contents.V = withMoment(ctx, h.Contents.V, a, login.Place{Dir: a.Dir, Env: info.Env}, last)
	}
	if a, err = s.agents.Refresh(ctx, a); err != nil || !a.Live() {
		return err
	}
	if a.Progress.Turns != h.Request.V.Turns { // A prompt got in just before the end.
		late, err := s.collect(ctx, a, login.Place{Dir: a.Dir, Env: info.Env}, h.Request.V)
		if err != nil {
			return err
		}
		c := &h.Contents.V
		c.Task, c.Instructions, c.Omitted, c.Recent, c.Worked = late.Task, late.Instructions, late.Omitted, late.Recent, true
	}
	h.Bundle = h.Contents.V.Markdown()
	if h.Request.V.BundlePath, err = s.saveBundle(ctx, a, h.Contents.V); err != nil {
		return fmt.Errorf("save the bundle: %w", err)
	} else if err := s.carry(ctx, a, &h); err != nil {
		return err
	}
	return s.write(ctx, func(tx *store.Tx) error {
		s.move(ctx, tx, &h, starting, "Saved the bundle in "+h.Request.V.BundlePath)
		if h.Request.V.Blocked != "" {
			return nil
		}
		return s.agents.NextLeg(ctx, tx, a.Name, h.To, agent.Progress{
			Level: cmp.Or(a.Progress.Level, client.LevelAsk), Harness: h.Request.V.Harness, Carried: agent.CarriedOf(h.Request.V.Resume),
		})
	})
}

func (h handoff) prompt() string {
	return h.Contents.V.Prompt(h.Request.V.BundlePath, h.Request.V.Arrival)
}

func (h handoff) bannerStart() string { return "Belay: " + h.toTitle() + " takes over." }

func (s *Service) startLeg(ctx context.Context, a agent.Agent, h handoff) error {
	why := &h.Request.V
	banner := h.bannerStart() + " " + why.Reason
	if why.Harness != nil {
		banner += " Harness: " + why.Harness.State + "."
	}
	if disk.IsFull(string(s.agents.Home)) { // Every login would fail in turn, and none be tried again.
		return disk.ErrFull
	}
	err := s.agents.LaunchLeg(ctx, a, agent.Opening{
		Prompt: h.prompt(), Model: cmp.Or(h.ToModel, why.Model), Resume: why.Resume, Banner: banner,
	})
	if why.Launched = true; ctx.Err() != nil || errors.Is(err, terminal.ErrGone) || s.isAboutAgentsFolder(err, a) {
		return err
	} else if err != nil {
		return s.failStart(ctx, a, h, err.Error())
	}
	return s.write(ctx, func(tx *store.Tx) error {
		s.move(ctx, tx, &h, confirming, "Waiting for "+h.toTitle()+" to take over")
		return nil
	})
}

// isAboutAgentsFolder tells a fault of Belay's own files, which may pass, from one of the login.
func (s *Service) isAboutAgentsFolder(err error, a agent.Agent) bool {
	failure, ofFile := errors.AsType[*fs.PathError](err)
	return ofFile && strings.HasPrefix(failure.Path, s.agents.Home.Agent(a.ID))
}

// confirm calls a hand-off done only once the new leg is at work, in the conversation that was meant.
func (s *Service) confirm(ctx context.Context, a agent.Agent, h handoff) (next time.Time, err error) {
	overdue := !clock.Within(h.StepAt.Time, firstTurnPatience)
	if overdue { // The daemon may have been down, so catch up before judging.
		if a, err = s.agents.Refresh(ctx, a); err != nil || !a.Live() {
			return next, err
		}
	}
	switch p, meant := a.Progress, h.Request.V.Resume.ID; {
	case p.Turns == 1 && meant != "" && p.ConversationID != "" && p.ConversationID != meant:
		return next, s.failStart(ctx, a, h, "it opened another conversation")
	case p.Turns > 0, p.Wall != nil, a.Activity == agent.Idle && p.Exit == nil && h.prompt() == "":
		return next, s.succeed(ctx, a, h, true)
	case p.Exit != nil:
		return next, s.failStart(ctx, a, h, fmt.Sprintf("it exited with code %d%s", *p.Exit, s.lastWords(ctx, a, h)))
	case a.Activity == agent.NeedsInput && a.Detail == agent.NoPromptYet:
		return next, s.stall(ctx, a, h, a.Detail)
	case a.Activity == agent.NeedsInput:
		return next, s.stall(ctx, a, h, "it stopped at a dialog: "+a.Detail)
	case overdue:
		return next, s.stall(ctx, a, h, "it has not begun to work")
	}
	return h.StepAt.Add(firstTurnPatience), nil
}

func (s *Service) lastWords(ctx context.Context, a agent.Agent, h handoff) string {
	snapshot, err := s.agents.Holder(a).Snapshot(ctx)
	_, printed, _ := strings.Cut(snapshot.Text(), h.bannerStart())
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
	back, err := s.back(ctx, why.Origin)
	if err != nil {
		return err
	}
	text := fmt.Sprintf("%s took over from %s", h.toTitle(), why.Origin.Title())
	if h.To == why.Origin {
		text = h.toTitle() + " is at work again"
	}
	return s.write(ctx, func(tx *store.Tx) error {
		h.Error = ""
		s.move(ctx, tx, &h, done, text)
		err := s.agents.Attention.Clear(ctx, tx, wallKey(a.Name), failureKey(a.Name), successKey(a.Name), backKey(a.Name), wishKey(a.Name))
		if err == nil && a.Activity != agent.NeedsInput {
			err = s.agents.Attention.Clear(ctx, tx, agent.InputKey(a.Name))
		} else if err == nil { // It reached a dialog so soon that its supervisor left it to the hand-off.
			s.agents.CallForInput(ctx, tx, a)
		}
		if news && !why.Asked {
			s.agents.Attention.Raise(ctx, tx, attention.Item{
				Key: successKey(a.Name), Kind: "handoff", Agent: a.Name, Title: a.Name + ": " + text, Detail: why.Reason + " " + back,
			})
		}
		return errors.Join(err, s.agents.SetPhase(ctx, tx, a.Name, "", "", agent.Outlook{}))
	})
}

// failStart records that the new leg is no good. One that was to resume a conversation is tried again with the
// bundle, which needs nobody; after any other, the next login in the order is tried.
func (s *Service) failStart(ctx context.Context, a agent.Agent, h handoff, cause string) error {
	if why := &h.Request.V; why.Resume.ID != "" {
		why.Retry, h.Error = true, h.toTitle()+" did not resume the conversation: "+cause
		return s.write(ctx, func(tx *store.Tx) error {
			s.move(ctx, tx, &h, failed, h.Error+". It gets the bundle instead")
			return nil
		})
	}
	h.Request.V.Failed = append(h.Request.V.Failed, h.To)
	return s.fail(ctx, a, h, failureKey(a.Name), h.toTitle()+" failed to start: "+cause, agent.HandingOff)
}

// stall records that the new leg runs but waits for a person. If they get it going, the hand-off is done after all.
func (s *Service) stall(ctx context.Context, a agent.Agent, h handoff, cause string) error {
	if err := s.agents.Holder(a).Confirm(ctx, a.LegID()); err != nil {
		return err
	}
	return s.fail(ctx, a, h, agent.InputKey(a.Name), h.toTitle()+" has not taken over: "+cause, "")
}

func (s *Service) fail(ctx context.Context, a agent.Agent, h handoff, key, problem string, phase agent.State) error {
	return s.write(ctx, func(tx *store.Tx) error {
		h.Error = problem
		s.move(ctx, tx, &h, failed, problem)
		s.agents.Attention.Raise(ctx, tx, attention.Item{
			Key: key, Kind: failedKind, Agent: a.Name, Title: a.Name + ": the hand-off to " + h.toTitle() + " failed",
			Detail: fmt.Sprintf("%s. %s The bundle is in %s.", strings.TrimRight(problem, "."), h.Request.V.Reason, h.Request.V.BundlePath),
		})
		err := s.agents.Attention.Clear(ctx, tx, wallKey(a.Name), successKey(a.Name), backKey(a.Name))
		return errors.Join(err, s.agents.SetPhase(ctx, tx, a.Name, phase, "", agent.Outlook{}))
	})
}
