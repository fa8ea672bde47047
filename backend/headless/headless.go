// Package headless runs a client through one prompt with no terminal. A run is named by its own state folder, and
// lives under a holder, so it outlasts the daemon.
package headless

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"belay/backend/client"
	"belay/backend/environ"
	"belay/backend/files"
	"belay/backend/history/stores"
	"belay/backend/home"
	"belay/backend/login"
	"belay/backend/shell"
	"belay/backend/terminal"
	"belay/backend/usage"
)

// Service starts and reads runs. It has no loop and no tables.
type Service struct {
	Home home.Dir
	// Belay is the program that runs as a holder.
	Belay  string
	Logins *login.Service
	Usage  *usage.Service
	Stores *stores.Service
	Shell  *shell.Login

	// folding keeps two readers from folding the same output.
	folding sync.Mutex
	envs    sync.Map // of a run's folder to its environ.Env, while it runs
}

// Spec describes a run.
type Spec struct {
	// Dir is the run's own state folder. Start makes it, and the caller removes it once the run is over.
	Dir string
	// Agent and Leg name the run in history and in token counts.
	Agent string
	Leg   int
	Login login.ID
	// Place is where it works.
	Place  login.Place
	Prompt string
	// Mode wins over Level. With neither, the client gets its default mode.
	Mode  string
	Level client.Level
	Model string
	// Resume is a conversation of the same client, on any of its logins.
	Resume client.ConversationSeen
	Limits
	// Network lets a client's sandbox reach the network.
	Network bool
	// Schema makes the run a confined one, whose client is a client.Confiner, and describes its Result.Answer.
	Schema string
}

// Limits bound a run. The holder keeps the times, so they hold with no daemon too.
type Limits struct {
	// Time is 90 minutes if zero. Idle, 30 minutes if zero, is how long it may neither print nor change a file.
	Time, Idle time.Duration
	MaxTurns   int
	MaxCost    float64
	// Output is in bytes, 128 MiB if zero.
	Output int64
}

// The states of a run. Exited and Lost are final, and by then no process of the run is left.
const (
	NotStarted = terminal.PipedNotStarted
	Running    = terminal.PipedRunning
	Exited     = terminal.PipedExited
	Lost       = terminal.PipedLost
)

// The reasons why a run did not exit by itself.
const (
	StopLaunch = terminal.StopLaunch
	StopAsked  = terminal.StopAsked
	StopTime   = terminal.StopTime
	StopIdle   = terminal.StopIdle
	StopOutput = terminal.StopOutput
)

// Run is what is known of a run.
type Run struct {
	// PipedStatus has State, Code, Stop, StartedAt, EndedAt, PID and HolderPID.
	terminal.PipedStatus
	Login login.ID
	// Level is what its mode amounts to, or empty if that is not known.
	Level client.Level
	// Result is complete once the run is over. Its texts are scrubbed and inert.
	Result client.Result
	// Reason says in a line how a run that is over ended.
	Reason string
}

// Over reports whether the run has exited or was lost.
func (r Run) Over() bool { return r.State == Exited || r.State == Lost }

// ErrCannotResume means that Spec.Resume is gone. Nothing was started, so Start may be called again without it.
var ErrCannotResume = errors.New("the conversation cannot be resumed")

// What a run keeps in its folder, beside its holder's files.
const (
	recordFile    = "run.json"
	foldFile      = "fold.json"
	logFile       = "log.jsonl"
	scratchFolder = "scratch"
)

// record is what another daemon needs to read a run. It holds no environment.
type record struct {
	Agent   string
	Leg     int
	Login   login.ID
	Level   client.Level
	Request client.JobRequest
	// Custom is the spec as it was at the start, since its file may change or go.
	Custom json.RawMessage `json:",omitempty"`
}

// Start starts a run, unless one was ever started or ended in its folder. After an error nothing runs.
func (s *Service) Start(ctx context.Context, spec Spec) error {
	holder := terminal.Holder{Dir: spec.Dir}
	if status, err := holder.PipedStatus(); err != nil || status.State != NotStarted {
		return err
	}
	found, request, err := s.request(ctx, spec)
	if err != nil {
		return err
	}
	if err := files.Replace(request.PromptFile, []byte(spec.Prompt)); err != nil {
		return err
	}
	job, err := jobOf(found, request)
	if err != nil {
		return err
	}
	program := terminal.Piped{
		Program: cmp.Or(job.Program, request.Login.Program), Args: job.Args, Dir: request.Login.Dir, Env: request.Login.Env.With(job.Env...),
		Time: cmp.Or(spec.Time, 90*time.Minute), Idle: cmp.Or(spec.Idle, 30*time.Minute), Output: cmp.Or(spec.Output, outputLimit),
		Watched: []string{request.Login.Dir, request.Scratch}, Caller: spec.Place.Env,
	}
	if job.PromptOnStdin {
		program.Input = cmp.Or(job.Input, spec.Prompt)
	}
	kept := record{Agent: spec.Agent, Leg: spec.Leg, Login: spec.Login, Level: job.Level, Request: request}
	kept.Request.Login.Env, kept.Request.Args, kept.Request.Prompt = nil, nil, ""
	if described, is := found.(custom); is {
		kept.Custom = described.Source()
	}
	if err := writeJSON(filepath.Join(spec.Dir, recordFile), kept); err != nil {
		return err
	}
	s.envs.Store(spec.Dir, request.Login.Env)
	return holder.StartPiped(ctx, s.Belay, program)
}

func jobOf(found client.Headless, request client.JobRequest) (client.Job, error) {
	if request.Schema == "" {
		return found.Job(request)
	} else if confiner, can := found.(client.Confiner); can {
		return confiner.ConfinedJob(request)
	}
	return client.Job{}, fmt.Errorf("%s cannot be confined to a folder", found.Title())
}

func (s *Service) request(ctx context.Context, spec Spec) (found client.Headless, request client.JobRequest, err error) {
	if _, found, err = s.Find(ctx, string(spec.Login)); err != nil {
		return nil, request, err
	}
	scratch := filepath.Join(spec.Dir, scratchFolder)
	request = client.JobRequest{
		Prompt: spec.Prompt, PromptFile: filepath.Join(scratch, "prompt.md"), Scratch: scratch, Mode: spec.Mode, Level: spec.Level,
		Model: spec.Model, Resume: spec.Resume, MaxTurns: spec.MaxTurns, MaxCost: spec.MaxCost, Network: spec.Network, Schema: spec.Schema,
	}
	spec.Place.Env = s.environment(spec)
	if request.Login, request.Args, err = s.open(ctx, spec.Login, found, spec.Place); err != nil {
		return nil, request, err
	}
	if resumer, resumes := found.(client.Resumer); resumes && spec.Resume.ID != "" {
		if request.Resume, err = resumer.Carry(spec.Resume, request.Login); err != nil {
			err = fmt.Errorf("%w: %w", ErrCannotResume, err)
		}
	}
	return found, request, err
}

// environment marks the run as an agent, inside which the command line never falls back to the owner's token.
func (s *Service) environment(spec Spec) environ.Env {
	env := spec.Place.Env.Without(environ.TokenFileVar, environ.HolderVar, environ.LegVar, environ.OffersVar, environ.RulesVar, environ.EventsFileVar,
		environ.StatusLineVar, "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
	return env.With("PWD="+spec.Place.Dir, environ.HomeVar+"="+string(s.Home), environ.AgentVar+"="+cmp.Or(spec.Agent, "headless"),
		environ.TokenFileVar+"="+filepath.Join(spec.Dir, "token"))
}

// Wait returns once the run is over, or at once if it was never started. It keeps the log and usage up to date
// meanwhile, and calls changed, which may be nil, at most a few times a second. The end of ctx leaves the run alone.
func (s *Service) Wait(ctx context.Context, dir string, changed func(Run)) (Run, error) {
	for {
		run, read, err := s.look(ctx, dir)
		if err != nil || run.State != Running {
			return run, err
		}
		if changed != nil {
			changed(run)
		}
		if err := (terminal.Holder{Dir: dir}).AwaitPiped(ctx, read.Offset); err != nil {
			return run, err
		}
	}
}

// Look reads the run as it is now, and records what it has newly said of its login and its conversation.
func (s *Service) Look(ctx context.Context, dir string) (Run, error) {
	run, _, err := s.look(ctx, dir)
	return run, err
}

// CallerEnv is Spec.Place.Env while the run lasts, and otherwise nil.
func (s *Service) CallerEnv(ctx context.Context, dir string) environ.Env {
	return terminal.Holder{Dir: dir}.PipedCaller(ctx)
}

// End returns once the run's whole process tree is gone. It can be repeated, and a run ended early never starts.
func (s *Service) End(ctx context.Context, dir string) error {
	return terminal.Holder{Dir: dir}.EndPiped(ctx)
}

func writeJSON(path string, value any) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return files.Replace(path, encoded)
}

// readJSON leaves value alone if there is no file.
func readJSON(path string, value any) error {
	encoded, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err == nil {
		err = json.Unmarshal(encoded, value)
	}
	return err
}
