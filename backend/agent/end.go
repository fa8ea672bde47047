package agent

import (
	"context"
	"errors"
	"fmt"
	"os"

	"belay/backend/attention"
	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/store"
	"belay/backend/terminal"
)

// End returns once the agent's whole process tree is gone.
func (s *Service) End(ctx context.Context, name string) (Agent, error) {
	ctx = context.WithoutCancel(ctx) // An agent that ends itself takes the caller with it.
	a, err := s.Get(ctx, name)
	if err != nil || !a.Live() {
		return a, err
	}
	err = s.DB.Write(ctx, func(tx *store.Tx) error {
		s.Events.Append(ctx, tx, event.Entry{Type: "agent.ending", Agent: a.Name, Text: "Asked to end"})
		return nil
	})
	if err != nil {
		return a, err
	}
	if err := s.Holder(a).Close(ctx, 0); err != nil && !errors.Is(err, terminal.ErrGone) {
		return a, fmt.Errorf("end %s: %w", a.Name, err)
	}
	return s.Refresh(ctx, a)
}

// finish records that the holder has gone: with the agent's exit code, or with none if it was killed.
func (l learner) finish(ctx context.Context, code *int) error {
	a := l.a
	a.Activity, a.Detail, a.Phase, a.PhaseDetail, a.Outlook.V, a.ExitCode = Ended, "", "", "", Outlook{}, code
	if err := l.Attention.ClearAgent(ctx, l.tx, a.Name); err != nil {
		return err
	}
	item := attention.Item{Key: errorKey(a.Name), Agent: a.Name}
	switch {
	case code == nil:
		a.Activity, a.Detail = Lost, "its terminal was killed, or the machine restarted"
		item.Kind, item.Title, item.Detail = "lost", a.Name+" was lost", "Its terminal was killed, or the machine restarted."
		if a.Login != "" {
			item.Detail += " `belay restore` brings it back."
		}
	case *code != 0 && a.Progress.TurnOpen && !a.Progress.ExitAsked:
		a.Detail = fmt.Sprintf("exit code %d, in mid-turn", *code)
		item.Kind, item.Title = "error", a.Name+" stopped in mid-turn"
		item.Detail = fmt.Sprintf("%s exited with code %d. `belay screen %s` shows its last screen.", a.Login.Title(), *code, a.Name)
	default:
		if *code != 0 {
			a.Detail = fmt.Sprintf("exit code %d", *code)
		}
		return nil
	}
	l.Attention.Raise(ctx, l.tx, item)
	return nil
}

// Remove forgets an agent that has ended. Its folder and its events stay.
func (s *Service) Remove(ctx context.Context, name string) error {
	a, err := s.Get(ctx, name)
	if err == nil {
		a, err = s.Refresh(ctx, a)
	}
	if err != nil {
		return err
	} else if a.Live() {
		return fault.New(fault.Refused, "%s is still running; run `belay end %[1]s` first", a.Name)
	}
	return s.forget(ctx, a, "Removed")
}

func (s *Service) forget(ctx context.Context, a Agent, why string) error {
	err := s.DB.Write(ctx, func(tx *store.Tx) error {
		tx.Exec(ctx, `DELETE FROM agents WHERE id = ?`, a.ID)
		tx.Exec(ctx, `UPDATE agents SET parent = '' WHERE parent = ?`, a.Name) // The name is free for a stranger now.
		s.Events.Append(ctx, tx, event.Entry{Type: "agent.removed", Agent: a.Name, Text: why, Data: event.Data{"dir": a.Dir}})
		return s.Attention.ClearAgent(ctx, tx, a.Name)
	})
	if err != nil {
		return err
	}
	return os.RemoveAll(s.Home.Agent(a.ID))
}
