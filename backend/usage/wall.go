package usage

import (
	"context"
	"strings"
	"time"

	"belay/backend/client"
	"belay/backend/clock"
	"belay/backend/event"
	"belay/backend/login"
	"belay/backend/plain"
	"belay/backend/store"
)

// Wall closes a login, or one of its models, until an instant.
type Wall struct {
	Login         login.ID
	Model, Reason string
	Since         store.Time
	// ResetsAt is zero when the client named no time. Until is then a guess at when to try again.
	ResetsAt store.Time `db:"resets_at"`
	Until    store.Time
	Strikes  int
	Lifted   bool
}

// Back says when the wall ends, to follow a login's name: "is back at 15:04".
func (w Wall) Back(now time.Time) string {
	if w.ResetsAt.IsZero() {
		return "named no reset, and is tried again at " + plain.Moment(w.Until.Time, now)
	}
	return "is back at " + plain.Moment(w.ResetsAt.Time, now)
}

// retryAt is when a wall may be taken for gone. With no stated reset ahead, each wall in a row waits twice as long.
func retryAt(resetsAt, since time.Time, strikes int) time.Time {
	first := 15 * time.Minute
	if resetsAt.After(since) {
		return resetsAt.Add(3 * time.Second) // The vendor's clock may be a little behind.
	} else if !resetsAt.IsZero() {
		first = 30 * time.Second // The reset is due: clocks differ, and printed times drop their seconds.
	}
	return since.Add(min(first<<min(strikes, 10), 2*time.Hour))
}

// overtaken reports whether what is stored is newer than an instant. What lies ahead is from before the clock was set back.
func overtaken(at time.Time, stored store.Time) bool {
	return stored.After(at) && !stored.After(clock.Now().Add(time.Second))
}

// RecordWall keeps a wall that an agent met at an instant.
func (s *Service) RecordWall(ctx context.Context, tx *store.Tx, id login.ID, failure client.Failure, at time.Time) (Wall, error) {
	before, known, err := store.One[Wall](ctx, tx, `SELECT * FROM walls WHERE login = ? AND model = ?`, id, failure.Model)
	if err != nil || overtaken(at, before.Since) {
		return before, err
	}
	wall := Wall{
		Login: id, Model: failure.Model, Reason: plain.Line(failure.Text, 300),
		Since: store.At(at), ResetsAt: store.At(failure.ResetsAt), Strikes: before.Strikes,
	}
	if known && before.Lifted && !failure.ResetsAt.After(at) {
		wall.Strikes++
	}
	wall.Until = store.At(retryAt(failure.ResetsAt, at, wall.Strikes))
	tx.Save(ctx, `INSERT OR REPLACE INTO walls VALUES (:login, :model, :reason, :since, :resets_at, :until, :strikes, :lifted)`, wall)
	s.events.Append(ctx, tx, event.Entry{
		Type: "usage.walled", Text: id.Title() + " is walled and " + wall.Back(clock.Now()),
		Data: event.Data{"login": id, "model": wall.Model, "resets_at": wall.ResetsAt.OrNil()},
	})
	tx.AfterCommit(s.resets.Poke)
	return wall, nil
}

// RecordReply clears the walls that a later answer from a model disproves.
func (s *Service) RecordReply(ctx context.Context, tx *store.Tx, id login.ID, model string, at time.Time) error {
	gone, err := store.All[Wall](ctx, tx, `DELETE FROM walls WHERE login = ? AND since < ? AND instr(?, lower(model)) > 0 RETURNING *`,
		id, store.At(at), strings.ToLower(model))
	// A full window is disproved too, and would otherwise keep the login from being chosen.
	tx.Exec(ctx, `DELETE FROM usage_readings WHERE login = ? AND used_percent >= 100 AND read_at < ? AND instr(?, model) > 0`,
		id, store.At(at.Add(-time.Minute)), strings.ToLower(model))
	for _, wall := range gone {
		if !wall.Lifted {
			tx.Exec(ctx, `DELETE FROM usage_readings WHERE login = ? AND model = ? AND used_percent >= 100`, id, wall.Model)
			s.announceReset(ctx, tx, wall, " answered, so its wall is gone")
		}
	}
	return err
}

func (s *Service) announceReset(ctx context.Context, tx *store.Tx, wall Wall, how string) {
	s.events.Append(ctx, tx, event.Entry{
		Type: "usage.reset", Text: wall.Login.Title() + how, Data: event.Data{"login": wall.Login, "model": wall.Model},
	})
}

func (s *Service) liftWalls(ctx context.Context, tx *store.Tx, how, where string, args ...any) error {
	lifted, err := store.All[Wall](ctx, tx, `UPDATE walls SET lifted = 1 WHERE NOT lifted AND `+where+` RETURNING *`, args...)
	for _, wall := range lifted {
		s.announceReset(ctx, tx, wall, how)
	}
	return err
}
