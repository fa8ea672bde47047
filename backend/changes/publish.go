package changes

import (
	"context"
	"reflect"
	"slices"
	"strings"

	"belay/backend/agent"
	"belay/backend/api/wire"
	"belay/backend/attention"
	"belay/backend/store"
)

const conflictKind = "conflict"

// publish stores the footprints that have changed, with the attention that they call for. Agents come oldest first.
func (s *Service) publish(ctx context.Context, agents []agent.Agent) error {
	footprints, items := s.footprints(ctx, agents)
	stale := slices.DeleteFunc(slices.Clone(agents), func(a agent.Agent) bool { return reflect.DeepEqual(a.Footprint.V, footprints[a.Name]) })
	if len(stale) == 0 {
		return nil
	}
	return s.agents.DB.Write(ctx, func(tx *store.Tx) error {
		for _, a := range stale {
			s.agents.SetFootprint(ctx, tx, a, footprints[a.Name])
		}
		var keys []string
		for _, item := range items {
			s.agents.Attention.Raise(ctx, tx, item)
			keys = append(keys, item.Key)
		}
		return s.agents.Attention.KeepOnly(ctx, tx, conflictKind, keys)
	})
}

// footprints gives each conflict to the younger agent of the two, so that a person is told once.
func (s *Service) footprints(ctx context.Context, agents []agent.Agent) (map[string]agent.Footprint, []attention.Item) {
	footprints, in := map[string]agent.Footprint{}, map[string]*checkout{}
	for _, c := range s.checkouts {
		for _, a := range c.agents {
			if in[a.Name] = c; c.seen != nil {
				footprints[a.Name] = agent.Footprint{Changes: &wire.Counted{Changes: c.seen.sum()}}
			}
		}
	}
	note := func(name, other string, overlap wire.Overlap) wire.Overlap {
		footprint := footprints[name]
		overlap.Agent = other
		footprint.Overlaps = append(footprint.Overlaps, overlap)
		footprints[name] = footprint
		return overlap
	}
	var items []attention.Item
	meetings := map[[2]*checkout]meeting{}
	live := slices.DeleteFunc(slices.Clone(agents), func(a agent.Agent) bool { return !a.Live() || in[a.Name] == nil })
	for i, younger := range live {
		var rivals, details []string
		for _, older := range live[:i] {
			overlap := s.overlap(ctx, in[older.Name], in[younger.Name], meetings)
			if !overlap.Shared && len(overlap.Files) == 0 {
				continue
			}
			note(older.Name, younger.Name, overlap)
			if overlap = note(younger.Name, older.Name, overlap); len(overlap.Conflicts) > 0 {
				rivals, details = append(rivals, older.Name), append(details, "It "+overlap.String()+".")
			}
		}
		if len(rivals) > 0 {
			items = append(items, attention.Item{
				Key: "conflict:" + younger.Name, Kind: conflictKind, Agent: younger.Name, Title: younger.Name + " conflicts with " + strings.Join(rivals, ", "),
				Detail: strings.Join(details, " ") + " Whichever lands second must resolve that.",
			})
		}
	}
	s.meetings = meetings
	for name, footprint := range footprints {
		footprint.Overlaps = withFewSharers(footprint.Overlaps)
		footprints[name] = footprint
	}
	return footprints, items
}

// withFewSharers counts the agents in a crowded checkout instead of naming them all, which would make the list of
// agents grow as their square.
func withFewSharers(overlaps []wire.Overlap) []wire.Overlap {
	const crowd, named = 10, 3
	apart := slices.DeleteFunc(slices.Clone(overlaps), func(o wire.Overlap) bool { return o.Shared })
	sharers := slices.DeleteFunc(slices.Clone(overlaps), func(o wire.Overlap) bool { return !o.Shared })
	if len(sharers) < crowd {
		return overlaps
	}
	sharers[named-1].More = len(sharers) - named
	return slices.Concat(sharers[:named], apart)
}

func (s *Service) overlap(ctx context.Context, a, b *checkout, meetings map[[2]*checkout]meeting) wire.Overlap {
	if a == b {
		return wire.Overlap{Shared: true, Files: []string{}, Conflicts: []string{}}
	} else if a.repo != b.repo || a.seen == nil || b.seen == nil {
		return wire.Overlap{}
	}
	pair, looks := [2]*checkout{a, b}, [2]int{a.looks, b.looks}
	m, known := meetings[pair]
	if !known {
		m = s.meetings[pair]
	}
	if m.looks != looks {
		m = meet(ctx, a.seen, b.seen, m)
		m.looks = looks
	}
	meetings[pair] = m
	return m.overlap
}
