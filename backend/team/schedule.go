package team

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"belay/backend/api/wire"
	"belay/backend/clock"
	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/loop"
	"belay/backend/mail"
	"belay/backend/store"
	"belay/backend/team/daily"
)

const (
	maxSchedules = 20
	// A sender's latest cancelled schedules are kept, so that a retry does not bring one back.
	keptCancelled = 100
	lateSlot      = time.Minute
)

// nameList takes one name as well as a list.
type nameList []string

func (n *nameList) UnmarshalJSON(text []byte) error {
	if text[0] == '"' {
		text = fmt.Appendf(nil, "[%s]", text)
	}
	return json.Unmarshal(text, (*[]string)(n))
}

type scheduleInput struct {
	To     nameList    `json:"to,omitempty" jsonschema:"one agent, or some of the room"`
	Room   string      `json:"room,omitempty"`
	Repeat wire.Repeat `json:"repeat"`
	SendFields
}

func (in scheduleInput) plan() (daily.Plan, error) {
	plan, err := daily.Parse(in.Repeat.TimeZone, in.Repeat.Times, in.Repeat.Weekdays)
	if err != nil {
		return plan, Invalid("%v", err)
	}
	return plan, nil
}

func (in scheduleInput) outgoing() Outgoing {
	in.RequestID = "" // It names the schedule, and none of its messages.
	return Outgoing{OnceFields: OnceFields{SendFields: in.SendFields}, To: in.To, Room: in.Room, Unmetered: true}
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

func (r schedule) name() string { return fmt.Sprint("s", r.ID) }

func (s *Service) logSchedule(ctx context.Context, tx *store.Tx, r schedule, what string) {
	s.agents.Events.Append(ctx, tx, event.Entry{Type: "team.schedule", Agent: r.Sender, Text: "Schedule " + r.name() + " " + what, Data: event.Data{"id": r.name()}})
}

type storedSchedule struct {
	Schedule  wire.Schedule `json:"schedule" see:"all"`
	Duplicate bool          `json:"duplicate" see:"all"`
}

func (s *Service) scheduleMessage(ctx context.Context, caller Member, in scheduleInput) (out storedSchedule, err error) {
	if in.RequestID == "" {
		return out, Invalid("client_request_id is required: any text that you have not used for another schedule")
	}
	in.tidy()
	err = s.agents.DB.Write(ctx, func(tx *store.Tx) error {
		row, duplicate, err := store.One[schedule](ctx, tx, `SELECT * FROM schedules WHERE sender = ? AND request_id = ?`, caller.Name, in.RequestID)
		asked, _ := json.Marshal(in) // They are only strings.
		if stored, _ := json.Marshal(row.Request.V); duplicate && string(stored) != string(asked) {
			err = Refuse(fault.Failed, "idempotency_conflict", "client_request_id %.40q was used for %s, which differs; use a new one", in.RequestID, row.name())
		} else if err == nil && !duplicate {
			row, err = s.insertSchedule(ctx, tx, caller.Name, in)
		}
		out = storedSchedule{row.wire(), duplicate}
		return err
	})
	return out, s.mail.ReportLimit(ctx, err)
}

// insertSchedule refuses what could not be sent now.
func (s *Service) insertSchedule(ctx context.Context, tx *store.Tx, sender string, in scheduleInput) (row schedule, err error) {
	var trial letter
	plan, err := in.plan()
	if err == nil {
		err = in.check()
	}
	if err == nil {
		_, err = attachable(ctx, tx, in.Attachments)
	}
	if err == nil {
		_, err = s.address(ctx, tx, in.outgoing(), &trial)
	}
	if err != nil {
		return row, err
	}
	if active, _, err := store.One[int](ctx, tx, `SELECT count(next_at) FROM schedules WHERE sender = ?`, sender); err != nil {
		return row, err
	} else if active >= maxSchedules {
		return row, Refuse(fault.Refused, "too_many_scheduled", "you have %d schedules already; cancel_scheduled frees a place", active)
	}
	tx.Exec(ctx, `DELETE FROM schedules WHERE id IN
		(SELECT id FROM schedules WHERE sender = ? AND next_at IS NULL ORDER BY id DESC LIMIT -1 OFFSET ?)`, sender, keptCancelled)
	row = schedule{Sender: sender, RequestID: in.RequestID, Room: wire.OrNil(trial.Room), NextAt: store.At(plan.Next(clock.Now()))}
	row.Request.V = in
	row.ID = tx.Save(ctx, `INSERT INTO schedules (sender, request_id, request, room, next_at) VALUES (:sender, :request_id, :request, :room, :next_at)`, row)
	s.logSchedule(ctx, tx, row, "is set")
	tx.AfterCommit(s.scheduler.Poke)
	return row, s.mail.Meter(ctx, tx, nil)
}

func (s *Service) startSchedules() {
	s.spawn(func(ctx context.Context) {
		s.scheduler.Run(ctx, "team schedules", func(ctx context.Context) (time.Time, error) { return s.SendDue(ctx, clock.Now()) })
	})
	s.spawn(func(ctx context.Context) {
		loop.New().Run(ctx, "attachment retention", func(ctx context.Context) (time.Time, error) {
			return clock.Now().Add(unusedTime), s.SweepAttachments(ctx, clock.Now())
		})
	})
}

// SendDue sends each schedule whose time has come, and returns when the next one's does.
func (s *Service) SendDue(ctx context.Context, now time.Time) (time.Time, error) {
	due, err := store.All[schedule](ctx, s.agents.DB, `SELECT * FROM schedules WHERE next_at <= ? ORDER BY next_at, id`, store.At(now))
	for _, row := range due {
		err = errors.Join(err, s.sendSlot(ctx, row, now))
	}
	if err != nil {
		return time.Time{}, err
	}
	next, _, err := store.One[store.Time](ctx, s.agents.DB, `SELECT min(next_at) FROM schedules WHERE next_at IS NOT NULL`)
	return next.Time, err
}

// sendSlot sends only the latest slot that is due. The message and the move to the next slot commit together.
func (s *Service) sendSlot(ctx context.Context, row schedule, now time.Time) error {
	plan, err := row.Request.V.plan()
	if err != nil {
		return err
	}
	slot, out := plan.Latest(now), row.Request.V.outgoing()
	out.Late = now.Sub(slot) > lateSlot
	claim := func(tx *store.Tx, refusal string) bool { // It may have been cancelled since it was read.
		return tx.Exec(ctx, `UPDATE schedules SET next_at = ?, last_at = ?, last_error = ? WHERE id = ? AND next_at = ?`,
			store.At(plan.Next(now)), store.At(slot), refusal, row.ID, row.NextAt)
	}
	refusal := s.agents.DB.Write(ctx, func(tx *store.Tx) error {
		if !claim(tx, "") {
			return nil
		}
		asSender := event.WithActor(ctx, event.AgentActor(row.Sender))
		err := mail.MayWrite(asSender, tx, row.Sender) // A room's message would only leave everyone out.
		if err == nil {
			_, err = s.Send(asSender, tx, out)
		}
		return err
	})
	if !fault.Expected(refusal) {
		return refusal
	}
	return s.agents.DB.Write(ctx, func(tx *store.Tx) error {
		if claim(tx, refusal.Error()) {
			s.logSchedule(ctx, tx, row, "skipped a time: "+refusal.Error())
		}
		return nil
	})
}

// schedulesOfRoom lists those that a trigger cancels when the room is archived or deleted.
func schedulesOfRoom(ctx context.Context, q store.Querier, room int64) ([]wire.CancelledSchedule, error) {
	return store.All[wire.CancelledSchedule](ctx, q, `SELECT 's' || id AS id, sender AS owner FROM schedules WHERE room = ? AND next_at IS NOT NULL`, room)
}
