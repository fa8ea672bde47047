package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"sync"
	"time"

	"belay/backend/client"
	"belay/backend/clock"
	"belay/backend/environ"
	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/loop"
	"belay/backend/screen"
	"belay/backend/store"
	"belay/backend/terminal"
)

// supervisor keeps one agent's row true, from its holder's journal, its transcript and its screen.
type supervisor struct {
	*Service
	name   string
	holder terminal.Holder
	loop   loop.Loop
	// readsScreen is false for a program that is no client. No leg changes that.
	readsScreen bool

	mu        sync.Mutex // held through a step
	done      bool
	env       environ.Env
	lastTyped time.Time
	restSince time.Time

	interruptedAt time.Time
	lastPrompt    string

	transcript, runtime watched
}

func (s *Service) supervise(a Agent) {
	v := &supervisor{Service: s, name: a.Name, holder: s.Holder(a), loop: loop.New(), readsScreen: a.Login != ""}
	s.supervisors.Store(a.ID, v)
	s.spawn(func(ctx context.Context) {
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		defer s.supervisors.Delete(a.ID)
		go v.watchHolder(ctx)
		v.loop.Run(ctx, "agent "+a.Name, func(ctx context.Context) (time.Time, error) {
			next, err := v.step(ctx)
			v.mu.Lock()
			defer v.mu.Unlock()
			if v.done {
				v.transcript.forget()
				v.runtime.forget()
				stop()
			}
			return next, err
		})
	})
}

func (v *supervisor) watchHolder(ctx context.Context) {
	for ctx.Err() == nil {
		// The step finds out why the watch ended.
		_ = v.holder.WatchPaced(ctx, func() time.Duration {
			v.loop.Poke()
			if !v.readsScreen {
				return time.Hour
			}
			return v.looks.book(time.Now())
		})
		v.loop.Poke()
		select {
		case <-ctx.Done():
		case <-time.After(time.Second):
		}
	}
}

// sight is an agent as it was last stored, and as it is now.
type sight struct {
	stored, now Agent
	news
	prompt client.Prompt
	gone   bool
}

func (v *supervisor) step(ctx context.Context) (next time.Time, err error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.done {
		return next, nil
	}
	ctx = event.WithActor(ctx, event.Belay) // Whoever asked for a fresh look is not behind what it finds.
	stored, err := v.Get(ctx, v.name)
	if fault.KindOf(err) == fault.NotFound || err == nil && (!stored.Live() || v.Holder(stored) != v.holder) {
		v.done = true
		return next, nil
	} else if err != nil {
		return next, err
	}
	seen, err := v.look(ctx, stored)
	if err != nil {
		return next, err
	}
	if seen.gone && seen.closed == nil {
		if err := v.holder.Sweep(); err != nil {
			return next, fmt.Errorf("end what its holder left: %w", err)
		}
	}
	quiet := seen.now
	v.judge(&quiet, seen.prompt)
	if len(seen.facts) > 0 || seen.gone || seen.closed != nil || !reflect.DeepEqual(quiet, stored) {
		if err := v.DB.Write(ctx, func(tx *store.Tx) error { return v.commit(ctx, tx, &seen) }); err != nil {
			return next, err
		}
		if seen.now.JournalSeq != stored.JournalSeq && !seen.gone {
			_ = v.holder.Ack(ctx, seen.now.JournalSeq) // What is not dropped now is dropped with the next.
		}
	}
	v.done = !seen.now.Live()
	return v.deadline(seen.now), nil
}

func (v *supervisor) look(ctx context.Context, stored Agent) (seen sight, err error) {
	seen.stored, seen.now = stored, stored
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	// The holder is asked first: if it has gone, its journal is complete.
	info, err := v.holder.Info(ctx)
	if err == nil && info.Leg == "" { // The daemon that started it died first, and only that one knew what to run.
		err = cmp.Or(v.holder.Close(ctx, 1), terminal.ErrGone)
	}
	if seen.gone = errors.Is(err, terminal.ErrGone); err != nil && !seen.gone {
		return seen, err
	} else if err == nil {
		v.env, v.lastTyped, seen.now.HolderPID = info.Env, info.LastTyped, info.PID
	}
	seen.prompt.Reason = client.ReasonUnknown
	var snapshot screen.Snapshot
	reader, reads := stored.Login.Client().(client.Terminal)
	if reads = reads && info.Leg == stored.LegID() && info.LegPID != 0; reads {
		if snapshot, err = v.holder.Snapshot(ctx); err != nil {
			return seen, err
		}
		seen.prompt = reader.ReadScreen(snapshot)
	}
	if seen.news, err = readNews(&seen.now, v.holder, v.runtimeFile(stored), v.env.Zone()); err != nil {
		return seen, err
	} else if reads {
		seen.addScreen(seen.now, snapshot, seen.prompt, v.env.Zone())
	}
	if checker, can := stored.Login.Client().(client.SubagentChecker); can && len(seen.facts) == 0 && awaitsSubagents(stored.Progress) {
		p := stored.Progress
		if running := checker.StillRunning(p.Conversation(), p.Subagents); len(running) < len(p.Subagents) {
			seen.facts = append(seen.facts, timedFact{at: clock.Now(), fact: client.SubagentsSeen{IDs: running}})
		}
	}
	v.follow(&v.transcript, seen.now.Progress.Transcript)
	v.follow(&v.runtime, v.runtimeFile(stored))
	open, turnEnded := !stored.Progress.turnIsOver(), false
	for _, each := range seen.facts {
		switch fact := each.fact.(type) {
		case client.TurnStarted:
			v.lastPrompt, open = fact.Prompt, true
		case client.TurnEnded:
			turnEnded = open
		}
	}
	if turnEnded && !seen.gone {
		seen.now.Branch = git.Folder{Dir: stored.Dir, Env: v.env}.Branch(ctx)
	}
	return seen, nil
}

// watched is a file whose changes wake the supervisor.
type watched struct {
	path string
	stop func()
}

func (w *watched) forget() {
	if w.stop != nil {
		w.stop()
	}
}

func (v *supervisor) follow(w *watched, path string) {
	if path == w.path || path == "" {
		return
	}
	// Until the file exists this fails, and is tried again at the next hook, redraw or deadline.
	if stop, err := v.Files.Add(path, v.loop.Poke); err == nil {
		w.forget()
		*w = watched{path, stop}
		v.loop.Poke() // It may have grown since it was read.
	}
}

func (v *supervisor) commit(ctx context.Context, tx *store.Tx, seen *sight) error {
	before, err := Get(ctx, tx, v.name)
	if err != nil {
		return err
	} else if before.Leg != seen.stored.Leg { // A hand-off came between, so look again.
		seen.now = before
		v.loop.Poke()
		return nil
	}
	a := &seen.now
	a.Phase, a.PhaseDetail, a.Outlook, a.StateSince = before.Phase, before.PhaseDetail, before.Outlook, before.StateSince
	if a.Progress.Transcript == "" { // LaunchLeg may just have named it.
		a.Progress.Transcript = before.Progress.Transcript
	}
	l := learner{Service: v.Service, tx: tx, a: a, env: v.env}
	if seen.started {
		l.log(ctx, "leg.started", fmt.Sprintf("Leg %d started on %s", a.Leg, a.Login.Title()), event.Data{"pid": a.Progress.PID})
	}
	for _, each := range seen.facts {
		if each.offer != "" {
			l.offerTaken(ctx, each.at, each.offer)
		} else if err := l.learn(ctx, each.at, each.fact); err != nil {
			return err
		}
	}
	if seen.exited {
		l.log(ctx, "leg.ended", fmt.Sprintf("Leg %d ended on %s", a.Leg, a.Login.Title()), event.Data{"exit_code": a.Progress.Exit})
	}
	if seen.gone || seen.closed != nil {
		err = l.finish(ctx, seen.closed)
	} else {
		v.judge(a, seen.prompt)
		err = l.callForInput(ctx, before)
	}
	v.save(ctx, tx, before, *a)
	return err
}
