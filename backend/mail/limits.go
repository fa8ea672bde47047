package mail

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"belay/backend/attention"
	"belay/backend/caller"
	"belay/backend/clock"
	"belay/backend/config"
	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/loop"
	"belay/backend/store"
)

const (
	limitKind = "mail-limit"
	// An item about a limit goes once nothing has met the limit for this long.
	calmTime = time.Hour
)

// MayWrite refuses a recipient that the owner keeps from the actor of ctx. Mail stays among one person's agents,
// unless the owner or Belay sends it.
func MayWrite(ctx context.Context, q store.Querier, to string) error {
	from := event.ActingAgent(ctx)
	if keeper := caller.Of(ctx).Keeper(); from == "" && keeper == "" {
		return nil
	} else if apart, _, err := store.One[bool](ctx, q, `SELECT coalesce((SELECT person FROM agents WHERE name = ?), '')
		!= coalesce((SELECT person FROM agents WHERE name = ?), ?)`, to, from, keeper); err != nil {
		return err
	} else if apart {
		return fault.NewPublic(fault.Refused, "forbidden: %s is someone else's agent; the owner decides whose it is", to)
	}
	refusal, _, err := store.One[string](ctx, q, `SELECT CASE
			WHEN NOT sender.enabled THEN 'agent_disabled: the owner has disabled ' || sender.name
			WHEN NOT recipient.enabled THEN 'recipient_disabled: the owner has disabled ' || recipient.name
			WHEN sender.allowed_recipients != 'null' AND sender.name != recipient.name
				AND recipient.name NOT IN (SELECT value FROM json_each(sender.allowed_recipients))
				THEN 'forbidden: ' || recipient.name || ' is not on the allow-list of ' || sender.name || ', which the owner sets'
			ELSE '' END FROM members sender, members recipient WHERE sender.name = ? AND recipient.name = ?`, from, to)
	if refusal != "" {
		return fault.NewPublic(fault.Refused, "%s", refusal)
	}
	return err
}

// meter remembers the recent sends of each agent, and the recent replies within each pair.
type meter struct {
	sync.Mutex
	recent map[string][]time.Time
	// spokeLast is by pair, and tripped says when each limit last refused something.
	spokeLast map[string]string
	tripped   map[string]time.Time
	loop      loop.Loop
}

func newMeter() meter {
	return meter{recent: map[string][]time.Time{}, spokeLast: map[string]string{}, tripped: map[string]time.Time{}, loop: loop.New()}
}

func (m *meter) count(key string, span time.Duration, now time.Time) int64 {
	times := m.recent[key]
	for len(times) > 0 && (!times[0].After(now.Add(-span)) || times[0].After(now.Add(time.Second))) { // The clock may have been set back.
		times = times[1:]
	}
	m.recent[key] = times
	return int64(len(times))
}

func rateKey(from string) string { return "rate:" + from }

func pairKey(a, b string) string { return "loop:" + min(a, b) + ":" + max(a, b) }

func (m *meter) isReply(from, to string) bool {
	return from != to && m.spokeLast[pairKey(from, to)] == to
}

// limitError is a refusal that the owner is to hear of.
type limitError struct {
	error
	item attention.Item
}

func (e limitError) Unwrap() error { return e.error }

func (m *meter) check(from string, woken []string, perMinute, perHour int64, now time.Time) error {
	m.Lock()
	defer m.Unlock()
	if m.count(rateKey(from), time.Minute, now) >= perMinute {
		return limitError{
			fault.NewPublic(fault.Refused, "rate_limited: %s has sent %d messages in a minute, so this one was not sent; wait a minute", from, perMinute),
			attention.Item{Key: rateKey(from), Agent: from, Title: from + " is sending too many messages",
				Detail: fmt.Sprintf("Belay refuses more than %d in a minute. Look at the agent, or raise mailbox.sends_per_minute.", perMinute)},
		}
	}
	for _, to := range woken {
		if key := pairKey(from, to); m.isReply(from, to) && m.count(key, time.Hour, now) >= perHour {
			return limitError{
				fault.NewPublic(fault.Refused, "loop_limit: %s and %s have answered each other %d times in an hour, so this was not sent "+
					"and the owner has been told; stop replying, or send a notice, which starts no turn", from, to, perHour),
				attention.Item{Key: key, Agent: from, Title: min(from, to) + " and " + max(from, to) + " keep answering each other",
					Detail: fmt.Sprintf("Belay stopped them after %d replies in an hour. Read their thread, or raise mailbox.replies_per_hour.", perHour)},
			}
		}
	}
	return nil
}

func (m *meter) record(from string, woken []string, now time.Time) {
	m.Lock()
	defer m.Unlock()
	m.recent[rateKey(from)] = append(m.recent[rateKey(from)], now)
	for _, to := range woken {
		key := pairKey(from, to)
		if m.isReply(from, to) {
			m.recent[key] = append(m.recent[key], now)
		}
		m.spokeLast[key] = from
	}
}

// Meter counts one send by the agent of ctx, which starts a turn for each of woken, or refuses it. The transaction's
// error is then to go through ReportLimit.
func (s *Service) Meter(ctx context.Context, tx *store.Tx, woken []string) error {
	from, settings := event.ActingAgent(ctx), s.settings()
	if from == "" {
		return nil
	}
	tx.AfterCommit(func() { s.meter.record(from, woken, clock.Now()) })
	return s.meter.check(from, woken, config.SendsPerMinute.In(settings), config.RepliesPerHour.In(settings), clock.Now())
}

// ReportLimit calls the owner if err is a limit's refusal, which the refused transaction could not do. It returns err.
func (s *Service) ReportLimit(ctx context.Context, err error) error {
	limit, met := errors.AsType[limitError](err)
	if !met {
		return err
	}
	limit.item.Kind, limit.item.Key = limitKind, strings.ToLower(limit.item.Key)
	s.meter.Lock()
	s.meter.tripped[limit.item.Key] = clock.Now()
	s.meter.Unlock()
	defer s.meter.loop.Poke()
	return errors.Join(limit.error, s.agents.DB.Write(ctx, func(tx *store.Tx) error {
		s.agents.Attention.Raise(ctx, tx, limit.item)
		return nil
	}))
}

func (s *Service) clearLimits(ctx context.Context) (next time.Time, err error) {
	err = s.agents.DB.Write(ctx, func(tx *store.Tx) error {
		s.meter.Lock()
		defer s.meter.Unlock()
		maps.DeleteFunc(s.meter.tripped, func(_ string, at time.Time) bool { return clock.Since(at) >= calmTime })
		for _, at := range s.meter.tripped {
			next = loop.Earliest(next, at.Add(calmTime))
		}
		return s.agents.Attention.KeepOnly(ctx, tx, limitKind, slices.Collect(maps.Keys(s.meter.tripped)))
	})
	return next, err
}
