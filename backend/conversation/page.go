package conversation

import (
	"cmp"
	"context"
	"encoding/json"
	"iter"
	"math"
	"slices"
	"time"

	"belay/backend/api/wire"
	"belay/backend/client"
	"belay/backend/plain"
)

const (
	mostParts, mostBranches = 100, 100
	// mostBytes leaves room in 8 MiB for the branches and the cursors.
	mostBytes = 8<<20 - 128<<10
)

// Page reads one page, for the actor of ctx.
func (s *Service) Page(ctx context.Context, subject Subject, query wire.PageQuery) (page wire.Page, err error) {
	v, err := s.begin(ctx, subject, query.Cursor, false)
	defer v.close()
	if err != nil {
		return page, err
	}
	if query.Cursor == "" && query.From != "start" {
		v.Purpose, v.At = backwards, place{Stint: v.Stints}
	}
	page.Branches = []wire.Branch{}
	var far place
	var more bool
	if page.Parts, far, more, err = v.take(ctx, cmp.Or(min(query.Limit, mostParts), mostParts)); err != nil {
		return page, err
	}
	start, end, before, after := v.At, far, query.Cursor != "", more
	if v.Purpose == backwards {
		slices.Reverse(page.Parts)
		start, end, before, after = far, v.At, more, query.Cursor != ""
	}
	if before {
		page.Before = new(v.sealAt(backwards, start))
	}
	if after {
		page.After = new(v.sealAt(forwards, end))
	} else if end, err = v.finish(ctx); err == nil {
		page.Follow = new(v.sealAt(following, end))
	}
	if v.Stints == 0 || err != nil {
		return page, err
	}
	last := v.opened[v.Stints-1]
	page.Conversation, page.Branch, page.UpdatedAt = v.stints[v.Stints-1].Conversation, last.idOf(last.end), v.updated()
	if ends := last.ends(); len(ends) > 1 && !v.thread {
		page.Branches, err = last.branches(ends[:min(len(ends), mostBranches)])
	}
	return page, err
}

func (v *view) sealAt(why purpose, at place) string {
	c := v.cursor
	c.Purpose, c.At, c.Here = why, at, pin{}
	if here := v.opened[at.Stint]; here != nil {
		c.Here = here.pin
	}
	return v.seal(c)
}

// take reads as many parts as fit, from the cursor's place and in its direction, and says where that ends.
func (v *view) take(ctx context.Context, limit int) (parts []wire.Part, end place, more bool, err error) {
	parts, end = []wire.Part{}, v.At
	size := 0
	for at, part := range v.walk(ctx, &err) {
		encoded, _ := json.Marshal(part) // Its times are in range.
		if size += len(encoded) + 1; len(parts) == limit || size > mostBytes {
			return parts, end, true, nil
		}
		if parts, end = append(parts, part), at; v.Purpose != backwards {
			end.Part++
		}
	}
	return parts, end, false, err
}

func (v *view) walk(ctx context.Context, failure *error) iter.Seq2[place, wire.Part] {
	back, from := v.Purpose == backwards, v.At
	return func(yield func(place, wire.Part) bool) {
		for i := range onwards(len(v.stints), from.Stint, back) {
			st, err := v.stretch(ctx, i)
			if *failure = err; err != nil {
				return
			}
			for k := range onwards(len(st.shown), st.entry(from, i, back), back) {
				var parts []wire.Part
				if parts, *failure = v.parts(i, st, st.shown[k]); *failure != nil {
					return
				}
				for p := range onwards(len(parts), entryPart(from, i, st.shown[k], back), back) {
					if !yield(place{i, st.shown[k], p}, parts[p]) {
						return
					}
				}
			}
		}
	}
}

// onwards counts from an index to one end of a list. Backwards, an index past the end is the last.
func onwards(length, from int, back bool) iter.Seq[int] {
	step := 1
	if back {
		step, from = -1, min(from, length-1)
	}
	return func(yield func(int) bool) {
		for i := from; i >= 0 && i < length && yield(i); {
			i += step
		}
	}
}

func edge(back bool) int {
	if back {
		return math.MaxInt
	}
	return 0
}

// entry is where in shown a walk comes into a stint.
func (st *stretch) entry(from place, stint int, back bool) int {
	if from.Stint != stint {
		return edge(back)
	}
	k, found := slices.BinarySearch(st.shown, from.Node)
	if back && !found {
		return k - 1
	}
	return k
}

func entryPart(from place, stint int, node int32, back bool) int {
	if from.Stint != stint || from.Node != node {
		return edge(back)
	} else if back {
		return from.Part - 1
	}
	return from.Part
}

// finish is the place after the last part that will stay, from which a stream goes on.
func (v *view) finish(ctx context.Context) (place, error) {
	if v.Stints == 0 {
		return place{}, nil
	}
	st, err := v.stretch(ctx, v.Stints-1)
	if err != nil {
		return place{}, err
	}
	last := st.shown[len(st.shown)-1]
	if last == tail {
		last = st.shown[len(st.shown)-2]
	}
	parts, err := v.parts(v.Stints-1, st, last)
	return place{v.Stints - 1, last, len(parts)}, err
}

func (v *view) updated() *time.Time {
	last := v.opened[v.Stints-1]
	if last == nil {
		return nil
	}
	latest := v.stints[v.Stints-1].Since.UnixMilli()
	for _, n := range last.outline.nodes {
		if n.is(visible) && n.at > latest && timeOf(n.at) != nil {
			latest = n.at
		}
	}
	if latest <= 0 && last.file != nil {
		latest = last.info.ModTime().UnixMilli()
	}
	return timeOf(latest)
}

func (st *stretch) branches(ends []int32) (branches []wire.Branch, err error) {
	for _, end := range ends {
		asked := end
		for asked != 0 && !st.node(asked).is(asks) {
			asked = st.above(asked)
		}
		branch := wire.Branch{ID: st.idOf(end), Default: end == ends[0], UpdatedAt: timeOf(st.outline.nodes[end].at)}
		if asked != 0 {
			blocks, err := st.raw(st.node(asked))
			if err != nil {
				return nil, err
			}
			if i := slices.IndexFunc(blocks, func(b client.Block) bool { return b.Role == client.RoleUser }); i >= 0 {
				branch.Title = plain.Line(scrub(plain.Clip(blocks[i].Text, 8<<10)), 80)
			}
		}
		branches = append(branches, branch)
	}
	return branches, nil
}
