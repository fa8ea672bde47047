package team

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"belay/backend/api/wire"
	"belay/backend/caller"
	"belay/backend/clock"
	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/mail"
	"belay/backend/store"
)

const (
	maxAhead     = 30 * 24 * time.Hour
	maxBehind    = 5 * time.Minute
	maxReminders = 100
)

// Outgoing is a message to send: to one member, to a room or some of its members, or to everyone.
type Outgoing struct {
	OnceFields
	To        []string
	Room      string
	Broadcast bool
	// Unmetered is for what a schedule sends, and Late marks one that was due long ago.
	Unmetered, Late bool
}

func (s *Service) sendOperations() []Operation {
	type direct struct {
		To string `json:"to"`
		OnceFields
	}
	type toRoom struct {
		Room string   `json:"room"`
		To   nameList `json:"to,omitempty" jsonschema:"only these members"`
		OnceFields
	}
	return []Operation{
		operation("send_message", Writes, "Send a message to an agent, or to yourself as a reminder.",
			func(ctx context.Context, _ Member, in direct) (wire.SentLetter, error) {
				return s.sendNow(ctx, Outgoing{OnceFields: in.OnceFields, To: []string{in.To}})
			}),
		operation("send_room_message", Writes, "Send a message to a room that you are in.",
			func(ctx context.Context, _ Member, in toRoom) (wire.SentLetter, error) {
				if in.Room == "" {
					return wire.SentLetter{}, Invalid("room is required; list_rooms names yours")
				}
				return s.sendNow(ctx, Outgoing{OnceFields: in.OnceFields, Room: in.Room, To: in.To})
			}),
		operation("broadcast", Writes, "Send a message to every agent, if the owner lets you.",
			func(ctx context.Context, _ Member, in OnceFields) (wire.SentLetter, error) {
				return s.sendNow(ctx, Outgoing{OnceFields: in, Broadcast: true})
			}),
	}
}

// PostAsOwner sends the owner's message.
func (s *Service) PostAsOwner(ctx context.Context, in wire.NewLetter) (wire.SentLetter, error) {
	out := Outgoing{Room: in.Room}
	out.RequestID, out.Content, out.Kind, out.ReplyTo = in.RequestID, in.Content, in.Kind, in.ReplyTo
	if in.To != "" {
		out.To = []string{in.To}
	}
	return s.sendNow(ctx, out)
}

func (s *Service) sendNow(ctx context.Context, out Outgoing) (sent wire.SentLetter, err error) {
	if out.RequestID == "" && event.ActingAgent(ctx) != "" {
		return sent, Invalid("client_request_id is required: any text that you have not used for another message")
	}
	err = s.agents.DB.Write(ctx, func(tx *store.Tx) (err error) {
		sent, err = s.Send(ctx, tx, out)
		return err
	})
	return sent, s.mail.ReportLimit(ctx, err)
}

// Send stores a message from the actor of ctx in the caller's transaction, which must roll back if it fails.
func (s *Service) Send(ctx context.Context, tx *store.Tx, out Outgoing) (sent wire.SentLetter, err error) {
	out.tidy()
	asked, _ := json.Marshal([]any{out.OnceFields, out.To, out.Room, out.Broadcast}) // They are only strings.
	fingerprint := fmt.Sprintf("%x", sha256.Sum256(asked))
	l, duplicate, err := store.One[letter](ctx, tx, `SELECT * FROM letters WHERE sender = ? AND request_id = ?`, caller.Author(ctx), out.RequestID)
	if duplicate && l.Fingerprint != fingerprint {
		err = Refuse(fault.Failed, "idempotency_conflict", "client_request_id %.40q was used for %s, which differs; use a new one for a new message",
			out.RequestID, letterName(l.ID))
	} else if err == nil && !duplicate {
		l, err = s.post(ctx, tx, out, fingerprint)
	}
	if err != nil {
		return sent, err
	}
	sent = wire.SentLetter{Status: "stored", Recipients: []string{}, Duplicate: duplicate}
	sent.Message, err = l.shown(ctx, tx)
	sent.Deliveries = sent.Message.Deliveries
	for _, each := range sent.Deliveries {
		sent.Recipients = append(sent.Recipients, each.Recipient)
	}
	return sent, err
}

func (s *Service) post(ctx context.Context, tx *store.Tx, out Outgoing, fingerprint string) (l letter, err error) {
	l = letter{Sender: caller.Author(ctx), RequestID: wire.OrNil(out.RequestID), Fingerprint: fingerprint, Content: out.Content, Late: out.Late, CreatedAt: store.Now()}
	l.Fields.V = out.stored()
	if err := out.check(); err != nil {
		return l, err
	} else if l.DeliverAt, err = deliveryTime(ctx, tx, out.DeliverAt); err != nil {
		return l, err
	} else if l.ReplyTo, err = repliedTo(ctx, tx, out.ReplyTo); err != nil {
		return l, err
	} else if l.Attachments.V, err = attachable(ctx, tx, out.Attachments); err != nil {
		return l, err
	}
	l.Late = l.Late || !l.DeliverAt.IsZero() && clock.Since(l.DeliverAt.Time) > lateSlot
	recipients, err := s.address(ctx, tx, out, &l)
	if err != nil {
		return l, err
	}
	// A notice that is set for a time is wanted at that time.
	quiet := out.Kind == "notice" && out.Priority != important && !*l.Fields.V.ReplyExpected && l.DeliverAt.IsZero() && !out.Unmetered
	if woken := recipients; !out.Unmetered {
		if quiet {
			woken = nil
		}
		if err := s.mail.Meter(ctx, tx, woken); err != nil {
			return l, err
		}
	}
	l.ID = tx.Save(ctx, `INSERT INTO letters (sender, request_id, fingerprint, peer, room, room_name, content, fields, attachments, reply_to, late, created_at, deliver_at)
		VALUES (:sender, :request_id, :fingerprint, :peer, :room, :room_name, :content, :fields, :attachments, :reply_to, :late, :created_at, :deliver_at)`, l)
	for _, file := range l.Attachments.V {
		tx.Exec(ctx, `INSERT INTO attachment_uses VALUES (?, ?) ON CONFLICT DO NOTHING`, l.ID, file.ID)
	}
	for _, name := range recipients {
		delivery := mail.Delivery{To: name, Text: l.text(name), Letter: l.ID, Quiet: quiet, Gather: out.Priority != important && !quiet, At: l.DeliverAt.Time}
		if err := s.mail.Deliver(ctx, tx, delivery); err != nil {
			return l, err
		}
	}
	s.agents.Events.Append(ctx, tx, event.Entry{
		Type: "team.message", Agent: event.ActingAgent(ctx), Text: fmt.Sprintf("Message %s from %s is stored", letterName(l.ID), l.from()),
		Data: event.Data{"id": letterName(l.ID), "to": recipients, "room": l.RoomName},
	})
	return l, s.trackQuestion(ctx, tx, l)
}

func deliveryTime(ctx context.Context, q store.Querier, text string) (store.Time, error) {
	if text == "" {
		return store.Time{}, nil
	}
	at, err := time.Parse(time.RFC3339, strings.TrimSpace(text))
	switch ahead := clock.Until(at); {
	case err != nil:
		return store.Time{}, Invalid("deliver_at needs a time with an offset, such as 2030-10-16T06:08:00+02:00, not %.40q", text)
	case ahead > maxAhead || ahead < -maxBehind:
		return store.Time{}, Invalid("deliver_at must be within the next 30 days; it is now %s", clock.Now().Format(time.RFC3339))
	}
	waiting, _, err := store.One[int](ctx, q, `SELECT count(*) FROM letters WHERE sender = ? AND deliver_at > ?
		AND EXISTS (SELECT 1 FROM messages WHERE letter = letters.id AND letter != 0 AND unseen)`, caller.Author(ctx), store.Now())
	if waiting >= maxReminders {
		err = Refuse(fault.Refused, "too_many_scheduled", "%d of your messages already wait for their time; cancel_scheduled frees a place", waiting)
	}
	return store.At(at), err
}

// repliedTo accepts a message that the sender may read, or one that has been pruned.
func repliedTo(ctx context.Context, q store.Querier, name string) (int64, error) {
	if name == "" {
		return 0, nil
	}
	id, err := letterNumber(name)
	if err != nil {
		return 0, err
	}
	known, _, err := store.One[bool](ctx, q, `SELECT coalesce((SELECT ?1 = '' OR `+readableBy+` FROM letters WHERE id = ?3),
		(SELECT seq >= ?3 FROM sqlite_sequence WHERE name = 'letters'), FALSE)`, event.ActingAgent(ctx), store.Now(), id)
	if err == nil && !known {
		err = Refuse(fault.NotFound, "unknown_message", "you have no message %s to reply to; get_messages lists yours", letterName(id))
	}
	return id, err
}

func reachable(ctx context.Context, q store.Querier, name string) error {
	return cmp.Or(checkReads(ctx, q, name), mail.MayWrite(ctx, q, name), mail.CheckSpace(ctx, q, name))
}

// address fixes a letter's recipients. One that is named must be reachable, and a group leaves out those that are not.
func (s *Service) address(ctx context.Context, tx *store.Tx, out Outgoing, l *letter) (recipients []string, err error) {
	sender, named := event.ActingAgent(ctx), out.To
	var group []string
	switch {
	case out.Broadcast:
		if me, err := MemberNamed(ctx, tx, sender); sender != "" && (err != nil || !me.CanBroadcast) {
			return nil, Refuse(fault.Refused, "forbidden", "%s may not broadcast; the owner gives that right, and a room needs none", sender)
		}
		group, err = store.All[string](ctx, tx, `SELECT name FROM members ORDER BY name`)
	case out.Room != "":
		var room Room
		if sender == "" {
			room, err = RoomNamed(ctx, tx, out.Room)
		} else {
			room, err = RoomOf(ctx, tx, out.Room, sender)
		}
		if l.Room, l.RoomName, group = room.ID, room.Name, room.Members.V; err == nil {
			err = room.CheckOpen()
		}
	case len(named) != 1 || named[0] == "":
		err = Invalid("name one agent in to, or a room")
	case strings.EqualFold(named[0], event.Owner): // The owner reads it in the thread.
		l.Peer = event.Owner
		return []string{}, nil
	case strings.EqualFold(named[0], "parent"):
		parent, err := s.agents.Addressed(ctx, named[0])
		if named = []string{parent.Name}; err != nil {
			return nil, err
		}
	}
	if err == nil {
		err = atMost("to", 20, 128, named...)
	}
	if err == nil {
		recipients, err = memberNames(ctx, tx, named)
	}
	if err != nil {
		return nil, err
	}
	slices.Sort(recipients)
	recipients = slices.Compact(recipients)
	for _, name := range recipients {
		if out.Room == "" {
			l.Peer = name
		} else if !slices.Contains(group, name) {
			return nil, Refuse(fault.Refused, "forbidden", "%s is not in the room %s; leave it out of to", name, l.RoomName)
		}
		if err := reachable(ctx, tx, name); err != nil {
			return nil, err
		}
	}
	for i := 0; len(named) == 0 && i < len(group); i++ {
		if err := reachable(ctx, tx, group[i]); err == nil && group[i] != sender {
			recipients = append(recipients, group[i])
		} else if err != nil && fault.KindOf(err) != fault.Refused {
			return nil, err
		}
	}
	return recipients, nil
}
