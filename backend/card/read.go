package card

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"

	"belay/backend/api/wire"
	"belay/backend/card/queue"
	"belay/backend/clock"
	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/login"
	"belay/backend/store"
)

// List reads one page through an index, so its cost does not grow with the number of cards.
func (s *Service) List(ctx context.Context, query wire.CardQuery) (page wire.CardPage, err error) {
	if query.Repo != "" {
		query.Repo = git.MainCheckout(query.Repo)
	}
	where, args := `id < ?`, []any{cmp.Or(query.Before, 1<<62)}
	for _, filter := range [][2]string{{"lane", query.Lane}, {"status", query.Status}, {"repo", query.Repo}} {
		if filter[1] != "" {
			where, args = where+` AND `+filter[0]+` = ?`, append(args, filter[1])
		}
	}
	if !query.Since.IsZero() {
		where, args = where+` AND since >= ?`, append(args, store.At(query.Since))
	}
	cards, err := store.All[card](ctx, s.Agents.DB, `SELECT * FROM cards WHERE `+where+` ORDER BY id DESC LIMIT ?`, append(args, query.Limit+1)...)
	if err != nil {
		return page, err
	}
	if len(cards) > query.Limit {
		cards, page.Next = cards[:query.Limit], &cards[query.Limit-1].ID
	}
	page.Cards = make([]wire.Card, len(cards))
	for i, c := range cards {
		page.Cards[i] = c.wire()
	}
	page.Counts, err = store.All[wire.CardCount](ctx, s.Agents.DB, `SELECT * FROM card_counts WHERE count > 0`)
	return page, err
}

// Show describes a card in full.
func (s *Service) Show(ctx context.Context, id int64) (wire.CardDetail, error) {
	events, eventsErr := s.Agents.Events.OfCard(ctx, id, 200) // First, so that whoever follows on from them misses nothing.
	c, err := get(ctx, s.Agents.DB, id)
	p, papersErr := papersOf(ctx, s.Agents.DB, id)
	legs, legsErr := legsOf(ctx, s.Agents.DB, id)
	if err = cmp.Or(err, eventsErr, papersErr, legsErr); err != nil {
		return wire.CardDetail{}, err
	}
	detail := wire.CardDetail{
		Card: c.wire(), Task: p.Task, Trunk: wire.OrNil(c.Spec.V.Trunk), Test: wire.OrNil(c.Spec.V.Test), Legs: []wire.CardLeg{},
		Reviews: append([]wire.CardVerdict{}, p.Reviews...), Landing: wire.OrNil(c.State.V.Landing), Events: events,
	}
	for _, station := range c.Spec.V.Pipeline {
		detail.Pipeline = append(detail.Pipeline, wire.CardStation{Name: station.Name, Kind: station.Kind, Chain: linkNames(station.Chain)})
	}
	for _, l := range legs {
		detail.Legs = append(detail.Legs, l.wire())
	}
	return detail, nil
}

// Review is what a reviewer reads beside the diff.
func (s *Service) Review(ctx context.Context, id int64) (review wire.CardReview, err error) {
	if _, err := get(ctx, s.Agents.DB, id); err != nil {
		return review, err
	}
	p, err := papersOf(ctx, s.Agents.DB, id)
	review = wire.CardReview{
		Test: wire.OrNil(p.Test), TestPassed: p.TestPassed, TestTail: wire.OrNil(p.TestTail), Artifacts: append([]wire.CardArtifact{}, p.Artifacts...),
	}
	if p.Bundle.From != "" {
		p.Bundle.Reason = cmp.Or(p.Bundle.Reason, "It finished its station's work.")
		review.Bundle = new(p.Bundle.Markdown())
	}
	return review, err
}

// Diff is a card's work: what is in its worktree, or what it landed.
func (s *Service) Diff(ctx context.Context, id int64, stat bool) (wire.Diff, error) {
	diff := wire.Diff{Files: []wire.DiffFile{}}
	c, err := get(ctx, s.Agents.DB, id)
	if err != nil {
		return diff, err
	}
	if dir := c.State.V.Worktree; dir != "" && c.Step != tidying && (c.Status != done || c.State.V.Landing == 0) {
		if git.Root(dir) != dir {
			return diff, fault.New(fault.Failed, "the worktree %s has gone; `belay worktrees` lists those that are left", dir)
		}
		env, err := s.env(ctx, c)
		if err != nil {
			return diff, err
		}
		return c.diff(ctx, login.Place{Dir: dir, Env: env}, stat)
	}
	kept, err := os.ReadFile(s.folder(id, landedDiff))
	if errors.Is(err, fs.ErrNotExist) {
		return diff, nil
	} else if err == nil {
		err = json.Unmarshal(kept, &diff)
	}
	for i := 0; stat && i < len(diff.Files); i++ {
		diff.Files[i].Patch, diff.Files[i].Cut = "", false
	}
	return diff, err
}

// SuggestLeases covers what a card has changed so far.
func (s *Service) SuggestLeases(ctx context.Context, id int64) (wire.CardLeases, error) {
	diff, err := s.Diff(ctx, id, true)
	var changed []string
	for _, file := range diff.Files {
		changed = append(changed, file.Path, wire.Or(file.From, ""))
	}
	return wire.CardLeases{Leases: queue.Suggest(changed)}, err
}

// Log reads part of a leg's log.
func (s *Service) Log(ctx context.Context, id int64, query wire.CardLogQuery) (wire.CardLog, error) {
	c, err := get(ctx, s.Agents.DB, id)
	log := wire.CardLog{Leg: cmp.Or(query.Leg, c.State.V.Leg), Lines: []wire.CardLogLine{}, Next: query.After}
	if err != nil || log.Leg == 0 {
		return log, err
	} else if log.Leg > c.State.V.Leg {
		return log, fault.New(fault.NotFound, "card %d has no leg %d; `belay card show %[1]d` lists them", id, log.Leg)
	}
	limited, cancel := context.WithTimeout(ctx, 25*time.Second)
	defer cancel()
	page, err := s.Runs.Log(limited, s.runFolder(id, log.Leg), query.After, query.Wait)
	if err != nil && limited.Err() == nil {
		return log, err
	}
	for _, entry := range page.Entries {
		log.Lines = append(log.Lines, wire.CardLogLine{Role: entry.Role, Text: entry.Text})
	}
	log.Next, log.More = page.Next, page.More || !page.Over && c.Step == working && log.Leg == c.State.V.Leg
	if query.Wait && log.More && len(log.Lines) == 0 && err == nil {
		time.Sleep(100 * time.Millisecond) // Its run is about to start, and has nothing to wait on yet.
	}
	return log, nil
}

// Floor is the history of leases held and of waits.
func (s *Service) Floor(ctx context.Context, query wire.FloorQuery) (floor wire.Floor, err error) {
	type span struct {
		Card, Blocker     int64
		Title, Repo, Kind string
		Leases            store.JSON[[]string]
		BeganAt           store.Time `db:"began_at"`
		EndedAt           store.Time `db:"ended_at"`
	}
	spans, err := store.All[span](ctx, s.Agents.DB, `SELECT card, title, repo, kind, leases, blocker, began_at, ended_at
		FROM card_spans JOIN cards ON cards.id = card WHERE ended_at IS NULL OR ended_at > ? ORDER BY card_spans.id DESC LIMIT 1000`,
		store.At(clock.Now().Add(-time.Duration(query.Hours)*time.Hour)))
	if err != nil {
		return floor, err
	}
	floor.Spans = []wire.FloorSpan{}
	for _, each := range slices.Backward(spans) {
		floor.Spans = append(floor.Spans, wire.FloorSpan{
			Card: each.Card, Title: each.Title, Repo: each.Repo, Kind: each.Kind, Leases: each.Leases.V, Blocker: wire.OrNil(each.Blocker),
			From: each.BeganAt.UTC(), Until: each.EndedAt.OrNil(),
		})
	}
	if floor.Queue, err = s.line(ctx); err != nil {
		return floor, err
	}
	floor.Limit, err = s.limit()
	return floor, err
}

// line is the head of the queue, in the scheduler's order. With no room on the floor, its plan lists every card.
func (s *Service) line(ctx context.Context) ([]wire.Card, error) {
	cards, err := store.All[card](ctx, s.Agents.DB, `SELECT * FROM cards WHERE status = ? ORDER BY id`, queued)
	var full queue.State
	byKey := map[string]card{}
	for _, c := range cards {
		byKey[c.key()] = c
		full.Waiting = append(full.Waiting, queue.Card{ID: c.key(), Priority: c.Spec.V.Priority, Since: c.State.V.QueuedAt})
	}
	line := []wire.Card{}
	for _, w := range queue.Decide(full).Waits[:min(len(cards), explained)] {
		c := byKey[w.ID]
		line = append(line, c.wire())
	}
	return line, err
}
