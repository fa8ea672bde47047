package handoff

import (
	"context"
	"fmt"

	"belay/backend/agent"
	"belay/backend/api/wire"
	"belay/backend/handoff/bundle"
	"belay/backend/login"
	"belay/backend/screen"
	"belay/backend/store"
)

// Collect is an agent's bundle, for work that goes on with no terminal. The agent may have ended.
func (s *Service) Collect(ctx context.Context, a agent.Agent, reason string) (bundle.Contents, error) {
	place, err := s.agents.Place(ctx, a)
	if err != nil {
		place, err = s.agents.PlaceOfCaller(ctx, wire.Caller{Dir: a.Dir})
	}
	if err != nil {
		return bundle.Contents{}, err
	}
	contents, err := s.collect(ctx, a, place, request{Origin: a.Login, Reason: reason})
	last, gone := s.agents.Holder(a).Snapshot(ctx)
	if gone != nil {
		a, last = agent.Agent{}, screen.Snapshot{}
	}
	return withMoment(ctx, contents, a, place, last), err
}

// Origin opens an agent on a bundle that is saved at path. It is recorded as a hand-off, so that later bundles carry
// the task on.
func (s *Service) Origin(ctx context.Context, contents bundle.Contents, from, to login.ID, path string, arrival bundle.Arrival) agent.Origin {
	h := handoff{From: from, To: to, Contents: store.JSON[bundle.Contents]{V: contents}, Bundle: contents.Markdown()}
	h.Request.V = request{Reason: contents.Reason, Asked: true, Named: true, Origin: from, Launched: true, BundlePath: path, Arrival: arrival}
	return agent.Origin{
		Opening: agent.Opening{Prompt: h.prompt(), Banner: h.bannerStart()}, Continued: true, Task: contents.Task,
		Record: func(tx *store.Tx, a agent.Agent) {
			h.Agent = a.Name
			s.move(ctx, tx, &h, done, fmt.Sprintf("%s continues the work of %s", to.Title(), from.Title()))
		},
	}
}
