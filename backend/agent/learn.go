package agent

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"belay/backend/attention"
	"belay/backend/client"
	"belay/backend/environ"
	"belay/backend/event"
	"belay/backend/frame"
	"belay/backend/plain"
	"belay/backend/secret"
	"belay/backend/store"
)

// InputKey is the attention key of an agent that waits for an answer. It clears when the agent moves on.
func InputKey(name string) string { return "input:" + name }

func errorKey(name string) string { return "error:" + name }

// summary is agent text made fit for a list, a log or a notification.
func summary(text string, env environ.Env) string {
	return plain.Line(secret.Scrub(plain.Clip(text, 8<<10), env), 200)
}

// learner folds facts into one agent, within one transaction.
type learner struct {
	*Service
	tx  *store.Tx
	a   *Agent
	env environ.Env
}

func (l learner) log(ctx context.Context, kind, text string, data event.Data) {
	data["leg"], data["login"] = l.a.Leg, l.a.Login
	l.Events.Append(ctx, l.tx, event.Entry{Type: kind, Agent: l.a.Name, Text: text, Data: data})
}

func (l learner) learn(ctx context.Context, at time.Time, fact client.Fact) error {
	p := &l.a.Progress
	switch fact := fact.(type) {
	case client.TurnStarted:
		return l.turnStarted(ctx, at, fact.Prompt)
	case client.ConversationSeen: // A transcript can tell only its id, since it had to be found first.
		p.ConversationID = cmp.Or(fact.ID, p.ConversationID)
	case client.TurnEnded:
		if !p.turnIsOver() { // An idle client may say so again.
			l.worked()
		}
		p.endTurn(at)
	case client.InputNeeded:
		p.Asking, p.Question = true, summary(fact.Question, l.env)
	case client.InputGiven:
		p.Asking = false
	case client.LevelSeen:
		p.Level = fact.Level
	case client.ModelSeen:
		if model := plain.Line(fact.Model, 100); model != p.Model || fact.Effort != "" {
			p.Model, p.Effort = model, plain.Line(fact.Effort, 20)
		}
	case client.UsageSeen:
		return l.usageSeen(ctx, at, fact.Windows)
	case client.ToolStarted:
		p.Tools = withID(p.Tools, fact.ID, !at.Before(p.TurnEnd))
	case client.ToolEnded:
		p.Tools = withID(p.Tools, fact.ID, false)
		l.worked()
	case client.SubagentStarted:
		p.Subagents = withID(p.Subagents, fact.ID, true)
	case client.SubagentEnded:
		p.Subagents = withID(p.Subagents, fact.ID, false)
	case client.SubagentsSeen:
		p.Subagents = fact.IDs
	case client.ContextSeen:
		p.Context = min(max(math.Round(fact.UsedPercent), 0), 100)
	case client.Said:
		p.EndKnown = true
		if !p.NotesAskedAt.IsZero() && p.Notes == "" && at.After(p.NotesAskedAt) {
			p.Notes = plain.Clip(secret.Scrub(plain.Clip(fact.Text, 64<<10), l.env), 16<<10)
		}
	case client.Replied:
		p.RepliedAt = at
		probed := *l.a
		l.tx.AfterCommit(func() { l.probeSoon(probed) })
		if p.Wall != nil && at.After(p.Wall.At) {
			p.Wall = nil
			l.log(ctx, "leg.unwalled", l.a.Login.Title()+" is answering again", event.Data{})
		}
		return l.Usage.RecordReply(ctx, l.tx, l.a.Login, p.Model, at)
	case client.Failed:
		p.EndKnown = true
		return l.failed(ctx, at, fact.Failure)
	}
	return nil
}

func (l learner) offerTaken(ctx context.Context, at time.Time, id string) {
	p := &l.a.Progress
	p.Told = withID(p.Told[max(len(p.Told)-20, 0):], id, true)
	text := "A hook handed it a message"
	if id == NotesOffer {
		p.NotesAskedAt, text = at, "Asked for its notes"
	}
	l.log(ctx, "leg.told", text, event.Data{"offer": id})
}

func (l learner) turnStarted(ctx context.Context, at time.Time, prompt string) error {
	p := &l.a.Progress
	turns := p.Turns
	p.startTurn(at)
	if l.a.Task == "" && prompt != "" {
		l.a.Task = summary(frame.AnyonesWords(prompt), l.env)
	}
	if p.Turns == 1 && p.TurnOpen && p.FirstPrompt == "" && len(prompt) <= maxPromptBytes {
		p.FirstPrompt = secret.Scrub(prompt, l.env)
	}
	if turns == 0 {
		l.log(ctx, "leg.working", l.a.Login.Title()+" began its first turn", event.Data{})
	} else if p.Turns > turns && prompt != "" {
		p.PromptedAt = at
	}
	if p.Turns == turns {
		return nil
	}
	return l.Attention.Clear(ctx, l.tx, errorKey(l.a.Name))
}

func (l learner) usageSeen(ctx context.Context, at time.Time, windows []client.Window) error {
	p := &l.a.Progress
	readings := make([]Reading, len(windows))
	for i, window := range windows {
		readings[i] = Reading{Name: window.Name, UsedPercent: window.UsedPercent, ResetsAt: window.ResetsAt}
	}
	repeated := slices.EqualFunc(readings, p.Windows, func(x, y Reading) bool {
		return x.Name == y.Name && x.UsedPercent == y.UsedPercent && x.ResetsAt.Equal(y.ResetsAt)
	})
	if len(windows) == 0 || l.a.Login == "" || repeated && !p.TurnOpen { // An idle client repeats a reading that others have overtaken.
		return nil
	}
	p.Windows = readings
	if wall := p.Wall; wall != nil && !p.exactReset(wall.ResetsAt, wall.At).Equal(wall.ResetsAt) {
		wall.ResetsAt = p.exactReset(wall.ResetsAt, wall.At)
		failure := client.Failure{Class: client.ClassWall, Text: wall.Text, Model: wall.Model, ResetsAt: wall.ResetsAt}
		if _, err := l.Usage.RecordWall(ctx, l.tx, l.a.Login, failure, wall.At); err != nil {
			return err
		}
	}
	return l.Usage.Record(ctx, l.tx, l.a.Login, windows, at)
}

func (l learner) failed(ctx context.Context, at time.Time, failure client.Failure) error {
	p, title := &l.a.Progress, l.a.Login.Title()
	failure.Text = summary(failure.Text, l.env)
	if failure.Class == client.ClassWarning {
		return nil
	} else if failure.Class != client.ClassWall {
		l.log(ctx, "leg.error", title+" stopped on an error: "+failure.Text, event.Data{"class": failure.Class})
		l.Attention.Raise(ctx, l.tx, attention.Item{
			Key: errorKey(l.a.Name), Kind: "error", Agent: l.a.Name,
			Title: l.a.Name + " stopped on an error", Detail: title + " said: " + failure.Text,
		})
		return nil
	}
	failure.ResetsAt = p.exactReset(failure.ResetsAt, at)
	p.endTurn(at)
	p.Wall = &Wall{Text: failure.Text, Model: failure.Model, At: at, ResetsAt: failure.ResetsAt}
	l.log(ctx, "leg.walled", title+" hit a wall: "+failure.Text, event.Data{"resets_at": store.At(failure.ResetsAt).OrNil()})
	_, err := l.Usage.RecordWall(ctx, l.tx, l.a.Login, failure, at)
	return err
}

func (l learner) callForInput(ctx context.Context, before Agent) error {
	a := l.a
	if a.Activity != NeedsInput && before.Activity == NeedsInput {
		return l.Attention.Clear(ctx, l.tx, InputKey(a.Name))
	}
	// During a hand-off the dialog is that hand-off's failure, and is raised as such.
	if a.Activity == NeedsInput && before.Activity != NeedsInput && a.Phase != HandingOff {
		l.CallForInput(ctx, l.tx, *a)
	}
	return nil
}

// CallForInput raises the item of an agent that is at a dialog.
func (s *Service) CallForInput(ctx context.Context, tx *store.Tx, a Agent) {
	s.Attention.Raise(ctx, tx, attention.Item{
		Key: InputKey(a.Name), Kind: "needs-input", Agent: a.Name, Title: a.Name + " needs input", Detail: a.Detail,
	})
}
