package handoff

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"belay/backend/agent"
	"belay/backend/attention"
	"belay/backend/config"
	"belay/backend/event"
	"belay/backend/store"
)

func wallKey(name string) string { return "wall:" + name }

func wallReason(a agent.Agent) string {
	return fmt.Sprintf("%s hit a usage limit: “%s”.", a.Login.Title(), strings.TrimRight(a.Progress.Wall.Text, ". "))
}

// stopOf reports whether an agent cannot go on where it is: at a wall, or because its leg failed to start.
func stopOf(a agent.Agent, last handoff) (why request, stopped bool) {
	switch {
	case last.Step == failed && a.Progress.Turns == 0 && (a.Progress.Exit != nil || a.Progress.PID == 0):
		why = last.Request.V
		why.Asked, why.Named, why.Actor = false, false, event.Belay
		return why, true
	case a.Progress.Wall != nil && !a.Progress.TurnOpen && a.Progress.Exit == nil:
		return request{Actor: event.Belay, Reason: wallReason(a), Origin: a.Login}, true
	}
	return why, false
}

// watchForStop finds a successor for an agent that has stopped, or tells the owner that there is none.
func (s *Service) watchForStop(ctx context.Context, a agent.Agent, last handoff) error {
	if _, stopped := stopOf(a, last); !stopped {
		return s.tidy(ctx, a, last)
	}
	stop := fmt.Sprint(a.Leg, a.Progress.Wall)
	if before, _ := s.stuck.Swap(a.ID, stop); before == stop {
		return nil
	}
	err := s.findSuccessor(ctx, a, last)
	if err != nil {
		s.stuck.Delete(a.ID)
	}
	return err
}

func (s *Service) findSuccessor(ctx context.Context, a agent.Agent, last handoff) error {
	why, _ := stopOf(a, last)
	place, err := s.agents.Place(ctx, a)
	if err != nil { // Most likely a broken settings file, which is read again once it has had time to be corrected.
		return errors.Join(err, s.wait(ctx, a, why, err.Error()))
	} else if !config.AutoHandoff.In(place.Settings) {
		return s.wait(ctx, a, why, "the setting handoff.auto is off")
	}
	verdicts, err := s.choose(ctx, a, place, terms{failed: why.Failed})
	if err != nil {
		return err
	}
	// The checks took a while, in which the person may have carried on.
	if a, err = s.agents.Refresh(ctx, a); err != nil || !a.Live() {
		return err
	}
	why, stopped := stopOf(a, last)
	if !stopped {
		s.stuck.Delete(a.ID)
		return nil
	} else if verdicts.chosen() == "" {
		return s.wait(ctx, a, why, verdicts.reasons(why.Origin))
	}
	h := handoff{Agent: a.Name, FromLeg: a.Leg, From: a.Login, To: verdicts.chosen(), Request: store.JSON[request]{V: why}}
	return s.begin(ctx, a, place, &h)
}

// back says when the login on which work stopped is usable again, as a sentence, or "" if it is not walled.
func (s *Service) back(ctx context.Context, why request) (string, error) {
	quota, err := s.agents.Usage.Of(ctx, why.Origin, time.Now())
	if len(quota.Walls) == 0 {
		return "", err
	}
	return why.Origin.Title() + " " + quota.Walls[0].Back(time.Now()) + ".", err
}

// wait leaves an agent where it is, and tells the owner why.
func (s *Service) wait(ctx context.Context, a agent.Agent, why request, reasons string) error {
	back, err := s.back(ctx, why)
	if err != nil {
		return err
	}
	if a.Progress.Wall == nil { // No client is running, and the owner has been told of the one that failed.
		line := fmt.Sprintf("Belay: no login can take over. Run `belay handoff %s --to LOGIN`, or press Ctrl+C to end the agent.", a.Name)
		if a.Phase != agent.Waiting {
			_ = s.agents.Holder(a).Say(ctx, line) // The board and the tray say so too.
		}
		return s.write(ctx, func(tx *store.Tx) error { return s.agents.SetPhase(ctx, tx, a.Name, agent.Waiting, reasons) })
	}
	item := attention.Item{Key: wallKey(a.Name), Kind: "wall", Agent: a.Name, Title: a.Name + " hit a wall, and nothing can take over"}
	if back == "" {
		item.Title, back = a.Name+" stopped at a wall that has since reset", "Tell "+a.Login.Title()+" to carry on."
	}
	item.Detail = fmt.Sprintf("%s %s Not handed off: %s.", why.Reason, back, reasons)
	return s.write(ctx, func(tx *store.Tx) error {
		s.agents.Attention.Raise(ctx, tx, item)
		if err := s.clearSuccess(ctx, tx, a.Name); err != nil {
			return err
		}
		return s.agents.SetPhase(ctx, tx, a.Name, agent.Waiting, "at a wall. "+back)
	})
}

// tidy clears what a running agent has left behind it: a wait that is over, and news that its person has seen.
func (s *Service) tidy(ctx context.Context, a agent.Agent, last handoff) error {
	s.stuck.Delete(a.ID)
	waited := a.Phase == agent.Waiting
	seen := last.Step == done && a.Progress.PromptedAt.After(last.StepAt.Time)
	if !waited && !seen && a.Progress.Wall != nil {
		return nil
	}
	return s.write(ctx, func(tx *store.Tx) error {
		if seen {
			if err := s.clearSuccess(ctx, tx, a.Name); err != nil {
				return err
			}
		}
		if a.Progress.Wall == nil { // A retry that meets the same wall is not news.
			if err := s.agents.Attention.Clear(ctx, tx, wallKey(a.Name)); err != nil {
				return err
			}
		}
		if !waited {
			return nil
		}
		return s.agents.SetPhase(ctx, tx, a.Name, "", "")
	})
}
