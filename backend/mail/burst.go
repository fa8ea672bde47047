package mail

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"belay/backend/clock"
	"belay/backend/store"
)

const (
	gatherTime = time.Second
	lateAfter  = time.Minute
	// A wake-up that would be longer only counts the rest.
	maxBurst = 24 << 10

	quiet = `(manner ->> 'quiet' IS NOT NULL)`
	// rides selects the messages that go together: team mail and its receipts.
	rides = `(letter != 0 OR ` + quiet + `)`
)

var nextTurn = busy("it goes with the agent's next turn")

func (m Message) rides() bool { return m.Letter != 0 || m.Manner.V.Quiet }

// Late reports whether a message with a time of its own was announced well after it.
func (m Message) Late(announced time.Time) bool {
	return m.NotBefore.After(m.CreatedAt.Time) && announced.Sub(m.NotBefore.Time) > lateAfter
}

// dueRiders lists a member's team mail that is yet to be announced, oldest first and receipts last.
func dueRiders(ctx context.Context, q store.Querier, name string) ([]Message, error) {
	return store.All[Message](ctx, q, `SELECT * FROM messages WHERE recipient = ? AND resolved_at IS NULL AND status IN ('held', 'pending')
		AND not_before <= ? AND seen_at IS NULL AND `+rides+` ORDER BY letter = 0, id`, name, store.Now())
}

// gather adds to a new attempt at team mail all the rest that is due, so that a burst is one wake-up.
func gather(ctx context.Context, tx *store.Tx, m *Message) error {
	if !m.rides() {
		return nil
	}
	due, err := dueRiders(ctx, tx, m.Recipient)
	if i := slices.IndexFunc(due, func(each Message) bool { return each.ID == m.ID }); i >= 0 {
		due[i].Attempt = m.Attempt
	}
	room := maxBurst
	if m.Attempt.V.Way == byHook {
		room = maxByHook
	}
	text, told := compose(due, room)
	for _, each := range told {
		if each.ID != m.ID {
			m.Attempt.V.Riders = append(m.Attempt.V.Riders, each.ID)
		}
	}
	m.Attempt.V.Text = text
	return err
}

// compose makes one text of some messages. Letters that do not fit are counted, and such receipts are left for later.
func compose(due []Message, room int) (text string, told []Message) {
	const lastLine = 100
	var parts []string
	counted := 0
	for _, m := range due {
		m.Attempt.V.Text = ""
		part := m.text()
		if m.Late(clock.Now()) {
			part += "\n(That message is late: it was due at " + m.NotBefore.UTC().Format(time.RFC3339) + ".)"
		}
		switch {
		case len(parts) == 0 || counted == 0 && len(part) < room-lastLine:
			parts, room = append(parts, part), room-len(part)-1
		case m.Letter == 0 && m.Attempt.V.Way == "":
			continue
		case m.Letter == 0:
			parts = append(parts, part)
		default:
			counted++
		}
		told = append(told, m)
	}
	if counted > 0 {
		parts = append(parts, fmt.Sprintf("[Belay has %d more for you; read them with its get_messages tool]", counted))
	}
	return strings.Join(parts, "\n"), told
}

// carrierOf is the message whose attempt a held one is part of, or else itself.
func carrierOf(ctx context.Context, q store.Querier, m Message) (Message, error) {
	if !m.rides() || m.Attempt.V.Way != "" {
		return m, nil
	}
	carrier, found, err := store.One[Message](ctx, q, `SELECT * FROM messages WHERE recipient = ? AND resolved_at IS NULL AND status = 'held'
		AND attempt ->> 'way' IS NOT NULL AND ? IN (SELECT value FROM json_each(attempt, '$.riders'))`, m.Recipient, m.ID)
	if !found {
		return m, err
	}
	return carrier, nil
}

// settleRiders gives what went with a message its outcome.
func (c *courier) settleRiders(ctx context.Context, tx *store.Tx, m Message, status Status, detail string) error {
	riders, err := store.All[Message](ctx, tx, `SELECT * FROM messages WHERE id IN (SELECT value FROM json_each(?))
		AND status IN ('held', 'pending')`, store.JSON[[]int64]{V: m.Attempt.V.Riders})
	for i := 0; err == nil && i < len(riders); i++ {
		riders[i].NotifiedAt = store.Now()
		err = c.resolve(ctx, tx, &riders[i], status, detail)
	}
	return err
}
