package card

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"belay/backend/api/wire"
	"belay/backend/card/pipeline"
	"belay/backend/client"
	"belay/backend/clock"
	"belay/backend/config"
	"belay/backend/event"
	"belay/backend/handoff"
	"belay/backend/handoff/bundle"
	"belay/backend/headless"
	"belay/backend/login"
	"belay/backend/store"
)

// judge adds to the classifier that models forget the marker. Delivered says that the station's work is there.
func judge(run headless.Run, marked, changed, delivered bool) headless.Outcome {
	outcome := headless.Judge(run, marked, changed)
	succeeded := run.Result.Finished && !run.Result.Budget && (outcome == headless.Incomplete || outcome == headless.NoProgress)
	if succeeded && delivered {
		return headless.Completed
	}
	return outcome
}

// baseline is the tree against which a leg's success is measured. One that cannot edit gets no credit for earlier legs,
// since it could neither finish their work nor say so.
func (c *card) baseline(run legRun, level client.Level) string {
	if cannotEdit(level) {
		return run.Before
	}
	return cmp.Or(c.State.V.Found, run.Before)
}

// conclude judges a run that is over, adds it to the bundle, and moves the card on.
func (s *Service) conclude(ctx context.Context, c card, l leg, run headless.Run) error {
	place, _ := s.place(ctx, c) // What the leg did is stored even if the settings have since been broken.
	place.Dir = c.State.V.Worktree
	p, err := papersOf(ctx, s.Agents.DB, c.ID)
	if err != nil {
		return err
	}
	gatherStrays(ctx, place, l.Run.V.Before)
	marker, marked := readContract(place, pipeline.DoneFile)
	obstacle, blocked := readContract(place, pipeline.BlockedFile)
	after, unreadable := checkout(place).Snapshot(ctx)
	file, required := artifactFile(c.station())
	text, _ := readContract(place, file)
	isOld := func(a wire.CardArtifact) bool { return a.Station == l.Station && a.Text == text }
	answered := required && (text == "" || !marked && slices.ContainsFunc(p.Artifacts, isOld))
	if answered {
		text = strings.TrimSpace(run.Result.Message)
	}
	r := &l.Run.V
	delivered := !blocked && (unreadable == nil && after != c.baseline(*r, run.Level) || required && text != "")
	if r.Outcome = judge(run, marked, unreadable == nil && after != r.Before, delivered); r.Outcome == headless.Incomplete {
		run.Reason = cmp.Or(obstacle, run.Reason)
	}
	r.Conversation, r.Model, r.Cost, l.EndedAt = run.Result.Conversation, run.Result.Model, run.Result.Cost, store.Now()
	r.Detail = sentence(describe(r.Outcome, l.Login.Title(), run.Reason, cmp.Or(marker, obstacle, run.Result.Message)))
	if r.Outcome == headless.Completed && answered && text != "" {
		_ = handoff.WriteUnseen(place.Dir, file, text+"\n") // For the next station. The card has its own copy.
	}
	contents := s.bundleAfter(ctx, p.Bundle, l, run, place)
	if err := ctx.Err(); err != nil {
		return err
	}
	return s.advance(ctx, c, func(c *change) error {
		c.tx.Save(ctx, `UPDATE card_legs SET run = :run, ended_at = :ended_at WHERE card = :card AND number = :number`, l)
		c.tell("leg-ended", r.Detail+".", event.Data{"leg": l.Number, "login": l.Login, "outcome": spelt(r.Outcome)})
		c.Bundle = contents
		for _, station := range c.Spec.V.Pipeline {
			if run.Level != "" && slices.Equal(station.Chain, c.station().Chain) {
				c.State.V.Levels[station.Name] = run.Level
			}
		}
		if r.Outcome != headless.Completed {
			c.handOff(*r)
			return nil
		}
		if text != "" {
			name := strings.TrimPrefix(file, pipeline.Folder+"/")
			open := (file == pipeline.PlanFile || file == specFile) && config.OpenArtifacts.In(place.Settings)
			c.Artifacts = append(slices.DeleteFunc(c.Artifacts, func(a wire.CardArtifact) bool { return a.Station == l.Station }),
				wire.CardArtifact{Station: l.Station, Name: name, Text: text, At: clock.Now().UTC(), Open: open})
			c.tell("artifact", l.Login.Title()+" wrote "+name+".", event.Data{"name": name, "open": open})
		}
		if c.Feedback = ""; c.State.V.Stop != queued { // A station that was reassigned is not left.
			c.pass()
		} else {
			c.Step = resting
		}
		return nil
	})
}

// handOff follows a leg that did not finish its station. The chooser knows of a wall, so that spends no link.
func (c *change) handOff(run legRun) {
	st := &c.State.V
	switch {
	case st.Stop != "", run.Outcome == headless.Walled, run.Outcome == headless.Killed, run.Outcome == headless.Interrupted:
	case run.Outcome == headless.Failed && run.Resume.ID != "": // The conversation may be at fault, so the bundle gets a try.
	default:
		st.Spent, st.LastFailure, st.Transient = append(st.Spent, run.Place), run.Detail, st.Transient || run.Outcome == headless.Transient
	}
	c.Status, c.Step, st.Detail = handingOff, entering, run.Detail+"."
}

func describe(outcome headless.Outcome, who, reason, summary string) string {
	switch outcome {
	case headless.Completed:
		return strings.TrimSuffix(who+" finished: "+summary, ": ")
	case headless.Walled:
		return who + " hit a usage limit: " + reason
	case headless.NoProgress:
		return strings.TrimSuffix(who+" changed nothing: "+summary, ": ")
	case headless.Incomplete:
		return who + " left its work unfinished: " + reason
	case headless.Killed:
		return who + " was stopped"
	default:
		return who + " stopped: " + reason
	}
}

// bundleAfter adds a leg to the bundle. Its Reason is set only while a station's work is unfinished.
func (s *Service) bundleAfter(ctx context.Context, contents bundle.Contents, l leg, run headless.Run, place login.Place) bundle.Contents {
	var digest client.Digest
	if reader, reads := l.Login.Client().(client.Digester); reads && run.Result.Conversation.ID != "" {
		opened, _ := s.Agents.Logins.Open(ctx, l.Login, place)           // Its files can be read even if its program has gone.
		digest, _ = reader.Digest(opened.Login, run.Result.Conversation) // Without them, there is still its answer.
	}
	// Every prompt was Belay's own.
	digest.Prompts, digest.Recent = nil, slices.DeleteFunc(digest.Recent, func(t client.Turn) bool { return t.Role == "user" && !bundle.IsTakeover(t.Text) })
	if len(digest.Recent) == 0 && run.Result.Message != "" {
		digest.Recent = []client.Turn{{Role: "assistant", Text: run.Result.Message}}
	}
	progress, _ := readContract(place, pipeline.ProgressFile)
	scrub := handoff.Scrubber(place)
	contents = contents.After(digest, scrub).WithNotes(progress, scrub).WithMoment(handoff.GitState(ctx, place), "", scrub)
	if contents.From, contents.Reason, contents.Worked = l.Login.Title(), l.Run.V.Detail+".", true; l.Run.V.Outcome == headless.Completed {
		contents.Reason = ""
	}
	return contents
}
