package conversation

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"time"

	"belay/backend/api/wire"
	"belay/backend/client"
	"belay/backend/event"
	"belay/backend/fault"
)

// tail is the node that has the marker of an incomplete last line.
const tail = math.MaxInt32

// view is a subject for the length of one request. A conversation by itself is a thread of one stint.
type view struct {
	*Service
	cursor
	thread bool
	stints []Stint
	// opened has the stints that this request has needed.
	opened map[int]*stretch
}

// stretch is the part of a conversation's branch that a stint shows.
type stretch struct {
	snapshot
	outline
	pin pin
	end int32
	// shown starts with node 0.
	shown   []int32
	missing error
}

// begin opens a subject afresh, or where a cursor left it. The caller closes the view.
func (s *Service) begin(ctx context.Context, subject Subject, token string, stream bool) (v *view, err error) {
	v = &view{Service: s, thread: subject.Stints != nil, opened: map[int]*stretch{}}
	v.cursor = cursor{Actor: event.Actor(ctx), Branch: subject.Branch, Opened: s.now().UnixMilli()}
	resumed := token != "" || stream
	if resumed {
		if v.cursor, err = s.unseal(ctx, token, stream); err != nil {
			return v, err
		}
	}
	name := "agent " + subject.AgentID
	if v.thread {
		v.stints, err = subject.Stints(ctx)
	} else {
		at, failure := s.Locate(ctx, subject.Conversation)
		name, v.stints, err = at.ID, []Stint{{Conversation: at.ID}}, failure
	}
	switch {
	case resumed && fault.KindOf(err) == fault.NotFound:
		return v, errReplaced()
	case err != nil:
		return v, err
	case resumed && (name != v.Subject || len(v.stints) < v.Stints):
		return v, errForeign()
	case resumed && !stream:
		v.stints = v.stints[:v.Stints]
	}
	v.Subject, v.Stints = name, len(v.stints)
	if v.Stints == 0 {
		return v, nil
	}
	last, err := v.stretch(ctx, v.Stints-1)
	if err != nil {
		return v, err
	} else if subject.Branch != "" && subject.Branch != last.idOf(last.end) {
		return v, errForeign()
	}
	if v.Last = last.pin; last.end == last.head() && !resumed {
		v.Branch = ""
	}
	return v, nil
}

func (v *view) close() {
	for _, each := range v.opened {
		if each.file != nil {
			each.close()
		}
	}
}

// stretch opens a stint, and holds it to the cursor's pin if that has one for it.
func (v *view) stretch(ctx context.Context, i int) (*stretch, error) {
	if known := v.opened[i]; known != nil {
		return known, nil
	}
	var pinned pin
	if i == v.At.Stint {
		pinned = v.Here
	} else if i == v.Stints-1 && v.Purpose != following {
		pinned = v.Last
	}
	st := &stretch{shown: []int32{0}, outline: outlineOf([]node{{}})}
	v.opened[i] = st
	err := v.load(ctx, st, v.stints[i].Conversation)
	gone := fault.Expected(err) && fault.KindOf(err) != fault.Reconcile
	switch {
	case pinned.Epoch != 0 && (gone || err == nil && st.epoch != pinned.Epoch):
		return nil, errReplaced()
	case gone && v.thread:
		st.missing = err
		return st, nil
	case err != nil:
		return nil, err
	case pinned.Epoch == 0 || v.Purpose == following:
		pinned = pin{st.epoch, len(st.snapshot.nodes), st.torn}
	case pinned.Nodes > len(st.snapshot.nodes):
		return nil, errReplaced()
	}
	st.pin, st.outline = pinned, outlineOf(st.snapshot.nodes[:pinned.Nodes])
	if st.end = st.head(); v.Branch != "" {
		ends := st.ends()
		chosen := slices.IndexFunc(ends, func(end int32) bool { return st.idOf(end) == v.Branch })
		if chosen < 0 {
			return nil, fault.New(fault.NotFound, "%s has no branch %q; open it with none to see its branches", v.Subject, v.Branch)
		}
		st.end = ends[chosen]
	}
	st.shown = append(st.shown, v.during(i, st)...)
	if pinned.Torn && i == v.Stints-1 {
		st.shown = append(st.shown, tail)
	}
	return st, nil
}

func (v *view) load(ctx context.Context, st *stretch, id string) error {
	at, err := v.Locate(ctx, id)
	if err != nil {
		return err
	}
	if st.file, err = openFile(at); err != nil {
		return err
	}
	snap, err := v.indexOf(at.ID).update(ctx, st.file)
	if err != nil {
		return err
	} else if snap.dir != "" && at.Dir != "" && filepath.Clean(snap.dir) != filepath.Clean(at.Dir) {
		return fault.New(fault.Refused, "the transcript of %s is now that of another folder than %s; run `belay history refresh`", at.ID, at.Dir)
	}
	st.snapshot = snap
	return nil
}

// during shares a branch out among the stints that were in its conversation, by when each began.
func (v *view) during(i int, st *stretch) []int32 {
	path := st.path(st.end)
	reach := func(since time.Time) int {
		if first := slices.IndexFunc(path, func(n int32) bool { return st.outline.nodes[n].at >= since.UnixMilli() }); first >= 0 {
			return first
		}
		return len(path)
	}
	same := func(other Stint) bool { return other.Conversation == v.stints[i].Conversation }
	from, to := 0, len(path)
	if slices.ContainsFunc(v.stints[:i], same) {
		from = reach(v.stints[i].Since)
	}
	if next := slices.IndexFunc(v.stints[i+1:], same); next >= 0 {
		to = max(from, reach(v.stints[i+1+next].Since))
	}
	return path[from:to]
}

// parts reads one node of a stint.
func (v *view) parts(stint int, st *stretch, i int32) ([]wire.Part, error) {
	id := v.stints[stint].Conversation
	switch i {
	case 0:
		return partsOf(v.opening(stint, st), wire.Part{
			ID: fmt.Sprintf("%s/start-%d", id, stint), Conversation: id, At: timeOf(v.stints[stint].Since.UnixMilli()),
		}), nil
	case tail:
		torn := marker("incomplete", "The last record is incomplete. It may still be being written.")
		return partsOf([]client.Block{torn}, wire.Part{ID: id + "/incomplete", Conversation: id}), nil
	}
	n := st.node(i)
	first := wire.Part{ID: fmt.Sprintf("%s/%d", id, i), Conversation: id, Continues: n.is(continues) && !st.node(st.above(i)).is(malformed)}
	if n.is(dated) {
		first.At = timeOf(n.at)
	}
	blocks, err := v.blocks(st.snapshot, n)
	return partsOf(blocks, first), err
}

func (v *view) opening(i int, st *stretch) (blocks []client.Block) {
	if stint := v.stints[i]; stint.Marker != "" {
		blocks = append(blocks, marker(stint.Marker, scrub(stint.Note)))
	}
	unwritten := fault.KindOf(st.missing) == fault.NotFound
	switch {
	case unwritten && i == len(v.stints)-1: // A client writes none until its first prompt.
	case unwritten:
		blocks = append(blocks, marker("unavailable", "This conversation has no transcript: nothing was said, or its client has deleted it."))
	case st.missing != nil:
		blocks = append(blocks, marker("unavailable", st.missing.Error()))
	case st.headless:
		blocks = append(blocks, marker("forked", "It goes on from an earlier conversation, which is gone."))
	}
	return blocks
}
