package team

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"belay/backend/api/wire"
	"belay/backend/clock"
	"belay/backend/event"
	"belay/backend/frame"
	"belay/backend/mail"
	"belay/backend/store"
)

// A longer message is only announced, and get_messages gives it.
const maxInline = 6000

// letter is what the recipients of a message share. Each delivery is a row of the mailbox.
type letter struct {
	ID                int64
	Sender            string
	RequestID         *string `db:"request_id"`
	Fingerprint, Peer string
	Room              int64
	RoomName          string `db:"room_name"`
	Content           string
	Fields            store.JSON[wire.LetterFields]
	Attachments       store.JSON[[]wire.Attachment]
	ReplyTo           int64 `db:"reply_to"`
	Late              bool
	CreatedAt         store.Time `db:"created_at"`
	DeliverAt         store.Time `db:"deliver_at"`
}

// letterName keeps a letter's id apart from those of the mailbox's rows.
func letterName(id int64) string { return fmt.Sprint("m", id) }

func letterNumber(name string) (int64, error) {
	digits, named := strings.CutPrefix(strings.ToLower(strings.TrimSpace(name)), "m")
	id, err := strconv.ParseInt(digits, 10, 64)
	if err != nil || !named || id < 1 {
		return 0, Invalid("%.40q is not a message's id, which looks like m12", name)
	}
	return id, nil
}

func (l letter) from() string { return strings.TrimPrefix(l.Sender, event.AgentActor("")) }

// text is what wakes a recipient: the message, its id and how to answer.
func (l letter) text(recipient string) string {
	f, id := l.Fields.V, letterName(l.ID)
	lines := []string{l.Content}
	add := func(label string, values ...string) {
		if joined := strings.Join(values, " | "); joined != "" {
			lines = append(lines, label+": "+joined)
		}
	}
	add("options", f.Options...)
	add("recommendation", f.Recommendation)
	add("commit", f.Commit)
	add("files", f.Files...)
	add("evidence", f.Evidence)
	add("correlation_id", f.CorrelationID)
	for _, file := range l.Attachments.V {
		add("attachment", file.Name+" (get_attachment id "+file.ID+")")
	}
	body := strings.Join(lines, "\n")
	if len(body) > maxInline {
		body = fmt.Sprintf("(It is %d bytes long. Read it with get_messages.)", len(body))
	}

	about, tool := cmp.Or(f.Kind, "message"), "send_message to="+l.from()
	if f.Priority == important {
		about = "important " + about
	}
	if l.Room != 0 {
		about, tool = about+" in the room "+l.RoomName, "send_room_message room="+l.RoomName
	} else if l.Peer == "" {
		about += " to everyone"
	}
	if l.ReplyTo != 0 {
		about += ", in reply to " + letterName(l.ReplyTo)
	}
	if l.Late {
		about += ", late"
	}
	answer := "answer with " + tool + " reply_to=" + id
	switch {
	case l.Sender == event.Belay || l.from() == recipient || f.ReplyExpected != nil && !*f.ReplyExpected:
		answer = "no reply expected"
	case f.ReplyExpected == nil:
		answer = "if need be, " + answer
	}
	return frame.WrapWith(id, l.Sender, recipient, body, about+"; call acknowledge_messages with "+id+"; "+answer)
}

func deliveryOf(m mail.Message) wire.LetterDelivery {
	d := wire.LetterDelivery{Recipient: m.Recipient, State: "pending", NotifiedAt: m.NotifiedAt.OrNil(), SeenAt: m.SeenAt.OrNil()}
	switch {
	case d.SeenAt != nil:
		d.State = "seen"
	case m.Status == mail.Withdrawn:
		d.State, d.Reason = "withdrawn", m.Detail
	case m.Status == mail.Dismissed:
		d.State = "cancelled"
	case m.NotBefore.After(clock.Now()):
		d.State = "scheduled"
	}
	return d
}

// shown is a letter as the actor of ctx may see it: a recipient learns only of its own delivery.
func (l letter) shown(ctx context.Context, q store.Querier) (wire.Letter, error) {
	out := wire.Letter{
		ID: letterName(l.ID), From: l.from(), To: wire.OrNil(l.Peer), Room: wire.OrNil(l.RoomName), Content: l.Content, LetterFields: l.Fields.V,
		Attachments: l.Attachments.V, CreatedAt: l.CreatedAt.UTC(), DeliverAt: l.DeliverAt.OrNil(), Late: l.Late, Deliveries: []wire.LetterDelivery{},
	}
	if l.ReplyTo != 0 {
		out.ReplyTo = new(letterName(l.ReplyTo))
	}
	reader := event.ActingAgent(ctx)
	rows, err := store.All[mail.Message](ctx, q, `SELECT recipient, status, detail, created_at, not_before, notified_at, seen_at, seen_seq
		FROM messages WHERE letter = ?1 AND letter != 0 AND (?2 OR +recipient = ?3) ORDER BY id`, l.ID, reader == "" || strings.EqualFold(l.Sender, event.Actor(ctx)), reader)
	for _, m := range rows {
		reached := m.NotifiedAt.Time
		if reached.IsZero() && strings.EqualFold(m.Recipient, reader) {
			reached = cmp.Or(m.SeenAt.Time, clock.Now())
		}
		out.Deliveries, out.Late = append(out.Deliveries, deliveryOf(m)), out.Late || m.Late(reached)
		if strings.EqualFold(m.Recipient, reader) {
			out.ReceiptSeq = m.SeenSeq
		}
	}
	return out, err
}

// sentBy is a condition on letters: the member ?1 sent it, and not an earlier one of its name.
const sentBy = `letters.sender = 'agent:' || ?1 AND letters.created_at >= (SELECT created_at FROM members WHERE name = ?1)`

// readableBy is a condition on letters: the member ?1 sent it, or has a delivery that stands and was due at ?2.
const readableBy = `(` + sentBy + `
	OR EXISTS (SELECT 1 FROM messages WHERE letter = letters.id AND letter != 0
	AND +recipient = ?1 AND not_before <= ?2 AND (unseen OR seen_at IS NOT NULL)))`

// takeBack ends the unseen deliveries that meet a condition on messages, and counts them.
func (s *Service) takeBack(ctx context.Context, tx *store.Tx, status mail.Status, why, where string, args ...any) (int, error) {
	rows, err := store.All[mail.Message](ctx, tx, `SELECT * FROM messages WHERE letter != 0 AND unseen AND `+where, args...)
	for i := 0; err == nil && i < len(rows); i++ {
		err = s.mail.TakeBack(ctx, tx, rows[i], status, why)
	}
	return len(rows), err
}

// withdrawRoom withdraws for good a room's unseen deliveries to a member that leaves it or, with none named, to all.
func (s *Service) withdrawRoom(ctx context.Context, tx *store.Tx, room int64, member string) (int, error) {
	why := "room_membership_revoked"
	if member == "" {
		why = "room_deleted"
	}
	return s.takeBack(ctx, tx, mail.Withdrawn, why,
		`letter IN (SELECT id FROM letters WHERE room = ?1 AND room != 0) AND (?2 = '' OR recipient = ?2)`, room, member)
}

// cancelLetter stops the deliveries of a letter that are not yet due, and counts them.
func (s *Service) cancelLetter(ctx context.Context, tx *store.Tx, id int64) (int, error) {
	return s.takeBack(ctx, tx, mail.Dismissed, "its sender cancelled it", `letter = ? AND not_before > ?`, id, store.Now())
}

// mailFacts is what the mailbox knows of a member.
type mailFacts struct {
	// Unseen counts what is due and not acknowledged, and UnseenNotified the part of it that the member was told of.
	Unseen         int
	UnseenNotified int        `db:"unseen_notified"`
	OldestNotified store.Time `db:"oldest_notified"`
	// LastMessageAt is when it last sent a message or got a direct one.
	LastMessageAt store.Time `db:"last_message_at"`
}

func mailFactsOf(ctx context.Context, q store.Querier, member string) (mailFacts, error) {
	facts, _, err := store.One[mailFacts](ctx, q, `SELECT count(*) AS unseen, count(notified_at) AS unseen_notified, min(notified_at) AS oldest_notified,
			(SELECT created_at FROM letters WHERE id = max(coalesce((SELECT max(id) FROM letters WHERE sender = 'agent:' || ?1), 0),
				coalesce((SELECT max(id) FROM letters WHERE peer = ?1), 0))) AS last_message_at
		FROM messages WHERE recipient = ?1 AND letter != 0 AND seen_seq = 0 AND unseen AND not_before <= ?2`, member, store.Now())
	return facts, err
}
