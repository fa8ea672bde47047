package agent

import (
	"context"
	"log/slog"
	"time"

	"belay/backend/api/wire"
	"belay/backend/clock"
	"belay/backend/config"
	"belay/backend/environ"
	"belay/backend/fault"
	"belay/backend/login"
	"belay/backend/store"
)

const probeEvery = 5 * time.Minute

// probeSoon follows a reply, so a login that does no work is never asked.
func (s *Service) probeSoon(a Agent) {
	before, _ := s.probed.Load(a.Login)
	if last, _ := before.(time.Time); clock.Within(last, probeEvery) {
		return
	}
	s.probed.Store(a.Login, clock.Now())
	s.spawn(func(ctx context.Context) {
		place, err := s.Place(ctx, a)
		if err != nil {
			return // It has ended meanwhile.
		}
		s.Logins.Check(ctx, a.Login, place, login.Recent) // That records its account and plan.
		if config.ProbeUsage.In(place.Settings) {
			if err := s.Usage.Probe(ctx, a.Login, place); err != nil && ctx.Err() == nil {
				slog.WarnContext(ctx, "probe failed", "login", a.Login, "error", err)
			}
		}
	})
}

// PlaceOfCaller is where a request's clients would run. The folder may be left out.
func (s *Service) PlaceOfCaller(ctx context.Context, caller wire.Caller) (place login.Place, err error) {
	env, dir := environ.Env(caller.Env), ""
	if len(env) == 0 {
		env, err = s.Shell.Env(ctx)
	}
	if err == nil && caller.Dir != "" {
		dir, err = realFolder(caller.Dir, env)
	}
	if err != nil {
		return place, err
	}
	return s.Logins.PlaceOf(dir, env)
}

// RemoveLogin forgets a login that no running agent is on.
func (s *Service) RemoveLogin(ctx context.Context, id login.ID) error {
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		a, inUse, err := store.One[Agent](ctx, tx, selectAgents+`WHERE login = ? AND activity NOT IN (?, ?)`, id, Ended, Lost)
		if inUse {
			return fault.New(fault.Refused, "%s is on %s; hand it off or end it first", a.Name, id)
		} else if err == nil {
			err = s.Logins.Remove(ctx, tx, id)
		}
		if err != nil {
			return err
		}
		return s.Usage.Forget(ctx, tx, id)
	})
}
