package team

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"belay/backend/clock"
	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/mail"
	"belay/backend/store"
)

type acknowledgeInput struct {
	MessageIDs []string `json:"message_ids"`
}

type acknowledged struct {
	// ReceiptSnapshot counts the messages that the member has ever acknowledged.
	ReceiptSnapshot int64    `json:"receipt_snapshot" see:"all"`
	Unknown         []string `json:"unknown_message_ids" see:"all"`
}

func (s *Service) acknowledgeMessages(ctx context.Context, caller Member, in acknowledgeInput) (out acknowledged, err error) {
	if len(in.MessageIDs) == 0 {
		return out, Invalid("message_ids is empty")
	}
	err = s.agents.DB.Write(ctx, func(tx *store.Tx) (err error) {
		out, err = s.acknowledge(ctx, tx, caller, in.MessageIDs)
		return err
	})
	return out, err
}

func receiptSnapshot(ctx context.Context, q store.Querier, member string) (int64, error) {
	seq, _, err := store.One[int64](ctx, q, `SELECT receipt_seq FROM inboxes WHERE member = ?`, member)
	return seq, err
}

// acknowledge marks messages seen, and sends one receipt to each sender that asked for any.
func (s *Service) acknowledge(ctx context.Context, tx *store.Tx, caller Member, names []string) (out acknowledged, err error) {
	if err := atMost("message_ids", maxPage, 128, names...); err != nil {
		return out, err
	} else if out.ReceiptSnapshot, err = receiptSnapshot(ctx, tx, caller.Name); err != nil {
		return out, err
	}
	out.Unknown = []string{}
	var seen []string
	receipts := map[string][]string{}
	for _, name := range names {
		id, _ := letterNumber(name) // What is no id is unknown.
		m, found, err := store.One[struct {
			mail.Message
			Wanted bool
		}](ctx, tx, `SELECT messages.*, fields ->> 'notify_when_seen' IS NOT NULL AND EXISTS (SELECT 1 FROM members
				WHERE name = substr(letters.sender, length('agent:') + 1) AND members.created_at <= letters.created_at) AS wanted
			FROM letters JOIN messages ON letter = letters.id
			WHERE letters.id = ? AND letter != 0 AND +recipient = ? AND (unseen OR seen_at IS NOT NULL)`, id, caller.Name)
		switch {
		case err != nil:
			return out, err
		case !found:
			out.Unknown = append(out.Unknown, name)
			continue
		case !m.Unseen:
			continue
		case m.NotBefore.After(clock.Now()):
			return out, Refuse(fault.Refused, "not_yet_delivered", "%s is not due yet; acknowledge it when it arrives", letterName(id))
		}
		if _, err := s.mail.Told(ctx, tx, []mail.Message{m.Message}); err != nil {
			return out, err
		}
		out.ReceiptSnapshot++
		tx.Exec(ctx, `UPDATE messages SET seen_at = ?, seen_seq = ? WHERE id = ?`, store.Now(), out.ReceiptSnapshot, m.ID)
		seen = append(seen, letterName(id))
		if sender, isAgent := strings.CutPrefix(m.Sender, event.AgentActor("")); m.Wanted && isAgent && sender != caller.Name {
			receipts[sender] = append(receipts[sender], letterName(id))
		}
	}
	if len(seen) == 0 {
		return out, nil
	}
	tx.Exec(ctx, `UPDATE inboxes SET receipt_seq = ? WHERE member = ?`, out.ReceiptSnapshot, caller.Name)
	s.agents.Events.Append(ctx, tx, event.Entry{Type: "team.seen", Agent: caller.Name, Text: "It has seen " + strings.Join(seen, ", "), Data: event.Data{"ids": seen}})
	for _, sender := range slices.Sorted(maps.Keys(receipts)) {
		text := fmt.Sprintf("Read receipt: %s saw %s at %s. It needs no reply.", caller.Name, strings.Join(receipts[sender], ", "), clock.Now().UTC().Format(time.RFC3339))
		if err := s.mail.Deliver(event.WithActor(ctx, event.Belay), tx, mail.Delivery{To: sender, Text: text, Quiet: true}); err != nil {
			return out, err
		}
	}
	return out, nil
}
