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
	"belay/backend/clock"
	"belay/backend/config"
	"belay/backend/event"
	"belay/backend/handoff/chooser"
	"belay/backend/login"
	"belay/backend/loop"
	"belay/backend/plain"
	"belay/backend/store"
	"belay/backend/terminal"
)

func wallKey(name string) string { return "wall:" + name }

func wallReason(a agent.Agent) string {
	if a.Person != "" { // It goes on their screen, and the client's words name the owner's reset.
		return a.Login.Title() + " hit a usage limit."
	}
	return fmt.Sprintf("%s hit a usage limit: “%s”.", a.Login.Title(), strings.TrimRight(a.Progress.Wall.Text, ". "))
}

// stopOf reports whether an agent cannot go on as it is: at a wall, or because its leg failed to start.
func stopOf(a agent.Agent, last handoff) (why request, stopped bool) {
	switch p := a.Progress; {
	case last.Step == failed && last.FromLeg == a.Leg-1 && (last.Request.V.Retry || p.Turns == 0 && !p.Restored && (p.Exit != nil || p.PID == 0)):
		before := last.Request.V
		return request{
			Actor: before.Actor, Reason: before.Reason, Origin: before.Origin, Failed: before.Failed, Fresh: before.Retry,
			Asked: before.Asked && before.Retry, AfterFailure: true,
		}, last.Bundle != "" && before.Launched
	case p.Wall != nil && !p.TurnOpen && p.Exit == nil:
		return request{Actor: event.Belay, Reason: wallReason(a), Origin: a.Login}, true
	}
	return why, false
}

const lookForLogins = 5 * time.Minute

// stall is a stop for which no successor was found, and when to look again.
type stall struct {
	stop  string
	until time.Time
}

// watchStopped finds a successor for an agent that has stopped, or has it wait.
func (s *Service) watchStopped(ctx context.Context, a agent.Agent, last handoff) (next time.Time, err error) {
	stop := fmt.Sprint(a.Leg, a.Progress.Wall)
	kept, _ := s.stuck.Load(a.ID)
	known, _ := kept.(stall)
	if known.stop == stop && (known.until.IsZero() || clock.Now().Before(known.until) && clock.Until(known.until) <= lookForLogins) {
		return known.until, nil
	}
	if awaited, err := s.awaitedQueue(ctx); awaited != "" || err != nil {
		return next, err // The other's arrival is an event.
	}
	if a.Phase == agent.Waiting && a.Progress.Wall != nil { // Its person may have come back meanwhile.
		if awaited, err := s.awaitedPerson(ctx, a); awaited != "" || err != nil {
			return clock.Now().Add(lookAgain), err
		}
	}
	looking := stall{stop: stop}
	s.stuck.Store(a.ID, looking)
	next, err = s.findSuccessor(ctx, a, last)
	if err != nil {
		s.stuck.Delete(a.ID)
	} else {
		s.stuck.CompareAndSwap(a.ID, looking, stall{stop, next}) // Unless Reconsider came between.
	}
	return next, err
}

func (s *Service) findSuccessor(ctx context.Context, a agent.Agent, last handoff) (retry time.Time, err error) {
	why, _ := stopOf(a, last)
	place, err := s.agents.Place(ctx, a)
	if err != nil { // Most likely a broken settings file, which is read again once it has had time to be corrected.
		return retry, errors.Join(err, s.wait(ctx, a, why, chooser.Choice{Why: err.Error()}))
	} else if !config.AutoHandoff.In(place.Settings) && !why.Asked {
		return retry, s.wait(ctx, a, why, chooser.Choice{Why: "the setting handoff.auto is off"})
	}
	to := chooser.Option{Login: last.To, Model: last.ToModel, Harness: last.Request.V.Harness}
	if !why.Fresh {
		choice, err := s.choose(ctx, a, place, terms{occasion: chooser.Stopped, failed: why.Failed, from: why.Origin, maxAge: login.Unchanged})
		if err != nil {
			return retry, err
		}
		defer s.agents.Reserve(a)()
		// The checks took a while, in which the person, or the client by itself, may have carried on.
		var calm bool
		a, calm, err = s.recheck(ctx, a)
		chosen, found := choice.Chosen()
		if _, stopped := stopOf(a, last); !stopped || !calm {
			return clock.Now().Add(lookAgain / 4), err
		} else if refused, blocked := choice.Blocked(a.Login); blocked && a.Progress.Wall != nil && (a.Progress.Turns > 0 || !a.Progress.Restored) {
			to, why.Blocked = refused.Option, reasons(choice) // One that a person has just restored waits instead.
		} else if !found {
			// A login may also be installed or signed in meanwhile, which nothing announces.
			return loop.Earliest(choice.RetryAt, clock.Now().Add(lookForLogins)), s.wait(ctx, a, why, choice)
		} else if to = chosen.Option; to.Current {
			why.Reason += " The limit has reset."
		}
	}
	h := newHandoff(a, to, why)
	return retry, s.begin(ctx, a, place, &h)
}

// back says when a login is usable again, as a sentence, or "" if it is not walled.
func (s *Service) back(ctx context.Context, id login.ID) (string, error) {
	quota, err := s.agents.Usage.Of(ctx, id, clock.Now())
	if len(quota.Walls) == 0 {
		return "", err
	}
	return id.Title() + " " + quota.Walls[0].Back(clock.Now()) + ".", err
}

// wait leaves an agent where it is, and tells the owner why and until when.
func (s *Service) wait(ctx context.Context, a agent.Agent, why request, choice chooser.Choice) error {
	back, err := s.back(ctx, why.Origin)
	if err != nil {
		return err
	}
	outlook, resumes := agent.Outlook{ResumesAt: choice.RetryAt}, ""
	if !choice.RetryAt.IsZero() {
		resumes = " Work resumes at " + plain.Moment(choice.RetryAt, clock.Now()) + "."
	}
	if a.Progress.Wall == nil { // No client is running, and the owner has been told of the one that failed.
		s.showWait(ctx, a, "no login can take over", choice.RetryAt)
		return s.write(ctx, func(tx *store.Tx) error {
			return s.agents.SetPhase(ctx, tx, a.Name, agent.Waiting, reasons(choice)+"."+resumes, outlook)
		})
	} else if !choice.RetryAt.IsZero() {
		s.showWait(ctx, a, "waiting for a reset", choice.RetryAt)
	}
	item := attention.Item{
		Key: wallKey(a.Name), Kind: "wall", Agent: a.Name, Until: store.At(choice.RetryAt), Title: a.Name + " hit a wall, and waits",
		Detail: fmt.Sprintf("%s %s Not handed off: %s.%s", why.Reason, cmp.Or(back, "It has since reset."), reasons(choice), resumes),
	}
	over := backKey(a.Name)
	if back == "" { // The reset is news, so it is an item of its own.
		over, item.Key, item.Kind = item.Key, over, "wall-over"
		item.Title = why.Origin.Title() + " has reset, and " + a.Name + " waits for you"
	}
	return s.write(ctx, func(tx *store.Tx) error {
		s.agents.Attention.Raise(ctx, tx, item)
		if err := s.agents.Attention.Clear(ctx, tx, successKey(a.Name), over); err != nil {
			return err
		}
		return s.agents.SetPhase(ctx, tx, a.Name, agent.Waiting, "at a wall."+cmp.Or(resumes, " "+back), outlook)
	})
}

// exitWhileWaiting is the exit code of an agent that is quit while it waits.
const exitWhileWaiting = 3

// showWait puts a countdown on the agent's terminal, or takes it off when text is "". Ctrl+C quits the wait, unless
// there is a draft that it might be meant for.
func (s *Service) showWait(ctx context.Context, a agent.Agent, text string, until time.Time) {
	var notice terminal.Notice
	if a.Person != "" { // The time of a reset is the owner's.
		until = time.Time{}
	}
	if text != "" {
		prompt, _ := s.agents.Prompt(ctx, a)
		notice = terminal.Notice{Text: "Belay: " + text, Until: until, ExitCode: exitWhileWaiting, Quit: prompt.Draft == ""}
	}
	_ = s.agents.Holder(a).SetNotice(ctx, notice) // The board and the tray say so too.
}
