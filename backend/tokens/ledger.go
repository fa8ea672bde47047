package tokens

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"time"

	"belay/backend/client"
	"belay/backend/store"
)

// slotSpan divides the offset of every time zone, so that no slot spans two days in any of them.
const slotSpan = 15 * time.Minute

// slot adds up the calls that no report can tell apart.
type slot struct {
	ID, Source int64
	Model      string
	// At is the time of the latest.
	At int64
	client.Tokens
}

// call is the largest figures seen of a call. It belongs where it was seen earliest, and then to the lower source.
type call struct {
	ID, Slot, Source, At int64
	client.Tokens
}

// ledger writes one batch.
type ledger struct {
	tx    *store.Tx
	slots map[int64]*slot
	// changed are the slots to be written, and threads those that have new steps.
	changed map[int64]bool
	threads map[string]*client.Step
}

// write commits a batch's calls together with the places that their transcripts have been read to.
func (s *Service) write(ctx context.Context, batch []reading, legs owners) error {
	err := s.db.Write(ctx, func(tx *store.Tx) error {
		saveSource := tx.Prepare(ctx, `REPLACE INTO sources VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`)
		for _, read := range batch {
			f := read.source
			saveSource(f.ID, f.Home, f.Path, string(f.Login), f.Conversation, f.Parent, f.Repo, f.Size, f.Modified, f.Offset, f.Sum, f.Tally)
			s.sources[f.location()] = &f
			legs.learn(&f)
		}
		l := ledger{tx, s.slots, map[int64]bool{}, map[string]*client.Step{}}
		if err := l.enter(ctx, l.place(batch, legs)); err != nil {
			return err
		} else if err := l.dropReplays(ctx); err != nil {
			return err
		}
		saveSlot := tx.Prepare(ctx, `REPLACE INTO slots VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`)
		for _, id := range slices.Sorted(maps.Keys(l.changed)) {
			t := l.slots[id]
			saveSlot(id, t.Source, t.Model, t.At, t.Input, t.Output, t.CacheRead, t.CacheWrite, t.CacheWriteHour)
		}
		return nil
	})
	if err != nil {
		s.sources, s.slots = nil, nil
	}
	return err
}

type placed struct {
	*sight
	slot, source int64
}

// place finds each sight's slot, and sorts them by id, in which order SQLite takes them fastest.
func (l *ledger) place(batch []reading, legs owners) (all []placed) {
	for _, read := range batch {
		own := legs.of(&read.source)
		for i, seen := range read.calls {
			id := hash(strconv.FormatInt(read.ID, 10) + " " + strconv.FormatInt(seen.at/slotSpan.Milliseconds(), 10) + " " +
				strconv.Itoa(begunBy(own, seen.at)) + " " + seen.model)
			if l.slots[id] == nil {
				l.slots[id] = &slot{ID: id, Source: read.ID, Model: seen.model}
			}
			l.slots[id].At = max(l.slots[id].At, seen.at)
			all = append(all, placed{&read.calls[i], id, read.ID})
		}
	}
	slices.SortFunc(all, func(a, b placed) int {
		if a.id != b.id {
			return cmp.Compare(a.id, b.id)
		}
		return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.source, b.source))
	})
	return all
}

func (l *ledger) enter(ctx context.Context, all []placed) error {
	insert := l.tx.Prepare(ctx, `INSERT OR IGNORE INTO calls VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`)
	insertStep := l.tx.Prepare(ctx, `INSERT OR IGNORE INTO steps VALUES (?, ?, ?, ?)`)
	for len(all) > 0 {
		first := all[0]
		c := call{first.id, first.slot, first.source, first.at, first.Tokens}
		for ; len(all) > 0 && all[0].id == c.ID; all = all[1:] {
			c.Tokens = largest(c.Tokens, all[0].Tokens)
		}
		if !insert(c.ID, c.Slot, c.Source, c.At, c.Input, c.Output, c.CacheRead, c.CacheWrite, c.CacheWriteHour) {
			if err := l.revise(ctx, c.ID, c.meet); err != nil {
				return err
			}
			continue
		}
		l.add(c, plus)
		if step := first.step; step != nil {
			insertStep(step.Thread, hash(step.Figures), c.ID, step.Place)
			if known := l.threads[step.Thread]; known == nil || len(known.Ancestors) < len(step.Ancestors) {
				l.threads[step.Thread] = step
			}
		}
	}
	return nil
}

// meet folds a new sight into what was stored of the same call.
func (c call) meet(old call) call {
	if old.Slot == 0 || cmp.Or(cmp.Compare(old.At, c.At), cmp.Compare(old.Source, c.Source)) <= 0 {
		c.Slot, c.Source, c.At = old.Slot, old.Source, old.At
	}
	c.Tokens = largest(old.Tokens, c.Tokens)
	return c
}

// revise changes a stored call, and its slots with it.
func (l *ledger) revise(ctx context.Context, id int64, change func(old call) call) error {
	old, found, err := store.One[call](context.WithoutCancel(ctx), l.tx, `SELECT * FROM calls WHERE id = ?`, id)
	if c := change(old); found && c != old {
		l.tx.Exec(ctx, `REPLACE INTO calls VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			id, c.Slot, c.Source, c.At, c.Input, c.Output, c.CacheRead, c.CacheWrite, c.CacheWriteHour)
		l.add(old, minus)
		l.add(c, plus)
	}
	return err
}

func (l *ledger) add(c call, how func(a, b client.Tokens) client.Tokens) {
	if into := l.slots[c.Slot]; into != nil {
		into.Tokens, l.changed[c.Slot] = how(into.Tokens, c.Tokens), true
	}
}
