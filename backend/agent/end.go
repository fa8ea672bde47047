package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"belay/backend/api/wire"
	"belay/backend/attention"
	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/store"
	"belay/backend/terminal"
	"belay/backend/worktree"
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

// crashCodes are 128 plus SIGILL, SIGTRAP, SIGABRT, Linux's SIGBUS, SIGFPE, SIGKILL and SIGSEGV: no way of quitting.
var crashCodes = []int{132, 133, 134, 135, 136, 137, 139}

// finish records that the holder has gone: with the agent's exit code, or with none if it was killed.
func (l learner) finish(ctx context.Context, code *int) error {
	a := l.a
	a.Activity, a.Detail, a.Phase, a.PhaseDetail, a.Outlook.V, a.ExitCode = Ended, "", "", "", Outlook{}, code
	if err := l.Attention.ClearTerminal(ctx, l.tx, a.Name); err != nil {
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
	case slices.Contains(crashCodes, *code) && !a.Progress.ExitAsked:
		a.Detail = fmt.Sprintf("exit code %d", *code)
		item.Kind, item.Title = "error", a.Name+" was killed, or crashed"
		item.Detail = fmt.Sprintf("Its program ended with code %d. `belay screen %s` shows its last screen.", *code, a.Name)
	default:
		if *code != 0 {
			a.Detail = fmt.Sprintf("exit code %d", *code)
		}
		return nil
	}
	l.Attention.Raise(ctx, l.tx, item)
	return nil
}

// Remove forgets an agent that has ended, and removes its worktree unless that is to be kept. Its events stay.
// InUse is asked whether the worktree may go.
func (s *Service) Remove(ctx context.Context, name string, options wire.RemovalOptions, inUse func(context.Context, worktree.Tree) error) (removed wire.RemovedAgent, err error) {
	ctx = context.WithoutCancel(ctx)
	if options.Force && options.KeepWorktree {
		return removed, fault.New(fault.Usage, "--force removes the worktree and --keep-worktree leaves it; choose one")
	}
	a, err := s.Get(ctx, name)
	if err == nil {
		a, err = s.Refresh(ctx, a)
	}
	if err != nil {
		return removed, err
	} else if a.Live() {
		return removed, fault.New(fault.Refused, "%s is still running; run `belay end %[1]s` first", a.Name)
	}
	removed.Name = a.Name
	tree, owns, err := worktree.OwnedBy(ctx, s.DB, event.AgentActor(a.Name))
	switch {
	case err != nil:
		return removed, err
	case owns && options.KeepWorktree:
		removed.Worktree = &wire.RemovedWorktree{Path: tree.Path, Note: new("The worktree " + tree.Path + " stays; `belay worktrees rm` removes it.")}
	case owns:
		result, err := s.Worktrees.Remove(ctx, tree, worktree.Removal{Env: os.Environ(), Force: options.Force, InUse: inUse})
		if removed.Worktree = &result; err != nil {
			return removed, fmt.Errorf("%w. `belay rm --keep-worktree %s` forgets only the agent", err, a.Name)
		}
	}
	return removed, s.forget(ctx, a, "Removed")
}

// CheckVacant refuses while an agent runs anywhere in a worktree.
func (s *Service) CheckVacant(ctx context.Context, tree worktree.Tree) error {
	s.arriving.Lock()
	defer s.arriving.Unlock()
	agents, err := s.Live(ctx)
	for name, checkout := range s.arriving.checkouts {
		agents = append(agents, Agent{Name: name, Dir: checkout})
	}
	for _, a := range agents {
		dir, _ := filepath.EvalSymlinks(a.Dir) // If the folder is gone, its name still counts.
		if inside, err := filepath.Rel(tree.Path, cmp.Or(dir, a.Dir)); err == nil && filepath.IsLocal(inside) {
			return fault.New(fault.Refused, "%s is running in the worktree %s; run `belay end %[1]s` first", a.Name, tree.Path)
		}
	}
	return err
}

// orphanAbandoned frees the worktrees of starts that a crash cut short. No start may be under way.
func (s *Service) orphanAbandoned(ctx context.Context) error {
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		owners, err := store.All[string](ctx, tx, `SELECT owner FROM worktrees
			WHERE owner LIKE 'agent:%' AND owner NOT IN (SELECT 'agent:' || name FROM agents)`)
		for _, owner := range owners {
			worktree.Orphan(ctx, tx, owner)
		}
		return err
	})
}

func (s *Service) forget(ctx context.Context, a Agent, why string) error {
	err := s.DB.Write(ctx, func(tx *store.Tx) error {
		tx.Exec(ctx, `DELETE FROM agents WHERE id = ?`, a.ID)
		tx.Exec(ctx, `UPDATE agents SET parent = '' WHERE parent = ?`, a.Name) // The name is free for a stranger now.
		worktree.Orphan(ctx, tx, event.AgentActor(a.Name))
		s.Events.Append(ctx, tx, event.Entry{Type: "agent.removed", Agent: a.Name, Text: why, Data: event.Data{"dir": a.Dir}})
		return s.Attention.ClearAgent(ctx, tx, a.Name)
	})
	if err != nil {
		return err
	}
	return s.removeFolder(a)
}

func (s *Service) removeFolder(a Agent) error {
	s.writingRules.Lock()
	defer s.writingRules.Unlock()
	return os.RemoveAll(s.Home.Agent(a.ID))
}
