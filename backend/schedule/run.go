package schedule

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"belay/backend/api/wire"
	"belay/backend/attention"
	"belay/backend/clock"
	"belay/backend/environ"
	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/mail"
	"belay/backend/plain"
	"belay/backend/proc"
	"belay/backend/secret"
	"belay/backend/shell"
	"belay/backend/store"
)

const (
	maxOutput  = 1 << 20
	keptOutput = 4096
	// The exit codes of a command that had none of its own.
	timedOut   = 124
	notStarted = -1
)

// execute gives standard output, or standard error if a command failed with none.
func (t task) execute(ctx context.Context, env environ.Env) (output string, code int) {
	ctx, cancel := context.WithTimeout(ctx, t.Timeout)
	defer cancel()
	stdout, stderr := shell.Head{Limit: maxOutput}, shell.Head{Limit: maxOutput}
	cmd := shell.Command(ctx, t.Command)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = t.Cwd, env, &stdout, &stderr, time.Second
	if !filepath.IsAbs(t.Cwd) {
		cmd.Dir = filepath.Join(t.Repo, t.Cwd)
	}
	proc.Group(cmd)
	if err := cmd.Start(); err != nil {
		return err.Error(), notStarted
	}
	_ = cmd.Wait() // The exit code tells.
	if code = cmd.ProcessState.ExitCode(); ctx.Err() != nil {
		code = timedOut
	} else if code < 0 {
		code = 128 // A signal ended it.
	}
	if output = strings.TrimSpace(stdout.String()); output == "" && code != 0 {
		output = strings.TrimSpace(stderr.String())
	}
	return output, code
}

// run runs a task once, and posts its message if it has one to send.
func (s *Service) run(ctx context.Context, t task) (result wire.CronRun, err error) {
	if _, busy := s.running.LoadOrStore(t.key(), true); busy {
		return result, fault.New(fault.Failed, "%s is still running", t.Name)
	}
	defer s.running.Delete(t.key())
	result.At = clock.Now().UTC()
	output, send := "", false
	env, problem := s.agents.Shell.Env(ctx)
	if result.ExitCode = notStarted; problem == nil {
		output, result.ExitCode = t.execute(ctx, env)
		if send = result.ExitCode == 0; t.condition != nil {
			send, problem = holds(t.condition, output, result.ExitCode)
		}
	}
	result.Output = plain.Clip(secret.Scrub(plain.Text(plain.Clip(output, 16*keptOutput)), env), keptOutput)
	room := (mail.MaxBody - len(t.Message)) / max(strings.Count(t.Message, "${output}"), 1)
	draft := mail.Draft{To: t.Target, Supersedes: t.key(), Body: strings.ReplaceAll(t.Message, "${output}", plain.Clip(plain.Text(output), room))}
	asTask := event.WithActor(ctx, "cron:"+t.Name)
	if event.Actor(ctx) == event.Belay { // Nobody asked for this run.
		ctx = asTask
	}
	return result, s.agents.DB.Write(ctx, func(tx *store.Tx) error {
		if send && strings.TrimSpace(draft.Body) != "" {
			var m mail.Message
			if m, problem = s.mail.Post(asTask, tx, draft); problem == nil {
				result.MessageID = &m.ID
			}
		}
		text := fmt.Sprintf("The task %s exited with code %d", t.Name, result.ExitCode)
		s.agents.Events.Append(ctx, tx, event.Entry{Type: "cron.ran", Text: text, Data: event.Data{"repo": t.Repo, "name": t.Name}})
		var err error
		if problem == nil {
			err = s.agents.Attention.Clear(ctx, tx, t.key())
		} else {
			result.Error = new(plain.Line(secret.Scrub(problem.Error(), env), 500))
			s.agents.Attention.Raise(ctx, tx, attention.Item{
				Key: t.key(), Kind: "cron", Title: "The task " + t.Name + " sent nothing", Detail: filepath.Join(t.Repo, t.File) + ": " + *result.Error,
			})
		}
		t.remember(ctx, tx, `last_run = ?`, store.JSON[*wire.CronRun]{V: &result})
		return errors.Join(err, ctx.Err())
	})
}
