package handoff

import (
	"context"
	"slices"
	"time"

	"belay/backend/agent"
	"belay/backend/attention"
	"belay/backend/clock"
	"belay/backend/config"
	"belay/backend/event"
	"belay/backend/handoff/chooser"
	"belay/backend/login"
	"belay/backend/store"
)

func backKey(name string) string { return "back:" + name }

// wayBack finds a better rung that the agent had to leave, and that has since reset. Its Login is "" if there is none.
func (s *Service) wayBack(ctx context.Context, a agent.Agent, place login.Place, ladder []chooser.Option) (chooser.Option, error) {
	// A hand-off that a person asked for says where they want it, so nothing before one counts.
	left, err := store.All[login.ID](ctx, s.agents.DB, `SELECT request ->> 'origin' FROM handoffs WHERE agent = ?1 AND step = 'done'
		AND id > (SELECT coalesce(max(id), 0) FROM handoffs WHERE agent = ?1 AND step = 'done' AND request ->> 'asked')`, a.Name)
	own := slices.IndexFunc(ladder, func(o chooser.Option) bool { return o.Current })
	above := slices.DeleteFunc(slices.Clone(ladder[:max(own, 0)]), func(o chooser.Option) bool { return !slices.Contains(left, o.Login) })
	situation := chooser.Situation{Rules: rulesOf(place.Settings), Occasion: chooser.Early, Now: clock.Now()}
	situation.MaxPerHour = 1 // An offer is no move, so the cap is not for it.
	back, found := chooser.Choose(above, situation).Chosen()
	if !found || a.Progress.Wall != nil || s.agents.Logins.Check(ctx, back.Login, place, login.Recent).Problem != "" {
		return chooser.Option{}, err
	}
	return back.Option, err
}

func backIntent(a agent.Agent, back chooser.Option) intent {
	return intent{
		request: request{Actor: event.Belay, Origin: a.Login, Reason: back.Title() + " has reset."},
		terms:   terms{occasion: chooser.Early, named: config.Rung{Login: string(back.Login), Model: back.Model}, maxAge: login.Recent},
		short:   back.Title() + " has reset",
	}
}

// settle brings the row and the attention items of a running agent up to date.
func (s *Service) settle(ctx context.Context, a agent.Agent, last handoff, outlook agent.Outlook) error {
	s.stuck.Delete(a.ID)
	if a.Phase == agent.Waiting {
		s.showWait(ctx, a, "", time.Time{})
	}
	var over []string
	if last.Step == done && a.Progress.PromptedAt.After(last.StepAt.Time) { // Its person has seen the news.
		over = append(over, successKey(a.Name))
	}
	if a.Progress.Wall == nil { // A retry that meets the same wall is not news.
		over = append(over, wallKey(a.Name))
	}
	if outlook.BackTo == "" || outlook.Text != "" {
		over = append(over, backKey(a.Name))
	}
	return s.write(ctx, func(tx *store.Tx) error {
		if to := outlook.BackTo; to != "" && outlook.Text == "" {
			over = append(over, successKey(a.Name))
			s.agents.Attention.Raise(ctx, tx, attention.Item{
				Key: backKey(a.Name), Kind: "hand-back", Agent: a.Name, Login: string(to), Title: a.Name + " can go back to " + to.Title(),
				Detail: to.Title() + " has reset. `belay handoff " + a.Name + " --to " + string(to) + "` returns to it at a clean boundary.",
			})
		}
		if err := s.agents.Attention.Clear(ctx, tx, over...); err != nil || a.Phase == "" && a.Outlook.V.Equal(outlook) {
			return err
		}
		return s.agents.SetPhase(ctx, tx, a.Name, "", "", outlook)
	})
}
