package memory

import (
	"cmp"
	"context"
	"slices"

	"belay/backend/api/wire"
	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/store"
	"belay/backend/team"
)

// operations has the fields that each one needs, and the others that it takes.
var operations = map[string]struct {
	needs, takes string
	apply        func(*curation, context.Context, wire.MemoryOperation) error
}{
	wire.OpAdd:     {"kind title text", "keywords sources evidence binding", (*curation).add},
	wire.OpUpdate:  {"entry", "title text keywords sources evidence binding resolves", (*curation).update},
	wire.OpVerify:  {"entry", "", (*curation).verify},
	wire.OpArchive: {"entry reason", "into", (*curation).archive},
	wire.OpRefuse:  {"fragment reason", "erase dispute unlanded", (*curation).refuse},
}

func (c *curation) add(ctx context.Context, op wire.MemoryOperation) (err error) {
	if len(op.Sources) == 0 && (!c.byHand || op.Evidence == "") {
		return team.Invalid("add needs the fragments that it comes from as sources, or by hand, evidence")
	}
	e := entry{Room: c.room.ID, Kind: op.Kind, CreatedAt: c.now}
	if e.ID, err = nextID(ctx, c.tx); err != nil {
		return err
	}
	c.changes.Added = append(c.changes.Added, e.ID)
	return c.write(ctx, e, op)
}

func (c *curation) update(ctx context.Context, op wire.MemoryOperation) error {
	e, err := c.givenEntry(ctx, op.Entry)
	if err != nil {
		return err
	} else if op.Title+op.Text+op.Evidence+op.Resolves == "" && op.Keywords == nil && op.Binding == nil && len(op.Sources) == 0 {
		return team.Invalid("update changes nothing; give what is new, or use verify")
	}
	c.keepVersion(ctx, e, wire.OpUpdate)
	if op.Resolves != "" {
		e.Dispute = ""
	}
	c.changes.Updated = union(c.changes.Updated, e.ID)
	return c.write(ctx, e, op)
}

// write sets the fields that an add or an update gives, and accepts its sources.
func (c *curation) write(ctx context.Context, e entry, op wire.MemoryOperation) error {
	e.Title, e.Text, e.Binding = cmp.Or(op.Title, e.Title), cmp.Or(op.Text, e.Text), wire.Or(op.Binding, e.Binding)
	if err := checkLength("the text of this "+e.Kind, e.Text, textLimit(e.Kind)); err != nil {
		return err
	}
	if op.Keywords != nil || e.Keywords.V == nil {
		e.Keywords = list(op.Keywords)
	}
	for _, id := range op.Sources {
		f, err := c.accept(ctx, id, e.ID)
		if err != nil {
			return err
		}
		author := actorName(f.Author)
		e.credit([]string{author}, []wire.Evidence{{Text: f.Evidence, Author: author, Fragment: &id, At: f.CreatedAt.Time}}, []int64{id})
	}
	editor := actorName(event.Actor(ctx))
	for _, text := range []string{op.Evidence, op.Resolves} {
		if text != "" {
			e.credit(nil, []wire.Evidence{{Text: text, Author: editor, At: c.now.UTC()}}, nil)
		}
	}
	if len(e.Authors.V) == 0 {
		e.credit([]string{editor}, nil, nil)
	}
	e.ChangedAt = c.now
	c.saveChecked(ctx, e)
	return nil
}

func (c *curation) verify(ctx context.Context, op wire.MemoryOperation) error {
	e, err := c.activeEntry(ctx, op.Entry)
	if err == nil {
		c.saveChecked(ctx, e)
		c.changes.Verified = union(c.changes.Verified, e.ID)
	}
	return err
}

func (c *curation) archive(ctx context.Context, op wire.MemoryOperation) error {
	e, err := c.activeEntry(ctx, op.Entry)
	if err == nil && op.Into != 0 {
		err = c.merge(ctx, e, op.Into)
	}
	if err != nil {
		return err
	}
	c.keepVersion(ctx, e, wire.OpArchive)
	e.ArchivedAt, e.ChangedAt, e.ArchiveReason, e.MergedInto = c.now, c.now, op.Reason, op.Into
	e.save(ctx, c.tx)
	c.changes.Archived = append(c.changes.Archived, e.ID)
	return nil
}

// merge carries a dispute along too, so that merging cannot settle one.
func (c *curation) merge(ctx context.Context, from entry, id int64) error {
	into, err := c.givenEntry(ctx, id)
	if err = cmp.Or(err, c.checkGiven(from.ID)); err != nil {
		return err
	} else if into.ID == from.ID || into.Kind != from.Kind {
		return team.Invalid("a %s can be merged only into another %[1]s", from.Kind)
	}
	c.keepVersion(ctx, into, "merge")
	into.credit(from.Authors.V, from.Evidence.V, from.Sources.V)
	into.Dispute, into.ChangedAt = cmp.Or(into.Dispute, from.Dispute), c.now
	into.save(ctx, c.tx)
	return nil
}

func (c *curation) refuse(ctx context.Context, op wire.MemoryOperation) error {
	f, err := c.fragment(ctx, op.Fragment)
	if err != nil {
		return err
	} else if f.State != wire.FragmentPending && (f.State != wire.FragmentUnlanded || slices.Contains(c.changes.Refused, f.ID)) {
		return decidedAlready(f)
	}
	f.State, f.Note = wire.FragmentRefused, op.Reason
	if op.Erase {
		f.State, f.Text, f.Evidence = wire.FragmentErased, "", ""
		noteWipe(ctx, c.tx)
	} else if op.Unlanded {
		f.State = wire.FragmentUnlanded
	}
	if op.Dispute != 0 {
		e, err := c.activeEntry(ctx, op.Dispute)
		if err != nil {
			return err
		}
		c.keepVersion(ctx, e, "dispute")
		e.Dispute, e.ChangedAt, f.Entries.V = op.Reason, c.now, []int64{e.ID}
		e.save(ctx, c.tx)
		c.changes.Disputed = union(c.changes.Disputed, e.ID)
	}
	c.decide(ctx, f)
	c.changes.Refused = append(c.changes.Refused, f.ID)
	return nil
}

// accept lets one fragment go into several entries, within one run.
func (c *curation) accept(ctx context.Context, id, entry int64) (fragment, error) {
	f, err := c.fragment(ctx, id)
	if err != nil {
		return f, err
	} else if f.State != wire.FragmentPending && !slices.Contains(c.changes.Accepted, id) {
		return f, decidedAlready(f)
	}
	f.State, f.Entries.V = wire.FragmentAccepted, union(f.Entries.V, entry)
	c.decide(ctx, f)
	c.changes.Accepted = union(c.changes.Accepted, id)
	return f, nil
}

func decidedAlready(f fragment) error {
	return team.Invalid("fragment %d is %s already, and only a pending one can be decided", f.ID, f.State)
}

func (c *curation) decide(ctx context.Context, f fragment) {
	f.DecidedAt = c.now
	c.tx.Change(ctx, `UPDATE memory_fragments SET state = :state, note = :note, entries = :entries, text = :text, evidence = :evidence,
		decided_at = :decided_at WHERE id = :id`, f)
}

func (c *curation) fragment(ctx context.Context, id int64) (fragment, error) {
	f, found, err := store.One[fragment](ctx, c.tx, selectFragments+`WHERE id = ? AND room = ?`, id, c.room.ID)
	if err == nil && !found {
		err = team.Refuse(fault.NotFound, "unknown_fragment", "%s has no fragment %d; `belay memory fragments` lists them", c.room.Name, id)
	}
	return f, err
}

func (c *curation) activeEntry(ctx context.Context, id int64) (entry, error) {
	e, found, err := store.One[entry](ctx, c.tx, selectEntries+`WHERE id = ? AND room = ? AND archived_at IS NULL`, id, c.room.ID)
	if err == nil && !found {
		err = team.Refuse(fault.NotFound, "unknown_entry", "%s has no active entry %d; `belay memory ls` lists them", c.room.Name, id)
	}
	return e, err
}

func (c *curation) givenEntry(ctx context.Context, id int64) (entry, error) {
	e, err := c.activeEntry(ctx, id)
	return e, cmp.Or(err, c.checkGiven(id))
}

func (c *curation) checkGiven(id int64) error {
	if !c.byHand && !slices.Contains(c.model.Given, id) {
		return team.Invalid("entry %d was given only as a rule line, so this run may not rewrite or merge it", id)
	}
	return nil
}

func (c *curation) saveChecked(ctx context.Context, e entry) {
	e.CheckedAt, e.CheckedCommit = c.now, wire.Or(c.model.Commit, "")
	e.save(ctx, c.tx)
}

func (c *curation) keepVersion(ctx context.Context, e entry, operation string) {
	c.tx.Exec(ctx, `INSERT INTO memory_versions (entry, content, operation, actor, replaced_at) VALUES (?, ?, ?, ?, ?)`,
		e.ID, store.JSON[wire.MemoryEntry]{V: e.wire()}, operation, event.Actor(ctx), c.now)
}
