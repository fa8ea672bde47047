package conversation

import (
	"context"
	"errors"
	"slices"
	"time"

	"belay/backend/api/wire"
	"belay/backend/fault"
	"belay/backend/loop"
)

// History learns of a new or moved transcript a little after the event that led to it, and does not tell. So a stream
// looks again after each wake, at intervals that double from the first of these to the second.
const firstLook, lastLook = 250 * time.Millisecond, time.Minute

// follower is one stream.
type follower struct {
	*Service
	subject Subject
	token   string
	send    func(cursor string, growth wire.Growth) error

	loop    loop.Loop
	watched string
	unwatch func()
}

// Follow sends what comes after a follow cursor, each time with the next such cursor, until ctx ends, send fails, or
// it has sent a reason to reconcile.
func (s *Service) Follow(ctx context.Context, subject Subject, token string, send func(cursor string, growth wire.Growth) error) (err error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	f := &follower{Service: s, subject: subject, token: token, send: send, loop: loop.New(), unwatch: func() {}}
	defer func() { f.unwatch() }()
	go s.Events.Follower(ctx)(func(e wire.Event) {
		if agent := wire.Or(e.Agent, ""); agent != "" && (subject.Agent == "" || agent == subject.Agent) {
			f.loop.Poke()
		}
	})
	var due time.Time
	pause := firstLook
	f.loop.Run(ctx, "reader", func(ctx context.Context) (time.Time, error) {
		began := time.Now()
		if pause = min(2*pause, lastLook); began.Before(due) {
			pause = firstLook
		}
		for more := true; more && err == nil; {
			more, err = f.step(ctx)
		}
		if err != nil {
			stop()
		}
		select { // A busy transcript of any size keeps the daemon busy for at most half of the time.
		case <-time.After(min(time.Since(began), time.Second)):
		case <-ctx.Done():
		}
		due = time.Now().Add(pause)
		return due, nil
	})
	if why, ok := errors.AsType[staleError](err); ok {
		return send(f.token, wire.Growth{Parts: []wire.Part{}, Reconcile: &why.Reconcile})
	}
	return err
}

// step sends at most one page.
func (f *follower) step(ctx context.Context) (more bool, err error) {
	v, err := f.begin(ctx, f.subject, f.token, true)
	defer v.close()
	if err != nil || v.Stints == 0 {
		return false, err
	}
	here, err := v.stretch(ctx, v.At.Stint)
	if err != nil {
		return false, err
	} else if _, kept := slices.BinarySearch(here.path(here.end), v.At.Node); !kept && v.At.Node != 0 {
		return false, stale("rewound", "The conversation has gone on along another branch.")
	}
	f.watch(v.opened[v.Stints-1])
	parts, end, more, err := v.take(ctx, mostParts)
	if err != nil {
		return false, err
	}
	news, torn := len(parts), !more && v.Last.Torn
	if torn {
		news--
	}
	if !more {
		if end, err = v.finish(ctx); err != nil {
			return false, err
		}
	}
	f.token = v.sealAt(following, end)
	if news > 0 || torn != v.Here.Torn {
		err = f.send(f.token, wire.Growth{Parts: parts, UpdatedAt: v.updated()})
	}
	if err == nil && !more && !v.thread {
		err = f.stayed(ctx, v)
	}
	return more, err
}

// watch follows the latest transcript, and looks once more, since it may have grown before the watch began.
func (f *follower) watch(st *stretch) {
	if st.file == nil || st.file.path() == f.watched {
		return
	}
	if stop, err := f.Files.Add(st.file.path(), f.loop.Poke); err == nil { // Without one, the looks still come.
		f.unwatch()
		f.watched, f.unwatch = st.file.path(), stop
		f.loop.Poke()
	}
}

// stayed fails if the conversation's agent has gone on to another since the view was opened.
func (f *follower) stayed(ctx context.Context, v *view) error {
	legs, err := f.Legs(ctx)
	var agent, successor string
	for _, leg := range legs {
		switch {
		case leg.Key() == v.Subject:
			agent, successor = leg.Agent, ""
		case leg.Agent == agent && leg.Since.UnixMilli() < v.Opened:
			agent = ""
		case leg.Agent == agent:
			successor = leg.Key()
		}
	}
	if successor == "" {
		return err
	}
	detail := agent + " has gone on in another conversation. This view stays with the one that it left."
	return fault.New(fault.Reconcile, "%w", staleError{wire.Reconcile{Reason: "moved", Detail: detail, Successor: &successor}})
}
