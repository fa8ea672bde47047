package daemon

import (
	"context"
	"fmt"
	"os"

	"belay/backend/agent"
	"belay/backend/api"
	"belay/backend/attention"
	"belay/backend/awake"
	"belay/backend/backup"
	"belay/backend/card"
	"belay/backend/card/mirror"
	"belay/backend/changes"
	"belay/backend/codestats"
	"belay/backend/config"
	"belay/backend/conversation"
	"belay/backend/event"
	"belay/backend/handoff"
	"belay/backend/harness"
	"belay/backend/headless"
	"belay/backend/history"
	"belay/backend/history/stores"
	"belay/backend/home"
	"belay/backend/land"
	"belay/backend/login"
	"belay/backend/mail"
	"belay/backend/memory"
	"belay/backend/memory/curator"
	"belay/backend/schedule"
	"belay/backend/share"
	"belay/backend/shell"
	"belay/backend/store"
	"belay/backend/team"
	"belay/backend/tokens"
	"belay/backend/usage"
	"belay/backend/watch"
	"belay/backend/worktree"
	"belay/frontend"
)

// spawner runs a function for as long as the services live.
type spawner = func(func(context.Context))

// Databases are those of a state folder.
func Databases(dir home.Dir) backup.Set {
	return backup.Set{
		Main: backup.Database{Path: dir.Database(), Migrations: store.Migrations, Table: "events"},
		Derived: []backup.Database{
			{Path: dir.TokensDatabase(), Migrations: tokens.Migrations, Table: "sources", Derived: true},
			{Path: dir.HistoryDatabase(), Migrations: history.Migrations, Table: "conversations", Derived: true, Needs: dir.File("archive")},
		},
	}
}

// startServices makes the services, lets them catch up with a database that was replaced, and only then spawns their loops.
func startServices(ctx context.Context, source config.Source, db *store.DB, losses []backup.Loss, spawn spawner) (*api.Server, error) {
	s, err := assemble(ctx, source, db, spawn)
	if err != nil {
		return nil, err
	}
	keeper := backup.Keeper{
		Set: Databases(source.Home), Attention: s.Agents.Attention,
		Rewound: []backup.Rewinder{
			s.Handoffs.Rewound, s.Agents.Rewound, s.Mail.Rewound, s.Land.Rewound, s.Cards.Rewound, schedule.Rewound, team.Rewound,
		},
		Switches: []backup.Switch{{Command: "belay share on", TurnOff: share.Rewound}, {Command: "belay harness enable", TurnOff: harness.Rewound}},
	}
	if err := keeper.CatchUp(ctx, losses); err != nil {
		return nil, err
	}
	spawn(keeper.Serve)
	return s, launch(ctx, source, s, spawn)
}

// assemble makes the services, none of which acts yet.
func assemble(ctx context.Context, source config.Source, db *store.DB, spawn spawner) (*api.Server, error) {
	belay, err := os.Executable()
	if err != nil {
		return nil, err
	}
	watcher, err := watch.Start(ctx)
	if err != nil {
		return nil, fmt.Errorf("watch files: %w", err)
	}
	events := event.New(db)
	list := attention.List{DB: db, Events: events}
	logins := &login.Service{Config: source, DB: db, Events: events}
	agents := &agent.Service{
		Home: source.Home, Belay: belay, DB: db, Events: events, Attention: list,
		Logins: logins, Usage: usage.New(logins, list), Files: watcher, Shell: &shell.Login{},
		Worktrees: &worktree.Service{DB: db, Events: events, Logins: logins},
	}
	s := &api.Server{Board: frontend.Files(), Agents: agents, Harness: harness.New(logins, list, belay)}
	s.Changes = changes.New(agents)
	agents.Worked = s.Changes.Worked
	s.Mail = mail.New(agents, spawn)
	s.Handoffs = handoff.New(agents, s.Mail, s.Harness)
	s.Cron = schedule.New(agents, s.Mail, spawn)
	s.Land = land.New(agents, s.Mail)
	s.Stores = &stores.Service{DB: db, Logins: logins, Shell: agents.Shell, Files: watcher}
	s.History = &history.Service{Stores: s.Stores, Config: source, Attention: list, Agents: agents.Workers}
	s.Reader = &conversation.Service{Locate: s.History.Locate, Legs: s.Stores.Legs, Files: watcher, Events: events}
	s.Tokens = &tokens.Service{Home: source.Home, Stores: s.Stores}
	s.Headless = &headless.Service{Home: source.Home, Belay: belay, Logins: logins, Usage: agents.Usage, Stores: s.Stores, Shell: agents.Shell}
	s.Team = team.New(agents, s.Mail, spawn)
	s.Cards = card.New(agents, s.Headless, s.Handoffs, s.Land)
	s.Cards.Added = func(ctx context.Context, tx *store.Tx, repo string) error { // An operator names a repository by its room.
		_, err := s.Team.RepositoryRoom(ctx, tx, repo)
		return err
	}
	s.Memory = memory.New(agents, s.Team)
	s.CodeStats = codestats.New(db, events, source, watcher, s.Team)
	return s, nil
}

// launch takes up what an earlier daemon left, and spawns the loops.
func launch(ctx context.Context, source config.Source, s *api.Server, spawn spawner) error {
	agents := s.Agents
	mirrorCards, err := (&mirror.Service{Config: source, Attention: agents.Attention, Env: agents.Shell.Env}).Follower(ctx)
	if err != nil {
		return err
	}
	spawn(mirrorCards)
	spawn(func(ctx context.Context) { s.Harness.Serve(ctx, agents.Files) })
	if err := s.History.Open(ctx); err != nil {
		return err
	}
	spawn(s.History.Serve)
	if err := agents.Resume(ctx, spawn); err != nil {
		return err
	}
	wakeful := &awake.Service{Config: source, Events: agents.Events, Busy: busy(agents)}
	for _, serve := range []func(context.Context){
		agents.Usage.Serve, s.Mail.Serve, s.Handoffs.Serve, s.Cron.Serve, s.Land.Serve, s.Changes.Serve, s.Stores.Serve, s.Tokens.Serve,
		s.Cards.Serve, wakeful.Serve, s.Memory.ServeRetention, s.Memory.ServeRules, s.CodeStats.Serve,
	} {
		spawn(serve)
	}
	s.Team.Start()
	s.Curator = curator.New(ctx, agents, s.Memory, s.Team, s.Headless, spawn)
	return nil
}
