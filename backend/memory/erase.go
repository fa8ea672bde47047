package memory

import (
	"context"
	"fmt"
	"slices"

	"belay/backend/api/wire"
	"belay/backend/store"
	"belay/backend/team"
)

const erasedNote = "Erased by the owner."

// erasure is all that goes with one entry or fragment.
type erasure struct {
	wire.Erased
	room room
	// heirs are the entries that it disputed or was merged into.
	heirs []int64
	// evidence is what no fragment gave, and words may have been quoted in a report.
	evidence, words []string
}

// Erase wipes a fragment, or an entry with its versions and the fragments that it was written from.
func (s *Service) Erase(ctx context.Context, id int64) (wire.Erased, error) {
	x := erasure{Erased: wire.Erased{Entries: []int64{}, Fragments: []int64{}, Derived: []int64{}}}
	err := s.db.Write(ctx, func(tx *store.Tx) error {
		for _, step := range []func(context.Context, *store.Tx) error{
			func(ctx context.Context, tx *store.Tx) error { return x.gather(ctx, tx, id) }, x.wipeFragments, x.wipeEntries, x.wipeReports,
		} {
			if err := step(ctx, tx); err != nil {
				return err
			}
		}
		tx.Exec(ctx, `UPDATE memories SET revision = revision + 1 WHERE room = ?`, x.room.ID)
		noteWipe(ctx, tx)
		s.log(ctx, tx, "erased", x.room.Name, fmt.Sprintf("Item %d was erased from the memory of %s", id, x.room.Name))
		return nil
	})
	if err != nil {
		return wire.Erased{}, err
	}
	return x.Erased, s.FinishErasing(ctx)
}

func (x *erasure) gather(ctx context.Context, tx *store.Tx, id int64) error {
	found, err := item(ctx, tx, id)
	if err != nil {
		return err
	} else if found.Fragment != nil {
		x.Fragments = []int64{id}
		x.room, err = roomNamed(ctx, tx, found.Fragment.Room)
		return err
	}
	x.Entries = []int64{id}
	for _, e := range append(each(found.Versions, func(v wire.EntryVersion) wire.MemoryEntry { return v.Entry }), *found.Entry) {
		x.Fragments = union(x.Fragments, e.Sources...)
		x.words = union(x.words, e.Title, e.Text, wire.Or(e.Dispute, ""), wire.Or(e.ArchiveReason, ""))
		for _, item := range e.Evidence {
			if item.Fragment == nil {
				x.evidence = union(x.evidence, item.Text)
			}
		}
	}
	x.room, err = roomNamed(ctx, tx, found.Entry.Room)
	return err
}

func (x *erasure) wipeFragments(ctx context.Context, tx *store.Tx) error {
	fragments, err := store.All[fragment](ctx, tx, selectFragments+`WHERE id`+inList, list(x.Fragments))
	for _, f := range fragments {
		x.words, x.heirs = union(x.words, f.Text, f.Evidence, f.Note), union(x.heirs, f.Entries.V...)
	}
	tx.Exec(ctx, `UPDATE memory_fragments SET state = 'erased', text = '', evidence = '', note = ?, decided_at = ? WHERE id`+inList,
		erasedNote, store.Now(), list(x.Fragments))
	return err
}

// wipeEntries deletes what is erased, and takes its evidence and its disputes out of the other entries.
// Their old versions that drew on it go too, since nobody can tell which of their words were its own.
func (x *erasure) wipeEntries(ctx context.Context, tx *store.Tx) (err error) {
	x.heirs, err = store.All[int64](ctx, tx, `WITH RECURSIVE heirs (id) AS (SELECT value FROM json_each(?)
		UNION SELECT merged_into FROM memory_entries JOIN heirs USING (id)) SELECT id FROM heirs`, list(union(x.heirs, x.Entries...)))
	if err != nil {
		return err
	}
	tx.Exec(ctx, `DELETE FROM memory_entries WHERE id`+inList, list(x.Entries))
	versions, err := store.All[struct {
		ID      int64
		Content store.JSON[wire.MemoryEntry]
	}](ctx, tx, `SELECT v.id, content FROM memory_versions AS v JOIN memory_entries AS e ON e.id = entry WHERE room = ?`, x.room.ID)
	if err != nil {
		return err
	}
	for _, v := range versions {
		if x.isSourceOf(v.Content.V) || x.disputes(v.Content.V) {
			tx.Exec(ctx, `DELETE FROM memory_versions WHERE id = ?`, v.ID)
		}
	}
	entries, err := store.All[entry](ctx, tx, selectEntries+`WHERE room = ?`, x.room.ID)
	for _, e := range entries {
		derived, disputed := x.isSourceOf(e.wire()), x.disputes(e.wire())
		if derived {
			x.Derived = append(x.Derived, e.ID)
			e.Evidence.V = slices.DeleteFunc(e.Evidence.V, x.gave)
		}
		if disputed {
			e.Dispute = "What disputed it has been erased."
		}
		if derived || disputed {
			e.save(ctx, tx)
		}
	}
	return err
}

func (x *erasure) gave(item wire.Evidence) bool {
	if item.Fragment == nil {
		return slices.Contains(x.evidence, item.Text)
	}
	return slices.Contains(x.Fragments, *item.Fragment)
}

func (x *erasure) isSourceOf(e wire.MemoryEntry) bool {
	return slices.ContainsFunc(e.Sources, func(id int64) bool { return slices.Contains(x.Fragments, id) }) ||
		slices.ContainsFunc(e.Evidence, func(item wire.Evidence) bool {
			return x.gave(item) && (item.Fragment != nil || slices.Contains(x.heirs, e.ID))
		})
}

func (x *erasure) disputes(e wire.MemoryEntry) bool {
	return e.Dispute != nil && slices.Contains(x.heirs, e.ID) && slices.Contains(x.words, *e.Dispute)
}

// wipeReports drops the summary of each run that touched what is erased, and its words from the curators' messages.
func (x *erasure) wipeReports(ctx context.Context, tx *store.Tx) error {
	tx.Exec(ctx, `UPDATE memory_runs SET summary = '' WHERE room = ? AND EXISTS (SELECT 1 FROM json_tree(changes) WHERE atom`+inList+`)`,
		x.room.ID, list(slices.Concat(x.Entries, x.Fragments)))
	curators, err := store.All[string](ctx, tx, `SELECT DISTINCT actor FROM memory_runs WHERE room = ? AND NOT by_hand`, x.room.ID)
	slices.SortFunc(x.words, func(a, b string) int { return len(b) - len(a) }) // A text that holds another goes whole.
	for _, curator := range curators {
		for _, text := range x.words {
			if text != "" {
				team.Redact(ctx, tx, curator, text)
			}
		}
	}
	return err
}

// noteWipe stores that FinishErasing is due, so that a crash cannot skip it.
func noteWipe(ctx context.Context, tx *store.Tx) {
	tx.Exec(ctx, `INSERT INTO memory_wipes VALUES (NULL)`)
}

// FinishErasing takes erased text out of the rule files, and out of the free pages and the log of the database.
func (s *Service) FinishErasing(ctx context.Context) error {
	latest, due, err := store.One[int64](ctx, s.db, `SELECT id FROM memory_wipes ORDER BY id DESC LIMIT 1`)
	if !due {
		return err
	} else if err := s.agents.RefreshRules(ctx); err != nil {
		return err
	} else if err := s.db.Compact(ctx); err != nil {
		return fmt.Errorf("the text is erased, but may linger in the database's file until Belay tries again within the hour: %w", err)
	}
	return s.db.Write(ctx, func(tx *store.Tx) error {
		tx.Exec(ctx, `DELETE FROM memory_wipes WHERE id <= ?`, latest)
		return nil
	})
}
