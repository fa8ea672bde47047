package team

import (
	"context"
	"fmt"
	"slices"
	"time"

	"belay/backend/api/wire"
	"belay/backend/clock"
	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/loop"
	"belay/backend/plain"
	"belay/backend/store"
)

const (
	quarter  = 15 * time.Minute
	quarters = 96

	longTurn   = time.Minute
	quietAfter = 5 * time.Minute
	// After a long downtime, the end of a turn is no news.
	quietStale = time.Hour

	// isActivity is the condition of the index activity_events.
	isActivity = `type IN ('agent.state', 'agent.ended', 'agent.lost', 'team.activity')`
)

// stateChange is an entry of the event log that says what a member began to do.
type stateChange struct {
	At    store.Time
	State string
}

// statesSince lists a member's states from the one in force at an instant. An earlier member of its name is left out.
func statesSince(ctx context.Context, q store.Querier, m Member, from time.Time) ([]stateChange, error) {
	return store.All[stateChange](ctx, q, `SELECT at, coalesce(data ->> 'state', '') AS state FROM events WHERE agent = ?1 AND `+isActivity+`
		AND at >= max(?3, coalesce((SELECT max(at) FROM events WHERE agent = ?1 AND `+isActivity+` AND at <= ?2), 0)) ORDER BY at, id`,
		m.Name, store.At(from), m.CreatedAt)
}

// stripOf gives the seconds worked in each quarter hour. The last is the one that now is in.
func stripOf(states []stateChange, now time.Time) (strip []int, total int) {
	first := now.Truncate(quarter).Add(-(quarters - 1) * quarter)
	var worked [quarters]time.Duration
	for i, change := range states {
		from, until := max(change.At.Sub(first), 0), now.Sub(first)
		if i+1 < len(states) {
			until = min(until, states[i+1].At.Sub(first))
		}
		for change.State == "working" && from < until {
			end := min(until, from.Truncate(quarter)+quarter)
			worked[from/quarter] += end - from
			from = end
		}
	}
	for _, each := range worked {
		seconds := int((each + time.Second - 1) / time.Second)
		strip, total = append(strip, seconds), total+seconds
	}
	return strip, total
}

// lastTurn finds the latest turn, if it has ended. A dialog or a hand-off does not end one.
func lastTurn(states []stateChange) (start time.Time, end stateChange) {
	for _, change := range states {
		switch {
		case change.State == "working" && (start.IsZero() || !end.At.IsZero()):
			start, end = change.At.Time, stateChange{}
		case !start.IsZero() && end.At.IsZero() && slices.Contains([]string{"idle", "failed", "waiting", "ended", "lost"}, change.State):
			end = change
		}
	}
	return start, end
}

func (s *Service) watchTurns(ctx context.Context) {
	watcher, follow := loop.New(), s.agents.Events.Follower(ctx)
	s.spawn(func(ctx context.Context) {
		watcher.Run(ctx, "quiet members", func(ctx context.Context) (time.Time, error) { return s.TellOfQuiet(ctx, clock.Now()) })
	})
	follow(func(e wire.Event) {
		if e.Data["state"] != nil && e.Data["state"] != "working" || e.Type == "team.rights" || e.Type == "team.admitted" {
			watcher.Poke()
		}
	})
}

// TellOfQuiet tells the coordinators, once, of each long turn that ended five minutes ago with no other after it.
// The turns of coordinators are left out, or two of them would keep each other awake.
func (s *Service) TellOfQuiet(ctx context.Context, now time.Time) (next time.Time, err error) {
	coordinators, err := store.All[string](ctx, s.agents.DB, `SELECT name FROM members LEFT JOIN agents USING (name)
		WHERE coordinator AND enabled AND (outside OR activity NOT IN ('ended', 'lost'))`)
	if err != nil || len(coordinators) == 0 {
		return next, err
	}
	members, err := store.All[Member](ctx, s.agents.DB, `SELECT * FROM members WHERE enabled AND NOT coordinator`)
	for i := 0; err == nil && i < len(members); i++ {
		var states []stateChange
		states, err = statesSince(ctx, s.agents.DB, members[i], now.Add(-2*quietStale))
		start, end := lastTurn(states)
		switch due := end.At.Add(quietAfter); {
		case end.At.IsZero() || end.At.Sub(start) < longTurn || now.Sub(due) > quietStale:
		case due.After(now):
			next = loop.Earliest(next, due)
		default:
			err = s.tellOfTurn(ctx, coordinators, members[i].Name, end.At, fmt.Sprintf(
				"%s stopped %s ago (%s) after a turn of %s, and has begun no other.",
				members[i].Name, plain.Span(now.Sub(end.At.Time)), end.State, plain.Span(end.At.Sub(start))))
		}
	}
	return next, err
}

func (s *Service) tellOfTurn(ctx context.Context, coordinators []string, member string, ended store.Time, text string) error {
	return s.agents.DB.Write(ctx, func(tx *store.Tx) (err error) {
		if !tx.Exec(ctx, `INSERT INTO told_turns VALUES (?1, ?2) ON CONFLICT DO UPDATE SET ended_at = ?2 WHERE ended_at < ?2`, member, ended) {
			return nil
		}
		for i := 0; err == nil && i < len(coordinators); i++ {
			out := Outgoing{To: coordinators[i : i+1], Unmetered: true}
			out.Content, out.Kind = text, "report"
			if _, err = s.Send(event.WithActor(ctx, event.Belay), tx, out); fault.KindOf(err) == fault.Refused {
				err = nil // A full inbox is no reason to keep it from the others.
			}
		}
		return err
	})
}
