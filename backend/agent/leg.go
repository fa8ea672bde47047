package agent

import (
	"context"

	"belay/backend/client"
	"belay/backend/login"
	"belay/backend/store"
)

// NextLeg records that an agent's next leg is on a login, at a level. LaunchLeg then starts it.
func (s *Service) NextLeg(ctx context.Context, tx *store.Tx, name string, id login.ID, level client.Level) error {
	before, err := Get(ctx, tx, name)
	if err != nil {
		return err
	} else if !before.Live() {
		return before.errNotLive()
	}
	after := before
	after.Leg, after.Login, after.Args.V, after.Progress = before.Leg+1, id, nil, Progress{Level: level}
	after.Activity, after.Detail = Starting, ""
	insertLeg(ctx, tx, &after)
	s.save(ctx, tx, before, after)
	if err := s.Attention.Clear(ctx, tx, errorKey(after.Name)); err != nil {
		return err
	}
	return s.Attention.Clear(ctx, tx, InputKey(after.Name))
}

// LaunchLeg starts the leg that NextLeg recorded, unless it has been started. It is on probation until confirmed
// to the holder: if it exits before that, the agent stays.
func (s *Service) LaunchLeg(ctx context.Context, a Agent, opening Opening) error {
	place, err := s.Place(ctx, a)
	if err != nil {
		return err
	}
	leg, _, err := s.prepare(ctx, a, place, opening)
	if err != nil {
		return err
	}
	leg.Probation = true
	_, err = s.Holder(a).StartLeg(ctx, leg)
	return err
}
