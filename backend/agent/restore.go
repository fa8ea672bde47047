package agent

import (
	"cmp"
	"context"
	"errors"

	"belay/backend/api/wire"
	"belay/backend/client"
	"belay/backend/environ"
	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/login"
	"belay/backend/store"
)

// Restore gives an agent that has lost its terminal a new one, in its current conversation. If it has none to
// resume, the new leg starts with the prompt, or else with a first one that was never answered. It gets the login
// shell's environment, and the caller's only if its login cannot work in that.
func (s *Service) Restore(ctx context.Context, before Agent, prompt string, caller environ.Env) (Agent, error) {
	ctx = context.WithoutCancel(ctx)
	if before.Live() {
		return before, fault.New(fault.Refused, "%s is running; `belay attach %[1]s` shows it", before.Name)
	} else if before.Login == "" {
		return before, fault.New(fault.Refused, "%s ran a program that is no client; start that again with `belay run`", before.Name)
	}
	place, err := s.PlaceOfCaller(ctx, wire.Caller{Dir: before.Dir})
	if err != nil {
		return before, err
	}
	if ready := s.Logins.Check(ctx, before.Login, place, login.Fresh); !ready.SignedIn && len(caller) > 0 {
		// The client, or its sign-in, may exist only in the shell that the agent was started from.
		if theirs, err := s.Logins.PlaceOf(place.Dir, caller); err == nil && s.Logins.Check(ctx, before.Login, theirs, login.Fresh).SignedIn {
			place = theirs
		}
	}
	opened, err := s.Logins.Open(ctx, before.Login, place)
	if err != nil {
		return before, err
	}
	was := before.Progress
	progress := Progress{Level: was.Level, Model: was.Model}
	opening := Opening{Prompt: prompt, Model: was.Model, Banner: "Belay: restored in a new conversation."}
	if resumer, can := opened.Client.(client.Resumer); can && was.ConversationID != "" {
		if opening.Resume, err = resumer.Carry(was.Conversation(), opened.Login); err == nil {
			opening.Prompt, opening.Banner = "", ""
			progress.ConversationID, progress.Transcript, progress.Since = opening.Resume.ID, opening.Resume.Transcript, store.Now().Time
			progress.Wall, progress.Restored, progress.Carried = was.Wall, true, CarriedOf(opening.Resume)
		} else if opening.Prompt = cmp.Or(prompt, was.FirstPrompt); was.Turns > 0 && opening.Prompt == "" {
			return before, fault.New(fault.Failed, "the conversation of %s cannot be resumed: %w; its work is in %s, where a new agent can carry on",
				before.Name, err, before.Dir)
		}
	}
	a, err := before.next(ctx, s.DB, before.Login, progress)
	if err != nil {
		return before, err
	}
	a.ExitCode, a.JournalSeq, a.HolderPID = nil, 0, 0
	// A new folder, so that nothing of the old holder's is taken for news.
	a, err = s.open(ctx, a, place, opening, wire.NewAgent{}, func(tx *store.Tx, a *Agent) error {
		if !tx.Exec(ctx, `UPDATE agents SET id = ?, token_hash = ? WHERE id = ?`, a.ID, a.TokenHash, before.ID) {
			return fault.New(fault.Failed, "%s was restored or removed meanwhile", a.Name)
		}
		insertLeg(ctx, tx, a)
		s.Events.Append(ctx, tx, event.Entry{Type: "agent.restored", Agent: a.Name, Text: cmp.Or(opening.Banner, "Restored in its conversation")})
		s.save(ctx, tx, before, *a)
		return s.Attention.ClearTerminal(ctx, tx, a.Name)
	})
	if current, gone := s.Get(ctx, a.Name); gone == nil && current.ID != before.ID {
		if err != nil && current.ID == a.ID {
			s.supervise(current) // It finds no holder, and marks the agent lost again.
		}
		err = errors.Join(err, s.removeFolder(before))
	}
	if err != nil {
		return a, err
	}
	return s.Refresh(ctx, a)
}
