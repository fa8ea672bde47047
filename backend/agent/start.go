package agent

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"belay/backend/api/wire"
	"belay/backend/client"
	"belay/backend/environ"
	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/files"
	"belay/backend/git"
	"belay/backend/login"
	"belay/backend/store"
	"belay/backend/terminal"
)

// The limits of a request. A prompt travels as one argument, and Linux allows those 128 KiB.
const (
	MaxCols        = 1000
	MaxRows        = 500
	maxPromptBytes = 100 << 10
)

// Start makes an agent and starts its first leg.
func (s *Service) Start(ctx context.Context, request wire.NewAgent) (Agent, error) {
	ctx = context.WithoutCancel(ctx) // Half a start would leave a holder that nobody knows.
	a, place, err := s.check(ctx, request)
	if err != nil {
		return a, err
	}
	a.ID = strings.ToLower(rand.Text()[:12])
	a.Parent = event.ActingAgent(ctx)
	token := rand.Text()
	a.TokenHash = hashToken(token)
	a.Branch = git.Folder{Dir: a.Dir, Env: place.Env}.Branch(ctx)
	leg, level, err := s.prepare(ctx, a, place, Opening{Prompt: request.Prompt})
	if err == nil {
		a.Progress.Level = level
		err = cmp.Or(files.Replace(s.tokenFile(a), []byte(token)), s.insert(ctx, &a))
	}
	if err != nil {
		return a, errors.Join(err, os.RemoveAll(s.Home.Agent(a.ID)))
	}
	leg.Env, leg.AwaitViewer = leg.Env.With(environ.AgentVar+"="+a.Name), request.AwaitViewer
	holder, err := terminal.Spawn(ctx, s.Belay, terminal.Config{
		Dir: s.Home.Agent(a.ID), Env: place.Env, Cols: cmp.Or(request.Cols, 120), Rows: cmp.Or(request.Rows, 40),
	})
	if err == nil {
		if _, err = holder.StartLeg(ctx, leg); err != nil {
			_ = holder.Close(ctx, 1) // The first error is the one to tell.
		}
	}
	if err != nil {
		return a, errors.Join(fmt.Errorf("start %s: %w", leg.Program, err), s.forget(ctx, a, "Could not be started"))
	}
	s.supervise(a)
	return s.Refresh(ctx, a)
}

func (s *Service) check(ctx context.Context, request wire.NewAgent) (a Agent, place login.Place, err error) {
	a = Agent{Name: request.Name, Activity: Starting, Leg: 1, Args: store.JSON[[]string]{V: request.Args}}
	switch {
	case request.Cols < 0 || request.Cols > MaxCols || request.Rows < 0 || request.Rows > MaxRows:
		return a, place, fault.New(fault.Usage, "a terminal has at most %d columns and %d rows", MaxCols, MaxRows)
	case len(request.Prompt) > maxPromptBytes:
		return a, place, fault.New(fault.Usage, "the prompt is over %d KB; put it in a file and name that", maxPromptBytes>>10)
	case request.Client == "" && request.Login == "" && len(request.Args) == 0:
		return a, place, fault.New(fault.Usage, "name a client, or a program to run")
	}
	if place, err = s.placeFor(ctx, request); err != nil {
		return a, place, err
	}
	a.Dir = place.Dir
	if request.Client == "" && request.Login == "" {
		a.Task = summary(strings.Join(request.Args, " "), place.Env)
		return a, place, nil
	}
	if a.Login, err = s.Logins.FindOf(ctx, request.Client, request.Login); err != nil {
		return a, place, err
	}
	for _, entry := range request.Order {
		id, err := s.Logins.Find(ctx, entry)
		if err != nil {
			return a, place, fmt.Errorf("the order cannot be used: %w", err)
		}
		a.Order.V = append(a.Order.V, string(id))
	}
	return a, place, nil
}

func (s *Service) placeFor(ctx context.Context, request wire.NewAgent) (place login.Place, err error) {
	env := environ.Env(request.Env)
	if len(env) == 0 {
		if env, err = s.Shell.Env(ctx); err != nil {
			return place, err
		}
	}
	dir := login.ExpandHome(request.Dir, env)
	if !filepath.IsAbs(dir) {
		return place, fault.New(fault.Usage, "the folder %q is not a full path; start it with / or ~", request.Dir)
	}
	// Clients look up trust, and file their transcripts, under a folder's real path.
	resolved, err := filepath.EvalSymlinks(dir)
	if info, statErr := os.Stat(resolved); err != nil || statErr != nil || !info.IsDir() {
		return place, fault.New(fault.Usage, "there is no folder %s", dir)
	}
	return s.Logins.PlaceOf(resolved, env)
}

func (s *Service) insert(ctx context.Context, a *Agent) error {
	return s.DB.Write(ctx, func(tx *store.Tx) (err error) {
		if a.Name, err = claimName(ctx, tx, a.Name, a.Dir); err != nil {
			return err
		}
		a.CreatedAt, a.StateSince = store.Now(), store.Now()
		a.FirstEvent = s.Events.Append(ctx, tx, event.Entry{
			Type: "agent.created", Agent: a.Name, Text: "Created in " + a.Dir, Data: event.Data{"dir": a.Dir, "login": a.Login},
		})
		tx.Save(ctx, `INSERT INTO agents (name, id, token_hash, parent, dir, branch, task, login_order, activity, detail, phase,
				phase_detail, state_since, leg, holder_pid, journal_seq, first_event, created_at)
			VALUES (:name, :id, :token_hash, :parent, :dir, :branch, :task, :login_order, :activity, '', '',
				'', :state_since, 1, 0, 0, :first_event, :created_at)`, a)
		insertLeg(ctx, tx, a)
		return nil
	})
}

func insertLeg(ctx context.Context, tx *store.Tx, a *Agent) {
	a.LegStart = store.Now()
	args := a.Args
	if a.Login == "" { // A program's arguments may hold secrets, and no later leg needs them.
		args.V = nil
	}
	tx.Exec(ctx, `INSERT INTO legs VALUES (?, ?, ?, ?, ?, ?)`, a.Name, a.Leg, a.Login, args, a.LegStart, a.Progress)
}

func (s *Service) tokenFile(a Agent) string { return filepath.Join(s.Home.Agent(a.ID), "token") }

// Opening is how a leg begins.
type Opening struct {
	Prompt string
	// Banner is one line for whoever watches the terminal.
	Banner string
}

// prepare builds the command and the environment of an agent's current leg.
func (s *Service) prepare(ctx context.Context, a Agent, place login.Place, opening Opening) (terminal.Leg, client.Level, error) {
	holder := s.Holder(a)
	place.Env = place.Env.Without(environ.StatusLineVar).With(
		"TERM="+cmp.Or(place.Env.Get("TERM"), "xterm-256color"), "PWD="+a.Dir,
		environ.HomeVar+"="+string(s.Home), environ.AgentVar+"="+a.Name, environ.TokenFileVar+"="+s.tokenFile(a),
		environ.HolderVar+"="+holder.Address(), environ.LegVar+"="+a.LegID())
	leg := terminal.Leg{ID: a.LegID(), Dir: a.Dir, Env: place.Env, Banner: opening.Banner}
	if a.Login == "" {
		program, err := place.Env.LookPath(a.Args.V[0], a.Dir)
		leg.Program, leg.Args = program, a.Args.V[1:]
		return leg, "", err
	}
	opened, err := s.Logins.Open(ctx, a.Login, place)
	if err != nil {
		return leg, "", err
	}
	scratch := filepath.Join(holder.Dir, "leg-"+a.LegID())
	if err := os.MkdirAll(scratch, 0o700); err != nil {
		return leg, "", err
	}
	launch, err := opened.Client.Launch(client.LaunchRequest{
		Login: opened.Login, Args: slices.Concat(opened.Args, a.Args.V), Prompt: opening.Prompt,
		Level: a.Progress.Level, Belay: s.Belay, Scratch: scratch,
	})
	leg.Program, leg.Args, leg.Env = opened.Program, launch.Args, opened.Env.With(launch.Env...)
	return leg, launch.Level, err
}
