package notify

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"belay/backend/api/wire"
	"belay/backend/attention"
	"belay/backend/clock"
	"belay/backend/loop"
	"belay/backend/store"
)

const (
	timeLimit = 15 * time.Second
	// A try that is cut off must be made again, so a daemon that is stopping waits this long for it.
	stopGrace = 2 * time.Second
)

// Serve gives each target a loop of its own, so that a slow one delays no other, and wakes them from the event log.
func (s *Service) Serve(ctx context.Context) {
	var running sync.WaitGroup
	defer running.Wait()
	roster, follow := loop.New(), s.Attention.Events.Follower(ctx)
	running.Go(func() {
		follow(func(e wire.Event) {
			if e.Type == "attention.raised" || strings.HasPrefix(e.Type, "notify.") {
				roster.Poke()
			}
		})
	})
	type courier struct {
		loop.Loop
		stop func()
	}
	couriers := map[string]courier{}
	roster.Run(ctx, "notify", func(ctx context.Context) (time.Time, error) {
		ids, err := store.All[string](ctx, s.Attention.DB, `SELECT id FROM notify_targets`)
		if err != nil {
			return time.Time{}, err
		}
		for id, c := range couriers {
			if c.Poke(); !slices.Contains(ids, id) {
				c.stop()
				delete(couriers, id)
			}
		}
		for _, id := range ids {
			if _, started := couriers[id]; !started {
				ctx, stop := context.WithCancel(ctx)
				c := courier{loop.New(), stop}
				couriers[id] = c
				running.Go(func() {
					c.Run(ctx, "notify", func(ctx context.Context) (time.Time, error) { return s.deliver(ctx, id) })
				})
			}
		}
		return time.Time{}, nil
	})
}

// deliver makes one try, if one is due. The delivery is stored first, so that it has the same id after a crash.
func (s *Service) deliver(ctx context.Context, id string) (next time.Time, err error) {
	var to target
	var items []attention.Stub
	err = s.change(ctx, id, func(tx *store.Tx, t target, p *progress) error {
		open, err := s.Attention.After(ctx, tx, p.Done)
		waiting := slices.DeleteFunc(slices.Clone(open), func(item attention.Stub) bool { return !t.wants(item) })
		if len(waiting) == 0 && len(open) > 0 {
			p.Done = open[len(open)-1].ID // An update may change an item's kind, and that is no news.
		}
		items, next = p.take(waiting, clock.Now())
		to, to.Progress.V = t, *p
		return err
	})
	if err != nil || len(items) == 0 {
		return next, err
	}
	lasting := context.WithoutCancel(ctx)
	sending, cutOff := context.WithCancel(lasting)
	defer cutOff()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(stopGrace, cutOff) })()
	n := noticeOf(fmt.Sprint(to.ID, "-", to.Progress.V.Through), items)
	r := s.send(sending, to, n)
	if r.status != wire.NotifySent && sending.Err() != nil {
		return next, ctx.Err()
	}
	return clock.Now(), s.change(lasting, id, func(tx *store.Tx, t target, p *progress) error {
		if p.settle(r, clock.Now()) {
			s.Attention.Raise(lasting, tx, attention.Item{
				Key: t.troubleKey(), Kind: troubleKind, Title: "Notifications are not reaching " + t.Name,
				Detail: fmt.Sprintf("The last try failed: %s. Put that right, then run `belay notify test %s`.", r.detail, t.Name),
			})
		}
		return s.record(lasting, tx, t, p, r.outcome(n))
	})
}

// Test sends a notice of no item, once. If it arrives, what waits for a retry goes at once.
func (s *Service) Test(ctx context.Context, name string) (wire.NotifyOutcome, error) {
	to, err := find(ctx, s.Attention.DB, name)
	if err != nil {
		return wire.NotifyOutcome{}, err
	}
	n := notice{Delivery: to.ID + "-test-" + rand.Text()[:8], Kind: "test", Text: "This is a test from Belay", At: clock.Now().UTC().Truncate(time.Millisecond)}
	outcome := s.send(ctx, to, n).outcome(n)
	return outcome, s.change(ctx, to.ID, func(tx *store.Tx, t target, p *progress) error {
		if outcome.Status == wire.NotifySent {
			p.forgive()
		}
		return s.record(ctx, tx, t, p, outcome)
	})
}

func (s *Service) send(ctx context.Context, t target, n notice) result {
	if board := s.Board(); board != "" {
		n.Link = new(board + n.path)
	}
	if t.Type == commandType {
		env, err := s.Env(ctx)
		if err != nil {
			return failure(err)
		}
		return runCommand(ctx, t.Address, env, n, timeLimit)
	}
	hook, err := s.webhook(ctx, t)
	if err != nil {
		return failure(err)
	}
	return hook.post(ctx, n, timeLimit)
}

func failure(err error) result { return result{status: wire.NotifyFailed, detail: err.Error()} }

func (r result) outcome(n notice) wire.NotifyOutcome {
	return wire.NotifyOutcome{At: clock.Now().UTC(), Delivery: n.Delivery, Status: r.status, Detail: r.detail}
}

func (s *Service) record(ctx context.Context, tx *store.Tx, t target, p *progress, outcome wire.NotifyOutcome) error {
	if p.Last = &outcome; outcome.Status != wire.NotifySent {
		s.log(ctx, tx, t, outcome.Status, "A notification did not reach "+t.Name)
		return nil
	}
	s.log(ctx, tx, t, outcome.Status, "A notification went to "+t.Name)
	return s.Attention.Clear(ctx, tx, t.troubleKey())
}

// change updates a target's progress, unless the target has been removed.
func (s *Service) change(ctx context.Context, id string, update func(*store.Tx, target, *progress) error) error {
	return s.Attention.DB.Write(ctx, func(tx *store.Tx) error {
		t, found, err := store.One[target](ctx, tx, `SELECT * FROM notify_targets WHERE id = ?`, id)
		if !found || err != nil {
			return err
		}
		err = update(tx, t, &t.Progress.V)
		tx.Exec(ctx, `UPDATE notify_targets SET progress = ?1 WHERE id = ?2 AND progress != ?1`, t.Progress, id)
		return err
	})
}
