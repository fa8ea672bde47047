package tokens

import (
	"context"
	"slices"
	"sort"

	"belay/backend/history/stores"
)

// mostDepth bounds the way up from a subagent, which damaged headers could make a circle.
const mostDepth = 16

type conversation struct{ client, id string }

// owners knows which agent had each conversation when.
type owners struct {
	legs    map[conversation][]stores.Leg
	parents map[conversation]string
}

func (s *Service) owners(ctx context.Context) (owners, error) {
	legs, err := s.Stores.Legs(ctx)
	slices.SortStableFunc(legs, func(a, b stores.Leg) int { return a.Since.Compare(b.Since.Time) })
	o := owners{map[conversation][]stores.Leg{}, map[conversation]string{}}
	for _, leg := range legs {
		key := conversation{leg.Login.ClientName(), leg.Conversation}
		o.legs[key] = append(o.legs[key], leg)
	}
	for _, each := range s.sources {
		o.learn(each)
	}
	return o, err
}

func (o owners) learn(s *source) {
	if s.Parent != "" {
		o.parents[conversation{s.Login.ClientName(), s.Conversation}] = s.Parent
	}
}

// of lists the legs of a source's conversation, oldest first. A subagent has those of its parent.
func (o owners) of(s *source) []stores.Leg {
	key, parent := conversation{s.Login.ClientName(), s.Conversation}, s.Parent
	for depth := 0; o.legs[key] == nil && parent != "" && depth < mostDepth; depth++ {
		key.id = parent
		parent = o.parents[key]
	}
	return o.legs[key]
}

// begunBy is how many of the legs had begun at an instant, in Unix milliseconds.
func begunBy(legs []stores.Leg, at int64) int {
	return sort.Search(len(legs), func(i int) bool { return legs[i].Since.UnixMilli() > at })
}
