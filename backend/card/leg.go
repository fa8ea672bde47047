package card

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"belay/backend/api/wire"
	"belay/backend/card/pipeline"
	"belay/backend/client"
	"belay/backend/config"
	"belay/backend/event"
	"belay/backend/handoff"
	"belay/backend/handoff/bundle"
	"belay/backend/headless"
	"belay/backend/login"
	"belay/backend/store"
)

type leg struct {
	Card      int64
	Number    int
	Station   string
	Login     login.ID
	Run       store.JSON[legRun]
	StartedAt store.Time `db:"started_at"`
	EndedAt   store.Time `db:"ended_at"`
}

type legRun struct {
	Link pipeline.Link
	// Place is the link's in the chain, from 1.
	Place int
	// Before is the worktree as the leg found it, as a git tree.
	Before               string
	Resume, Conversation client.ConversationSeen
	Arrival              bundle.Arrival

	Outcome       headless.Outcome
	Detail, Model string
	Cost          float64
}

func legsOf(ctx context.Context, q store.Querier, id int64) ([]leg, error) {
	return store.All[leg](ctx, q, `SELECT * FROM card_legs WHERE card = ? ORDER BY number`, id)
}

func (s *Service) runFolder(id int64, number int) string { return s.folder(id, strconv.Itoa(number)) }

// beginLeg stores the next leg, if a login can take it.
func (s *Service) beginLeg(ctx context.Context, c card, place login.Place) error {
	st, hopes := c.State.V, s.hopes.Load()
	at, choice, err := s.choose(ctx, c, place)
	switch {
	case err != nil:
		return err
	case st.Leg-st.LegsBefore >= maxLegs:
		return s.advance(ctx, c, func(c *change) error { c.fail(fmt.Sprintf("%d legs did not finish this station", maxLegs)); return nil })
	case at == 0:
		return s.advance(ctx, c, func(c *change) error {
			if s.hopes.Load() != hopes {
				return errOvertaken
			}
			c.doWithout(choice)
			return nil
		})
	}
	link := c.station().Chain[at-1]
	l := leg{Card: c.ID, Number: st.Leg + 1, Station: c.station().Name, Login: login.ID(link.Login), StartedAt: store.Now()}
	if link.Approve && st.Cleared != at {
		return s.advance(ctx, c, func(c *change) error {
			c.State.V.Gate = at
			c.rest(needsApproval, "Its chain asks before %s works; `belay card approve %d` allows it.", l.Login.Title(), c.ID)
			return nil
		})
	} else if !st.Prepared {
		return s.beginJob(ctx, c, preparing, "It prepares its worktree.")
	}
	run := legRun{Link: link, Place: at}
	earlier, err := legsOf(ctx, s.Agents.DB, c.ID)
	if err != nil {
		return err
	}
	run.Resume, run.Arrival = resumable(earlier[st.LegsBefore:], l.Login)
	if err := openContract(place.Dir, l.Login); err != nil {
		return fmt.Errorf("make %s in its worktree: %w", pipeline.Folder, err)
	} else if run.Before, err = checkout(place).Snapshot(ctx); err != nil {
		return err
	}
	return s.advance(ctx, c, func(c *change) error {
		l.Run.V, c.State.V.Leg, c.State.V.Login = run, l.Number, link.Login
		c.State.V.Harness = choice.Verdicts[at-1].Harness
		c.Bundle = c.Bundle.WithHarness(c.State.V.Harness)
		c.State.V.Found = cmp.Or(c.State.V.Found, run.Before)
		c.tx.Save(ctx, `INSERT INTO card_legs VALUES (:card, :number, :station, :login, :run, :started_at, NULL)`, l)
		c.begin(working, "%s is at work.", l.Login.Title())
		c.tell("leg-started", fmt.Sprintf("Leg %d starts on %s.", l.Number, l.Login.Title()), event.Data{"leg": l.Number, "login": l.Login})
		return nil
	})
}

// resumable is the client's latest conversation among some legs, if that was cut short through no fault of its own.
func resumable(legs []leg, to login.ID) (client.ConversationSeen, bundle.Arrival) {
	_, can := to.Client().(client.Resumer)
	for i, l := range slices.Backward(legs) {
		run := l.Run.V
		cutShort := slices.Contains([]headless.Outcome{headless.Walled, headless.Killed, headless.Interrupted, headless.Transient}, run.Outcome)
		switch {
		case l.Login.ClientName() != to.ClientName():
			continue
		case !can || !cutShort || run.Conversation.ID == "":
			return client.ConversationSeen{}, bundle.Fresh
		case i == len(legs)-1:
			return run.Conversation, bundle.Kept
		}
		return run.Conversation, bundle.Returning
	}
	return client.ConversationSeen{}, bundle.Fresh
}

// runLeg sees a stored leg to its end. Its folder starts a run once, so a second worker only waits for the same one.
func (s *Service) runLeg(ctx context.Context, c card) error {
	l, _, err := store.One[leg](ctx, s.Agents.DB, `SELECT * FROM card_legs WHERE card = ? AND number = ?`, c.ID, c.State.V.Leg)
	if err != nil {
		return err
	}
	dir := s.runFolder(c.ID, l.Number)
	if _, known := s.envs.Load(c.ID); !known {
		s.keepEnv(c.ID, s.Runs.CallerEnv(ctx, dir))
	}
	var unstarted error
	if c.State.V.Stop != "" {
		err = s.Runs.End(ctx, dir)
	} else if run, failure := s.Runs.Look(ctx, dir); failure != nil {
		err = failure
	} else if run.State == headless.NotStarted {
		if unstarted = s.launch(ctx, c, &l); s.diskIsFull() {
			err = unstarted
		}
	}
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	run, err := s.Runs.Wait(ctx, dir, nil)
	if err != nil {
		return err
	} else if run.State == headless.NotStarted {
		run.Stop, run.Reason = headless.StopLaunch, fmt.Sprint("it did not start: ", unstarted)
	}
	return s.conclude(ctx, c, l, run)
}

// promptSize is as far as rule lines may fill a prompt, which some clients take as one argument.
const promptSize = 96 << 10

func (s *Service) launch(ctx context.Context, c card, l *leg) error {
	place, err := s.place(ctx, c)
	if err != nil {
		return err
	}
	p, err := papersOf(ctx, s.Agents.DB, c.ID)
	if err != nil {
		return err
	}
	st, run := c.State.V, &l.Run.V
	prompt, err := pipeline.Library{Config: s.Agents.Logins.Config}.Prompt(c.station(), pipeline.Values{
		Task: p.Task, Title: c.Title, Branch: st.Branch, Trunk: c.Spec.V.Trunk, Worktree: st.Worktree, Leases: c.Spec.V.Leases, Feedback: p.Feedback,
	})
	if err != nil {
		return err
	}
	lessons, err := s.Agents.RuleLines(ctx, "", place.Dir)
	if err != nil {
		return err
	}
	if p.Bundle.From != "" {
		if err := handoff.WriteUnseen(place.Dir, bundleFile, p.Bundle.WithRuleLines(lessons)); err != nil {
			return err
		}
	}
	spec := headless.Spec{
		Dir: s.runFolder(c.ID, l.Number), Agent: c.owner(), Leg: l.Number, Login: l.Login, Place: place,
		Mode: run.Link.Mode, Level: c.ceiling(), Model: run.Link.Model, Resume: run.Resume, Network: run.Link.Network,
		Limits: headless.Limits{
			MaxTurns: run.Link.MaxTurns, Time: time.Duration(config.CardLegSeconds.In(place.Settings)) * time.Second,
			Idle: time.Duration(config.CardIdleSeconds.In(place.Settings)) * time.Second,
		},
	}
	for {
		if spec.Prompt = prompt; p.Bundle.Reason != "" {
			spec.Prompt = strings.TrimSpace(p.Bundle.Prompt(bundleFile, run.Arrival) + "\n\n" + prompt)
		}
		if lines := lessons.Within(promptSize - len(spec.Prompt)); lines != "" {
			spec.Prompt += "\n\n" + lines
		}
		if err := s.Runs.Start(ctx, spec); !errors.Is(err, headless.ErrCannotResume) || spec.Resume.ID == "" {
			return err
		}
		spec.Resume, run.Resume, run.Arrival = client.ConversationSeen{}, client.ConversationSeen{}, bundle.Fresh
	}
}

// ceiling is the level that a link with no mode keeps to. It is "" when the client's default is no wider.
func (c *card) ceiling() client.Level {
	if level := cmp.Or(c.State.V.Levels[c.station().Name], c.Spec.V.Level); cannotEdit(level) {
		return level
	}
	return ""
}

// cannotEdit is true of asking too, since nobody is there to answer.
func cannotEdit(level client.Level) bool {
	return level == client.LevelReadOnly || level == client.LevelAsk
}

func (l leg) wire() wire.CardLeg {
	run := l.Run.V
	return wire.CardLeg{
		Number: l.Number, Station: l.Station, Login: string(l.Login), Model: wire.OrNil(cmp.Or(run.Model, run.Link.Model)), Resumed: run.Resume.ID != "",
		Outcome: wire.OrNil(spelt(run.Outcome)), Detail: run.Detail, Cost: wire.OrNil(run.Cost), StartedAt: l.StartedAt.UTC(), EndedAt: l.EndedAt.OrNil(),
	}
}

func spelt(outcome headless.Outcome) string { return strings.ReplaceAll(string(outcome), "_", "-") }
