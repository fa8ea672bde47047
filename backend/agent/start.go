package agent

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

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

const noticeLasts = 5 * time.Second

// Start makes an agent and starts its first leg.
func (s *Service) Start(ctx context.Context, request wire.NewAgent) (Agent, error) {
	return s.StartFrom(ctx, request, Origin{Opening: Opening{Prompt: request.Prompt}})
}

// Origin is earlier work that a new agent carries on.
type Origin struct {
	Opening
	// Continued keeps the agent in its folder, where the earlier work is.
	Continued bool
	// Task stands for the first prompt in the agent's row.
	Task string
	// Record adds to the transaction that makes the agent.
	Record func(*store.Tx, Agent)
}

// StartFrom is Start with an opening of the caller's own.
func (s *Service) StartFrom(ctx context.Context, request wire.NewAgent, origin Origin) (Agent, error) {
	ctx = context.WithoutCancel(ctx) // Half a start would leave a holder that nobody knows.
	a, place, err := s.check(ctx, request)
	if err != nil {
		return a, err
	}
	at, leave, err := s.arrive(ctx, &a, place, request, origin.Continued)
	if err != nil {
		return a, err
	}
	defer leave()
	made, err := s.settle(ctx, &a, &place, at, request.WithChanges)
	if err == nil {
		a, err = s.create(ctx, a, place, request, origin)
	}
	if err != nil && made.Path != "" {
		err = errors.Join(fmt.Errorf("%w (in a new worktree; --no-worktree works in this folder itself)", err), s.Worktrees.Unmake(ctx, made, place))
	}
	if err != nil {
		return a, err
	}
	if text := a.Placement.Notice; text != "" && request.AwaitViewer { // A full-screen client covers the line that the command prints.
		_ = s.Holder(a).SetNotice(ctx, terminal.Notice{Text: "Belay: " + text, Lasts: noticeLasts})
	}
	started, err := s.Refresh(ctx, a)
	started.Placement = a.Placement
	return started, err
}

// create stores a new agent and starts its first leg, or leaves nothing of it.
func (s *Service) create(ctx context.Context, a Agent, place login.Place, request wire.NewAgent, origin Origin) (Agent, error) {
	a.Parent = event.ActingAgent(ctx)
	a.Task = cmp.Or(summary(origin.Task, place.Env), a.Task)
	if resumed := origin.Resume; resumed.ID != "" {
		a.Progress = Progress{ConversationID: resumed.ID, Transcript: resumed.Transcript, Since: store.Now().Time, Restored: true}
	}
	a, err := s.open(ctx, a, place, origin.Opening, request, func(tx *store.Tx, a *Agent) error {
		err := s.insert(ctx, tx, a)
		if err == nil && origin.Record != nil {
			origin.Record(tx, *a)
		}
		return err
	})
	if stored, gone := s.Get(ctx, a.Name); err != nil && gone == nil && stored.ID == a.ID {
		err = errors.Join(err, s.forget(ctx, a, "Could not be started"))
	}
	return a, err
}

// open gives an agent a new state folder, token and holder, and starts its current leg there once record has stored it.
func (s *Service) open(ctx context.Context, a Agent, place login.Place, opening Opening, view wire.NewAgent, record func(*store.Tx, *Agent) error) (Agent, error) {
	token := rand.Text()
	a.ID, a.TokenHash = strings.ToLower(rand.Text()[:12]), HashToken(token)
	dir := s.Home.Agent(a.ID)
	var leg terminal.Leg
	recorded := false
	holder, err := terminal.SpawnAfter(ctx, s.Belay, terminal.Config{Dir: dir, Env: place.Env, Cols: view.Cols, Rows: view.Rows}, func() (err error) {
		var launch client.Launch
		if leg, launch, err = s.prepare(ctx, a, place, opening); err != nil {
			return err
		} else if err := files.ReplaceUnsynced(s.tokenFile(a), []byte(token)); err != nil {
			return err
		}
		a.Progress.Level, a.Progress.Transcript = launch.Level, cmp.Or(launch.Transcript, a.Progress.Transcript)
		a.Branch = git.Folder{Dir: a.Dir, Env: place.Env}.Branch(ctx)
		err = s.DB.Write(ctx, func(tx *store.Tx) error { return record(tx, &a) })
		recorded = err == nil
		return err
	})
	if !recorded {
		return a, errors.Join(err, os.RemoveAll(dir))
	}
	if leg.AwaitViewer = view.AwaitViewer; err == nil {
		if _, err = holder.StartLeg(ctx, leg); err != nil {
			_ = holder.Close(ctx, 1) // The first error is the one to tell.
		}
	}
	if err != nil {
		return a, fmt.Errorf("start %s: %w", leg.Program, err)
	}
	s.supervise(a)
	return a, nil
}

func (s *Service) check(ctx context.Context, request wire.NewAgent) (a Agent, place login.Place, err error) {
	a = Agent{Name: request.Name, Person: request.Person, Activity: Starting, Leg: 1, Args: store.JSON[[]string]{V: request.Args}}
	switch {
	case request.Cols < 0 || request.Cols > MaxCols || request.Rows < 0 || request.Rows > MaxRows:
		return a, place, fault.New(fault.Usage, "a terminal has at most %d columns and %d rows", MaxCols, MaxRows)
	case request.Dir == "":
		return a, place, fault.New(fault.Usage, "name the folder to work in")
	case len(request.Prompt) > maxPromptBytes:
		return a, place, fault.New(fault.Usage, "the prompt is over %d KiB; put it in a file and name that", maxPromptBytes>>10)
	case request.Client == "" && request.Login == "" && len(request.Args) == 0:
		return a, place, fault.New(fault.Usage, "name a client, or a program to run")
	}
	if place, err = s.PlaceOfCaller(ctx, wire.Caller{Dir: request.Dir, Env: request.Env}); err != nil {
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
	a.Task, a.Order.V = summary(request.Prompt, place.Env), request.Order
	return a, place, s.Logins.CheckOrder(ctx, request.Order)
}

// Clients look up trust, and file their transcripts, under a folder's real path.
func realFolder(path string, env environ.Env) (string, error) {
	dir := login.ExpandHome(path, env)
	if !filepath.IsAbs(dir) {
		return "", fault.New(fault.Usage, "the folder %q is not a full path; start it with / or ~", path)
	}
	resolved, err := filepath.EvalSymlinks(dir)
	if info, statErr := os.Stat(resolved); err != nil || statErr != nil || !info.IsDir() {
		return "", fault.New(fault.Usage, "there is no folder %s", dir)
	}
	return resolved, nil
}

func (s *Service) insert(ctx context.Context, tx *store.Tx, a *Agent) error {
	a.CreatedAt, a.StateSince = store.Now(), store.Now()
	a.FirstEvent = s.Events.Append(ctx, tx, event.Entry{
		Type: "agent.created", Agent: a.Name, Text: "Created in " + a.Dir, Data: event.Data{"dir": a.Dir, "login": a.Login},
	})
	insertAgent(ctx, tx, *a)
	insertLeg(ctx, tx, a)
	if a.Progress.ConversationID != "" {
		a.recordConversation(ctx, tx, true)
	}
	return errors.Join(s.Created(ctx, tx, *a), s.flagSetup(ctx, tx, a.Name, a.Placement.SetupProblem))
}

func insertAgent(ctx context.Context, tx *store.Tx, a Agent) {
	tx.Save(ctx, `INSERT INTO agents (name, id, token_hash, parent, person, dir, branch, worktree, base, task, login_order, activity, detail, phase,
			phase_detail, state_since, leg, holder_pid, journal_seq, first_event, created_at)
		VALUES (:name, :id, :token_hash, :parent, :person, :dir, :branch, :worktree, :base, :task, :login_order, :activity, '', '',
			'', :state_since, 1, 0, 0, :first_event, :created_at)`, a)
}
