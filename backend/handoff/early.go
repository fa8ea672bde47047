package handoff

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"belay/backend/agent"
	"belay/backend/agent/offer"
	"belay/backend/client"
	"belay/backend/clock"
	"belay/backend/config"
	"belay/backend/event"
	"belay/backend/handoff/bundle"
	"belay/backend/handoff/chooser"
	"belay/backend/login"
)

const (
	// A person who has pressed a key this recently is still there.
	typingPause = 20 * time.Second
	// An agent that is asked for its notes has this long to give them.
	notesPatience = 3 * time.Minute
	// A draft or a to-do list changes with no event, so a hand-off that depends on one looks again this often.
	lookAgain = 2 * time.Second
)

// intent is a hand-off that nothing forces, to be made at a clean boundary.
type intent struct {
	request
	terms terms
	// short is the reason in a few words.
	short string
}

// earlyIntent finds a reason to move an agent that could go on where it is. The ladder has its quota.
func earlyIntent(a agent.Agent, ladder []chooser.Option, settings config.Settings) (in intent, found bool) {
	in.request = request{Actor: event.Belay, Origin: a.Login}
	in.terms = terms{occasion: chooser.Early, maxAge: login.Recent}
	own := slices.IndexFunc(ladder, func(o chooser.Option) bool { return o.Current })
	if own < 0 {
		return in, false
	}
	if window, past := ladder[own].PastThreshold(rulesOf(settings), clock.Now()); past {
		in.short, in.Reason = fmt.Sprintf("%s window at %.0f%%", window.Label(), window.UsedPercent), window.String()+"."
		return in, true
	}
	in.Fresh, in.short, in.Reason = true, "context over 80%", "Its context was nearly full, so the work goes on in a fresh conversation."
	return in, a.Progress.ContextFull() && config.FreshContext.In(settings)
}

// watchRunning looks after an agent that has not stopped: it moves early, goes back, or is left alone.
func (s *Service) watchRunning(ctx context.Context, a agent.Agent, last handoff) (next time.Time, err error) {
	place, err := s.agents.Place(ctx, a)
	if err != nil { // Its holder has gone, or its settings are broken, which the next wall will say.
		return next, s.settle(ctx, a, last, agent.Outlook{})
	}
	ladder, err := s.ladder(ctx, a, place.Settings, terms{})
	if err != nil {
		return next, err
	}
	in, wanted := earlyIntent(a, ladder, place.Settings)
	if wanted = wanted && config.AutoHandoff.In(place.Settings); wanted {
		if wanted, err = s.hasWorkLeft(ctx, a, place); err != nil {
			return next, err
		} else if a.Progress.TurnOpen {
			next = clock.Now().Add(lookAgain)
		}
	}
	back, err := s.wayBack(ctx, a, place, ladder)
	if err != nil {
		return next, err
	}
	outlook := agent.Outlook{BackTo: back.Login}
	if back.Login != "" && config.HandBack.In(place.Settings) && config.AutoHandoff.In(place.Settings) {
		in, wanted = backIntent(a, back), true
	}
	if !wanted {
		if err := s.agents.Offers(a).Withdraw(agent.NotesOffer); err != nil {
			return next, err
		}
		return next, s.settle(ctx, a, last, outlook)
	}
	if outlook, next, err = s.pursue(ctx, a, place, in); err != nil || outlook.Text == "" {
		return next, err
	}
	outlook.BackTo = back.Login
	return next, s.settle(ctx, a, last, outlook)
}

// pursue begins the hand-off if it can, and otherwise says what it waits for.
func (s *Service) pursue(ctx context.Context, a agent.Agent, place login.Place, in intent) (outlook agent.Outlook, next time.Time, err error) {
	to := chooser.Verdict{Option: chooser.Option{Login: a.Login}}
	pick := func() (why string, err error) {
		if in.Fresh {
			return "", nil
		}
		choice, err := s.choose(ctx, a, place, in.terms)
		var found bool
		if to, found = choice.Chosen(); !found {
			next = choice.RetryAt
			return in.short + ", and it stays: " + reasons(choice), errors.Join(err, s.tellIfRefused(ctx, a, choice))
		}
		return "", err
	}
	if outlook.Text, err = pick(); outlook.Text != "" || err != nil {
		return outlook, next, err
	}
	awaited, err := s.awaited(ctx, a, place, to.Login, in.Fresh)
	if err == nil && awaited == "" {
		awaited, err = s.awaitedPerson(ctx, a)
	}
	if err == nil && awaited == "" {
		awaited, err = s.awaitedQueue(ctx)
	}
	if err != nil || awaited != "" {
		text := fmt.Sprintf("%s: hands off to %s, waiting for %s", in.short, to.Title(), awaited)
		return agent.Outlook{Text: text, HoldsMail: true}, clock.Now().Add(lookAgain), err
	}
	in.terms.maxAge, in.terms.from = login.Fresh, a.Login
	if outlook.Text, err = pick(); outlook.Text != "" || err != nil {
		return outlook, next, err
	}
	defer s.agents.Reserve(a)()
	a, calm, err := s.recheck(ctx, a)
	if !calm {
		return outlook, clock.Now().Add(lookAgain / 4), err
	}
	h := newHandoff(a, to.Option, in.request)
	return outlook, next, s.begin(ctx, a, place, &h)
}

// awaited names what keeps an agent from a clean boundary, and meanwhile asks for its notes if they will be needed.
func (s *Service) awaited(ctx context.Context, a agent.Agent, place login.Place, to login.ID, fresh bool) (string, error) {
	p := a.Progress
	awaited := p.InFlight()
	switch asked := !p.NotesAskedAt.IsZero(); {
	case p.Exit != nil, p.Wall != nil && !p.TurnOpen:
		return "", nil
	case asked && p.TurnOpen && p.TurnStart.Before(p.NotesAskedAt) && len(p.Tools) == 0 && clock.Since(p.NotesAskedAt) > notesPatience:
		return "", nil
	case awaited == "" && (a.Activity == agent.Working || a.Activity == agent.Starting):
		return "its prompt", nil
	}
	_, answers := a.Login.Client().(client.HookAnswerer)
	_, resumes := to.Client().(client.Resumer)
	keepsConversation := resumes && to.ClientName() == a.Login.ClientName() && !fresh
	if awaited == "" || !answers || keepsConversation || !config.AskNotes.In(place.Settings) || ctx.Err() != nil {
		return awaited, ctx.Err()
	}
	return awaited, s.agents.Offers(a).Make(agent.NotesOffer, offer.Offer{
		Client: a.Login.ClientName(), Moments: []client.Moment{client.TurnEnd}, Text: bundle.NotesRequest,
	})
}

// awaitedPerson says whether somebody is using the terminal. The keys that sent the last prompt do not count.
func (s *Service) awaitedPerson(ctx context.Context, a agent.Agent) (string, error) {
	info, err := s.agents.Holder(a).Info(ctx)
	if err != nil {
		return "", err
	} else if info.LastTyped.After(a.Progress.TurnStart) && clock.Within(info.LastTyped, typingPause) {
		return "you to stop typing", nil
	}
	prompt, err := s.agents.Prompt(ctx, a)
	if a.Progress.Wall == nil && (prompt.Reason == client.ReasonDraft || prompt.Reason == client.ReasonDialog) {
		return "you to finish the " + string(prompt.Reason), err
	}
	return "", err
}

// awaitedQueue lets one agent arrive before the next leaves, so that each choice sees what the last one found.
func (s *Service) awaitedQueue(ctx context.Context) (string, error) {
	moving, err := s.moving(ctx)
	if len(moving) == 0 {
		return "", err
	}
	return moving[0].Agent + " to move first", err
}

// todoCount is how many to-dos were open at a point in a transcript.
type todoCount struct {
	transcript string
	offset     int64
	open       int
	// stale is when it may be counted again in mid-turn, which keeps a long transcript from keeping a core busy.
	stale time.Time
}

func (s *Service) hasWorkLeft(ctx context.Context, a agent.Agent, place login.Place) (bool, error) {
	if waiting, err := s.mail.Waiting(ctx, a.Name); waiting || err != nil {
		return waiting, err
	}
	p, count := a.Progress, s.todos[a.Name]
	if changed := count.transcript != p.Transcript || count.offset != p.Offset; changed && (!p.TurnOpen || clock.Now().After(count.stale)) {
		began := time.Now()
		digest, err := s.digest(ctx, a, place)
		if err != nil {
			return false, err
		}
		open := slices.DeleteFunc(digest.Todos, func(todo client.Todo) bool { return strings.EqualFold(todo.Status, "completed") })
		count = todoCount{p.Transcript, p.Offset, len(open), clock.Now().Add(20 * time.Since(began))}
		s.todos[a.Name] = count
	}
	return count.open > 0, nil
}
