package api

import (
	"context"
	"os"

	"belay/backend/api/wire"
	"belay/backend/clock"
	"belay/backend/config"
)

type newsInput struct {
	After int64 `query:"after" doc:"The id of the last item that has been dealt with."`
}

type watchingInput struct {
	Named
	Body wire.Watching
}

func (s *Server) notificationRoutes() {
	answer(s, op{"GET", "/notifications", ownerOnly, "getNotifications", "Say which of the desktop's notifications are wanted, and when"},
		func(context.Context, *none) (wire.Notifications, error) {
			settings, err := s.Agents.Logins.Config.Load("", os.Environ())
			return config.WantedNotifications(settings, clock.Now()), err
		})
	answer(s, op{"GET", "/notifications/news", ownerOnly, "getNews", "List what the desktop may notify of"}, s.news)
	act(s, op{"PUT", "/agents/{name}/watching", ownerOnly, "setWatching", "Say whether the owner is looking at an agent's page"},
		func(ctx context.Context, in *watchingInput) error {
			return s.Agents.SetWatching(ctx, in.Name, in.Body.Watching)
		})
}

func (s *Server) news(ctx context.Context, in *newsInput) (news wire.News, err error) {
	settings, _ := s.Agents.Logins.Config.Load("", os.Environ()) // A broken file gives the defaults, and so silences nothing.
	news.Wanted = config.WantedNotifications(settings, clock.Now())
	if news.LatestID, err = s.Agents.Attention.LatestID(ctx); err != nil {
		return news, err
	}
	news.Items, err = s.Agents.Attention.News(ctx, in.After)
	for i, each := range news.Items {
		if item := each.Item; item.ID > in.After && item.Agent != nil && !each.Cleared {
			news.Items[i].Watched = s.Agents.Watched(ctx, *item.Agent)
		}
	}
	return news, err
}
