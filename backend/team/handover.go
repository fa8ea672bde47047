package team

import (
	"context"
	"slices"
	"sync"
	"time"

	"belay/backend/api/wire"
	"belay/backend/clock"
	"belay/backend/mail"
	"belay/backend/store"
)

// confirmationGrace is how long a confirmation is waited for after its hook or bridge must have given up on the notice.
const confirmationGrace = 2 * time.Second

// handover is mail on its way to an outside member. It stays pending until the confirmation comes, so neither a dead
// connection nor a restart of the daemon loses it.
type handover struct {
	member, ticket string
	byChannel      bool
	messages       []int64
	overdueAt      time.Time
}

func (h handover) overdue() bool { return clock.Now().After(h.overdueAt) }

// handovers keeps a member's channel and its hooks from each announcing the same message.
type handovers struct {
	mu   sync.Mutex
	open []handover
}

func (all *handovers) add(h handover) {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.open = append(all.open, h)
}

func (all *handovers) end(member string, which func(handover) bool) {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.open = slices.DeleteFunc(all.open, func(h handover) bool { return h.member == member && which(h) })
}

// of gives the ids of the messages on their way to a member, and whether any confirmation is overdue.
func (all *handovers) of(member string) (messages map[int64]bool, overdue bool) {
	all.mu.Lock()
	defer all.mu.Unlock()
	messages = map[int64]bool{}
	for _, h := range all.open {
		if h.member == member {
			for _, id := range h.messages {
				messages[id] = true
			}
			overdue = overdue || h.overdue()
		}
	}
	return messages, overdue
}

// handOver gives what a member has not been told of to whichever of its channel and its hooks asks first.
func (s *Service) handOver(ctx context.Context, tx *store.Tx, h handover, costsTurn bool) (wire.Notice, error) {
	onTheirWay, _ := s.handovers.of(h.member)
	news, err := mail.Announce(ctx, tx, h.member, onTheirWay)
	if err != nil || news.Text == "" || costsTurn && !news.Wakes {
		return wire.Notice{}, err
	}
	for _, m := range news.Messages {
		h.messages = append(h.messages, m.ID)
	}
	if h.overdueAt = clock.Now().Add(wire.HookPatience + confirmationGrace); h.byChannel {
		h.overdueAt = clock.Now().Add(wire.LongestSilence + confirmationGrace)
	}
	s.handovers.add(h)
	return wire.Notice{Event: wire.NoticeMail, Content: news.Text, Confirmation: &wire.Confirmation{Ticket: h.ticket, Messages: h.messages}}, nil
}

// takeConfirmations records what has arrived, and frees what has not to be announced again.
func (s *Service) takeConfirmations(ctx context.Context, tx *store.Tx, member string, confirmations []wire.Confirmation) error {
	var ids []int64
	tickets := map[string]bool{}
	for _, each := range confirmations {
		ids, tickets[each.Ticket] = append(ids, each.Messages...), true
	}
	arrived, err := store.All[mail.Message](ctx, tx, `SELECT * FROM messages WHERE id IN (SELECT value FROM json_each(?))
		AND +recipient = ? AND not_before <= ?`, store.JSON[[]int64]{V: ids}, member, store.Now())
	if err == nil {
		_, err = s.mail.Told(ctx, tx, arrived)
	}
	s.handovers.end(member, func(h handover) bool { return tickets[h.ticket] })
	return err
}
