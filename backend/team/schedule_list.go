package team

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"belay/backend/api/wire"
	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/plain"
	"belay/backend/store"
)

type scheduleInput struct {
	To      []string    `json:"to,omitempty"`
	Room    string      `json:"room,omitempty"`
	Repeat  wire.Repeat `json:"repeat"`
	Content string      `json:"content"`
}

// schedule is a message that repeats.
type schedule struct {
	ID        int64
	Sender    string
	RequestID string `db:"request_id"`
	Request   store.JSON[scheduleInput]
	Room      *int64
	NextAt    store.Time `db:"next_at"`
	LastAt    store.Time `db:"last_at"`
	LastError string     `db:"last_error"`
}

const excerptLength = 300

func (r schedule) name() string { return fmt.Sprint("s", r.ID) }

func (r schedule) wire() wire.Schedule {
	in := r.Request.V
	return wire.Schedule{
		ID: r.name(), From: r.Sender, To: append([]string{}, in.To...), Room: wire.OrNil(in.Room), Repeat: &in.Repeat,
		Excerpt: plain.Line(in.Content, excerptLength), NextAt: r.NextAt.OrNil(), LastAt: r.LastAt.OrNil(), LastError: wire.OrNil(r.LastError),
	}
}

// Schedules lists what is set to go later, soonest first: one sender's, or everyone's if none is named.
func (s *Service) Schedules(ctx context.Context, sender string) ([]wire.Schedule, error) {
	rows, err := store.All[schedule](ctx, s.agents.DB, `SELECT * FROM schedules WHERE next_at IS NOT NULL AND (?1 = '' OR sender = ?1) ORDER BY next_at`, sender)
	all := []wire.Schedule{}
	for _, row := range rows {
		all = append(all, row.wire())
	}
	return all, err
}

// CancelSchedule stops a schedule, or a message that is not yet due. If a sender is named, it must be that one's.
func (s *Service) CancelSchedule(ctx context.Context, sender, id string) (out wire.Cancellation, err error) {
	number, _ := strconv.ParseInt(strings.TrimPrefix(id, "s"), 10, 64)
	err = s.agents.DB.Write(ctx, func(tx *store.Tx) error {
		row, found, err := store.One[schedule](ctx, tx, `SELECT * FROM schedules WHERE id = ?2 AND (?1 = '' OR sender = ?1)`, sender, number)
		if err != nil {
			return err
		} else if !found {
			return Refuse(fault.NotFound, "unknown_schedule", "nothing is scheduled as %.40q", id)
		}
		if out = (wire.Cancellation{Cancelled: true, AlreadyCancelled: row.NextAt.IsZero()}); !out.AlreadyCancelled {
			tx.Exec(ctx, `UPDATE schedules SET next_at = NULL WHERE id = ?`, row.ID)
			s.agents.Events.Append(ctx, tx, event.Entry{Type: "team.schedule-cancelled", Agent: row.Sender, Text: "Schedule " + id + " is cancelled"})
		}
		return nil
	})
	return out, err
}
