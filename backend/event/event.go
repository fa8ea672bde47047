// Package event is the append-only log. Timelines, the audit trail and the live stream all read it.
package event

import (
	"context"
	"slices"
	"strconv"
	"sync"
	"time"

	"belay/backend/api/wire"
	"belay/backend/loop"
	"belay/backend/store"
)

// Entry is an event to append. Its type is "topic.verb".
type Entry struct {
	Type, Agent, Text string
	Data              Data
}

// Data is an event's details. It never holds the body of a prompt or a message.
type Data = map[string]any

// Log is the one event log.
type Log struct {
	db *store.DB

	mu    sync.Mutex
	grown chan struct{} // closed, and replaced, at each commit that appended
}

// New opens the log.
func New(db *store.DB) *Log { return &Log{db: db, grown: make(chan struct{})} }

// Append adds an event by the actor of ctx, in the transaction of the change that it tells of.
func (l *Log) Append(ctx context.Context, tx *store.Tx, entry Entry) int64 {
	if entry.Data == nil {
		entry.Data = Data{}
	}
	tx.AfterCommit(func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		close(l.grown)
		l.grown = make(chan struct{})
	})
	return tx.Insert(ctx, `INSERT INTO events (at, type, agent, actor, text, data) VALUES (?, ?, ?, ?, ?, ?)`,
		store.Now(), entry.Type, entry.Agent, Actor(ctx), entry.Text, store.JSON[Data]{V: entry.Data})
}

// Record appends an event about something that changes no table.
func (l *Log) Record(ctx context.Context, entry Entry) error {
	return l.db.Write(ctx, func(tx *store.Tx) error {
		l.Append(ctx, tx, entry)
		return nil
	})
}

// Latest is the id of the last event, or 0.
func (l *Log) Latest(ctx context.Context) (int64, error) {
	id, _, err := store.One[int64](ctx, l.db, `SELECT coalesce(max(id), 0) FROM events`)
	return id, err
}

// Recent lists the last events from an id on, oldest first: those of one agent, or all if none is named.
func (l *Log) Recent(ctx context.Context, agent string, from int64, limit int) ([]wire.Event, error) {
	where, args := `id >= ?`, []any{from}
	if agent != "" {
		where, args = where+` AND agent = ?`, append(args, agent)
	}
	events, err := l.read(ctx, where+` ORDER BY id DESC LIMIT ?`, append(args, limit)...)
	slices.Reverse(events)
	return events, err
}

// Grown is closed when the next event has been committed.
func (l *Log) Grown() <-chan struct{} {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.grown
}

// Follower marks the end of the log. The function that it returns gives a service each later event, until ctx ends.
func (l *Log) Follower(ctx context.Context) func(each func(wire.Event)) {
	after, _ := l.Latest(ctx) // At worst old events are given too, and a service only takes them as hints to look.
	return func(each func(wire.Event)) {
		loop.New().Run(ctx, "events", func(ctx context.Context) (time.Time, error) {
			return time.Time{}, l.Follow(ctx, after, func(e wire.Event) error {
				after = e.ID
				each(e)
				return nil
			})
		})
	}
}

// Follow calls each for every event after an id, until ctx ends or each fails.
func (l *Log) Follow(ctx context.Context, after int64, each func(wire.Event) error) error {
	const page = 500
	for {
		grown := l.Grown()
		events, err := l.read(ctx, `id > ? ORDER BY id LIMIT `+strconv.Itoa(page), after)
		if err != nil {
			return err
		}
		for _, event := range events {
			if err := each(event); err != nil {
				return err
			}
			after = event.ID
		}
		if len(events) == page {
			continue
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-grown:
		}
	}
}

type row struct {
	ID                       int64
	At                       store.Time
	Type, Agent, Actor, Text string
	Data                     store.JSON[Data]
}

// OfCard lists a card's last events, oldest first.
func (l *Log) OfCard(ctx context.Context, id int64, limit int) ([]wire.Event, error) {
	events, err := l.read(ctx, `id IN (SELECT id FROM events WHERE type GLOB 'card.*' AND data ->> 'id' = ?1
		UNION ALL SELECT id FROM events WHERE type GLOB 'harness.*' AND data ->> 'card' = ?1) ORDER BY id DESC LIMIT ?2`, id, limit)
	slices.Reverse(events)
	return events, err
}

// OfTopic lists the last events whose type is "topic.verb", oldest first.
func (l *Log) OfTopic(ctx context.Context, topic string, limit int) ([]wire.Event, error) {
	events, err := l.read(ctx, `type GLOB ? ORDER BY id DESC LIMIT ?`, topic+".*", limit)
	slices.Reverse(events)
	return events, err
}

func (l *Log) read(ctx context.Context, where string, args ...any) ([]wire.Event, error) {
	rows, err := store.All[row](ctx, l.db, `SELECT * FROM events WHERE `+where, args...)
	events := make([]wire.Event, len(rows))
	for i, r := range rows {
		events[i] = wire.Event{
			ID: r.ID, At: r.At.Time, Type: r.Type, Agent: wire.OrNil(r.Agent), Actor: r.Actor, Text: r.Text, Data: r.Data.V,
		}
	}
	return events, err
}
