package headless

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"belay/backend/client"
	"belay/backend/client/clients"
	"belay/backend/environ"
	"belay/backend/history/stores"
	"belay/backend/plain"
	"belay/backend/secret"
	"belay/backend/store"
	"belay/backend/terminal"
)

const (
	outputLimit  = 128 << 20
	stderrKept   = 16 << 10
	messageLimit = 64 << 10
	// wholeLimit is how much of its output's end is read for a client whose envelope may span lines.
	wholeLimit = 8 << 20
)

// fold is how far a run's output has been read, and what it said. It is stored after what it caused.
type fold struct {
	Offset, LogSize int64
	Result          client.Result
	Stderr          []byte
	Concluded       bool
}

// reading is one pass over a run's new output.
type reading struct {
	fold
	record
	holder               terminal.Holder
	client               client.Headless
	log                  logWriter
	repliedAt, windowsAt time.Time
	failedAt             time.Time
}

func (s *Service) look(ctx context.Context, dir string) (Run, fold, error) {
	r := reading{holder: terminal.Holder{Dir: dir}}
	status, err := r.holder.PipedStatus()
	if err == nil && status.State != NotStarted {
		err = readJSON(filepath.Join(dir, recordFile), &r.record)
	}
	run := Run{PipedStatus: status, Login: r.Login, Level: r.Level}
	if err == nil && r.Login != "" {
		err = s.catchUp(ctx, &r, run)
	}
	if err != nil {
		return run, r.fold, fmt.Errorf("read the run in %s: %w", dir, err)
	}
	if run.Result = r.Result; !r.Concluded {
		run.Result = scrubbed(r.Result, r.Request.Login.Env)
	}
	run.Reason = reason(run)
	return run, r.fold, nil
}

func (s *Service) catchUp(ctx context.Context, r *reading, run Run) (err error) {
	path := filepath.Join(r.holder.Dir, foldFile)
	if err := readJSON(path, &r.fold); err != nil || r.Concluded {
		return err
	}
	if err := s.reopen(ctx, r); err != nil {
		return err
	}
	s.folding.Lock()
	defer s.folding.Unlock()
	r.fold = fold{}
	if err := readJSON(path, &r.fold); err != nil || r.Concluded { // Another reader may have been first.
		return err
	}
	before := r.fold
	before.Result.Windows = slices.Clone(before.Result.Windows)
	r.log = logWriter{env: r.Request.Login.Env, size: r.LogSize}
	zone := r.Request.Login.Env.Zone()
	if r.Offset, err = r.holder.PipedLines(r.Offset, func(line terminal.Line) { r.take(line, zone) }); err != nil {
		return err
	}
	if run.Over() {
		err = r.conclude(run, zone)
	} else if r.Offset == before.Offset {
		return nil
	}
	if err == nil {
		r.LogSize, err = r.log.save(filepath.Join(r.holder.Dir, logFile))
	}
	if err == nil {
		err = s.report(ctx, r, before.Result, run)
	}
	if err == nil {
		err = writeJSON(path, r.fold)
	}
	if err == nil && r.Concluded {
		s.envs.Delete(r.holder.Dir)
		r.holder.DropPipedLines() // They are not scrubbed, and may be large.
	}
	return err
}

// reopen finds the run's client and environment. Once its holder is gone, a new daemon can only take the login shell's.
func (s *Service) reopen(ctx context.Context, r *reading) (err error) {
	found, known := r.Login.Client().(client.Headless)
	if r.client = found; r.Custom != nil {
		r.client, err = clients.Specs(s.Home).Parse(r.Custom, r.Login.ClientName())
	} else if !known {
		err = fmt.Errorf("%s cannot run headless", r.Login)
	}
	if kept, ok := s.envs.Load(r.holder.Dir); ok || err != nil {
		r.Request.Login.Env, _ = kept.(environ.Env)
		return err
	}
	// A run's output must stay readable though its login or its settings have since been broken.
	env := s.CallerEnv(ctx, r.holder.Dir)
	if env == nil {
		env, _ = s.Shell.Env(ctx)
	}
	place, _ := s.Logins.PlaceOf(r.Request.Login.Dir, env)
	if opened, _, _ := s.open(ctx, r.Login, r.client, place); opened.Env != nil {
		env = opened.Env
	}
	if r.Request.Login.Env = env; ctx.Err() == nil {
		s.envs.Store(r.holder.Dir, env)
	}
	return ctx.Err()
}

func (r *reading) take(line terminal.Line, zone *time.Location) {
	if line.Stderr {
		r.Stderr = keepEnd(r.Stderr, line.Text, stderrKept)
		r.log.add(line.At, client.Turn{Role: RoleStderr, Text: string(line.Text)})
		return
	}
	message, failure, windows := r.Result.Message, r.Result.Failure, slices.Clone(r.Result.Windows)
	for _, turn := range r.client.ReadOutput(&r.Result, line.Text, line.At.In(zone), zone) {
		r.log.add(line.At, turn)
	}
	if r.Result.Message != message && r.Result.Failure == nil {
		r.repliedAt = line.At
	}
	if r.Result.Failure != failure {
		r.failedAt = line.At
	}
	if !slices.Equal(windows, r.Result.Windows) {
		r.windowsAt = line.At
	}
}

// keepEnd adds a line to a text, of which at least the last limit bytes are kept, and at most twice that.
func keepEnd(text, line []byte, limit int) []byte {
	if text = append(append(text, line...), '\n'); len(text) > 2*limit {
		return append(text[:0], text[len(text)-limit:]...)
	}
	return text
}

func (r *reading) conclude(run Run, zone *time.Location) (err error) {
	if described, is := r.client.(custom); is {
		var whole []byte
		_, err = r.holder.PipedLines(0, func(line terminal.Line) {
			if !line.Stderr {
				whole = keepEnd(whole, line.Text, wholeLimit)
			}
		})
		described.ReadWhole(&r.Result, whole, run.EndedAt.In(zone))
	}
	if said := r.Result.Message; run.Stop != StopLaunch {
		if r.client.Conclude(&r.Result, r.Request, run.Code, string(r.Stderr), run.EndedAt.In(zone)); r.Result.Message != said {
			r.log.add(run.EndedAt, client.Turn{Role: "assistant", Text: r.Result.Message})
		}
	}
	if r.Result.Finished && r.Result.Failure == nil {
		r.repliedAt = run.EndedAt
	}
	if r.Request.Schema != "" {
		r.Result.Answer = cmp.Or(r.Result.Answer, r.Result.Message)
	}
	r.Result, r.Stderr, r.Concluded = scrubbed(r.Result, r.Request.Login.Env), nil, true
	return err
}

// report records what a pass has learnt. All of it can be repeated, should the daemon die before the fold is stored.
func (s *Service) report(ctx context.Context, r *reading, before client.Result, run Run) error {
	leg := stores.Leg{Agent: r.Agent, Leg: r.Leg, Login: r.Login, Conversation: r.Result.Conversation.ID, Since: store.At(run.StartedAt)}
	newConversation := leg.Conversation != before.Conversation.ID && leg.Conversation != "" && r.Agent != "" && r.Custom == nil
	if newConversation {
		known, err := s.Stores.LegsOf(ctx, r.Agent, run.StartedAt)
		if err != nil {
			return err
		}
		newConversation = !slices.ContainsFunc(known, func(each stores.Leg) bool { return each.Leg == leg.Leg && each.Key() == leg.Key() })
	}
	newWindows := !slices.Equal(before.Windows, r.Result.Windows)
	walled := r.Concluded && r.Result.Failure != nil && r.Result.Failure.Class == client.ClassWall
	if !newConversation && !newWindows && !walled && r.repliedAt.IsZero() {
		return nil
	}
	return s.Logins.DB.Write(ctx, func(tx *store.Tx) error {
		var replied, read, wall error
		if newConversation {
			stores.RecordLeg(ctx, tx, leg)
		}
		if !r.repliedAt.IsZero() {
			replied = s.Usage.RecordReply(ctx, tx, r.Login, cmp.Or(r.Result.Model, r.Request.Model), r.repliedAt)
		}
		if newWindows {
			read = s.Usage.Record(ctx, tx, r.Login, r.Result.Windows, cmp.Or(r.windowsAt, run.EndedAt))
		}
		if walled {
			_, wall = s.Usage.RecordWall(ctx, tx, r.Login, *r.Result.Failure, cmp.Or(r.failedAt, run.EndedAt))
		}
		return errors.Join(replied, read, wall)
	})
}

// clean makes a client's text inert, free of secrets and at most limit bytes long.
func clean(text string, env environ.Env, limit int) string {
	if text == "" {
		return ""
	}
	return plain.Clip(secret.Scrub(plain.Text(plain.Clip(text, 4*limit)), env), limit)
}

func scrubbed(result client.Result, env environ.Env) client.Result {
	result.Message, result.Model, result.Memo = clean(result.Message, env, messageLimit), plain.Line(result.Model, 100), ""
	result.Conversation.ID = plain.Line(result.Conversation.ID, 200)
	if result.Failure != nil {
		failure := *result.Failure
		failure.Text = clean(failure.Text, env, entryLimit)
		result.Failure = &failure
	}
	return result
}

func reason(run Run) string {
	switch failure := run.Result.Failure; {
	case !run.Over():
		return ""
	case run.Stop != "":
		return plain.Line(run.Why, 300)
	case run.State == Lost:
		return "its holder was killed, or the machine went down"
	case run.Result.Budget:
		return "it reached its limit of turns or cost"
	case failure != nil && strings.TrimSpace(failure.Text) != "":
		return plain.Line(failure.Text, 300)
	}
	return fmt.Sprintf("it exited with code %d", run.Code)
}
