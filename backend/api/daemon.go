package api

import (
	"context"
	"os"
	"runtime"

	"belay/backend/api/wire"
	"belay/backend/clock"
	"belay/backend/config"
	"belay/backend/version"
)

func (s *Server) daemonRoutes() {
	answer(s, op{"GET", "/status", anyInsider, "getStatus", "Describe the daemon"},
		func(context.Context, *none) (wire.Status, error) {
			_, notDemo := os.Stat(s.Agents.Home.DemoMarker())
			// A broken settings file gives the defaults here; the commands that need it say what is wrong.
			settings, _ := s.Agents.Logins.Config.Load("", os.Environ())
			return wire.Status{
				Running: true, PID: new(os.Getpid()), URL: &s.URL, Version: version.Version, Home: string(s.Agents.Home),
				Demo: notDemo == nil, Notifications: config.Notifications.In(settings), Pause: config.Pause(settings, clock.Now()),
				Goroutines: runtime.NumGoroutine(),
			}, nil
		})
	act(s, op{"POST", "/shutdown", ownerOnly, "shutDown", "Stop the daemon, and leave the agents running"},
		func(ctx context.Context, _ *none) error {
			_ = s.record(ctx, nil, "daemon.stopped", "Stopped the daemon") // A full disk must not keep it running.
			s.Shutdown()
			return nil
		})
	answer(s, op{"POST", "/links", machineOwner, "createLink", "Make a link that signs a browser in"},
		func(ctx context.Context, in *struct {
			Open string `query:"open" doc:"Where the board opens: an agent's name, or a path such as /cards/7."`
		},
		) (wire.Link, error) {
			path, err := boardPath(in.Open)
			if err != nil {
				return wire.Link{}, err
			}
			return s.link(path), s.record(ctx, nil, "daemon.linked", "Made a link that signs a browser in")
		})
}
