package team

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"belay/backend/api/wire"
	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/plain"
	"belay/backend/store"
)

const excerptLength = 300

func (s *Service) scheduleOperations() []Operation {
	type byID struct {
		ID string `json:"id"`
	}
	return []Operation{
		operation("schedule_message", Writes, "Send a message every day at some times, to an agent or a room.", s.scheduleMessage),
		operation("list_scheduled", Reads, "List your schedules, and your messages that wait for their time.",
			func(ctx context.Context, caller Member, _ struct{}) (map[string][]wire.Schedule, error) {
				repeating, once, err := s.scheduled(ctx, caller.Name)
				return map[string][]wire.Schedule{"schedules": repeating, "messages": once}, err
			}),
		operation("cancel_scheduled", Writes, "Cancel a schedule, or a message that is not yet due.",
			func(ctx context.Context, _ Member, in byID) (wire.Cancellation, error) {
				return s.CancelSchedule(ctx, in.ID)
			}),
	}
}

func (r schedule) wire() wire.Schedule {
	in := r.Request.V
	return wire.Schedule{
		ID: r.name(), From: r.Sender, To: append([]string{}, in.To...), Room: wire.OrNil(in.Room), Repeat: &in.Repeat,
		Excerpt: plain.Line(in.Content, excerptLength), NextAt: r.NextAt.OrNil(), LastAt: r.LastAt.OrNil(), LastError: wire.OrNil(r.LastError),
	}
}

// scheduled lists what is set to go later: one sender's, or everyone's if none is named.
func (s *Service) scheduled(ctx context.Context, sender string) (repeating, once []wire.Schedule, err error) {
	repeating, once = []wire.Schedule{}, []wire.Schedule{}
	rows, err := store.All[schedule](ctx, s.agents.DB, `SELECT * FROM schedules WHERE next_at IS NOT NULL AND (?1 = '' OR sender = ?1) ORDER BY next_at, id`, sender)
	if err != nil {
		return nil, nil, err
	}
	for _, row := range rows {
		repeating = append(repeating, row.wire())
	}
	letters, err := store.All[struct {
		letter
		Recipients store.JSON[[]string]
	}](ctx, s.agents.DB, `SELECT letters.*, json_group_array(recipient) AS recipients FROM letters CROSS JOIN messages ON letter = letters.id AND letter != 0
		WHERE deliver_at > ?2 AND unseen AND (?1 = '' OR `+sentBy+`) GROUP BY deliver_at, letters.id ORDER BY deliver_at, letters.id`, sender, store.Now())
	for _, l := range letters {
		once = append(once, wire.Schedule{
			ID: letterName(l.ID), From: l.from(), To: l.Recipients.V, Room: wire.OrNil(l.RoomName),
			Excerpt: plain.Line(l.Content, excerptLength), NextAt: l.DeliverAt.OrNil(),
		})
	}
	return repeating, once, err
}

// Schedules lists everything that is set to go later, soonest first.
func (s *Service) Schedules(ctx context.Context) ([]wire.Schedule, error) {
	repeating, once, err := s.scheduled(ctx, "")
	repeating = append(repeating, once...)
	slices.SortStableFunc(repeating, func(a, b wire.Schedule) int { return a.NextAt.Compare(*b.NextAt) })
	return repeating, err
}

// CancelSchedule stops a schedule, or a message that is not yet due. An agent may stop only its own.
func (s *Service) CancelSchedule(ctx context.Context, id string) (wire.Cancellation, error) {
	var found, stopped bool
	id = strings.ToLower(strings.TrimSpace(id))
	err := s.agents.DB.Write(ctx, func(tx *store.Tx) (err error) {
		digits, repeats := strings.CutPrefix(id, "s")
		if number, bad := letterNumber(id); bad == nil {
			found, stopped, err = s.cancelOnce(ctx, tx, number)
		} else if number, bad := strconv.ParseInt(digits, 10, 64); bad == nil && repeats {
			found, stopped, err = s.cancelRepeats(ctx, tx, number)
		}
		if err == nil && !found {
			err = Refuse(fault.NotFound, "unknown_schedule", "%.40q is nothing that you can cancel; list_scheduled and `belay team schedules` give the ids", id)
		}
		return err
	})
	return wire.Cancellation{Cancelled: err == nil, AlreadyCancelled: err == nil && !stopped}, err
}

func (s *Service) cancelRepeats(ctx context.Context, tx *store.Tx, id int64) (found, stopped bool, err error) {
	row, found, err := store.One[schedule](ctx, tx, `SELECT * FROM schedules WHERE id = ?2 AND (?1 = '' OR sender = ?1)`, event.ActingAgent(ctx), id)
	if stopped = !row.NextAt.IsZero(); stopped {
		tx.Exec(ctx, `UPDATE schedules SET next_at = NULL WHERE id = ?`, id)
		s.logSchedule(ctx, tx, row, "is cancelled")
	}
	return found, stopped, err
}

func (s *Service) cancelOnce(ctx context.Context, tx *store.Tx, id int64) (found, stopped bool, err error) {
	l, found, err := store.One[letter](ctx, tx, `SELECT * FROM letters WHERE id = ?2 AND (?1 = '' OR `+sentBy+`)`, event.ActingAgent(ctx), id)
	if !found {
		return false, false, err
	} else if count, err := s.cancelLetter(ctx, tx, id); err != nil {
		return true, false, err
	} else if count > 0 {
		s.agents.Events.Append(ctx, tx, event.Entry{Type: "team.schedule", Agent: l.from(), Text: "Message " + letterName(id) + " is cancelled"})
		return true, true, nil
	}
	gone, _, err := store.One[bool](ctx, tx, `SELECT EXISTS (SELECT 1 FROM messages WHERE letter = ? AND letter != 0 AND (unseen OR seen_at IS NOT NULL))`, id)
	if gone {
		err = Refuse(fault.Refused, "already_delivered", "%s has gone out; send a correction instead", letterName(id))
	}
	return true, false, err
}
