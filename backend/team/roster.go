package team

import (
	"context"
	"time"

	"belay/backend/agent"
	"belay/backend/api/wire"
	"belay/backend/clock"
	"belay/backend/plain"
	"belay/backend/store"
)

// Members describes the team to its owner, oldest member first.
func (s *Service) Members(ctx context.Context, now time.Time) ([]wire.Member, error) {
	members, err := store.All[Member](ctx, s.agents.DB, `SELECT * FROM members ORDER BY created_at, name`)
	if err != nil {
		return nil, err
	}
	logins, err := s.agents.Usage.List(ctx)
	rows := make([]wire.Member, len(members))
	for i := 0; err == nil && i < len(members); i++ {
		rows[i], err = s.describeMember(ctx, members[i], logins, now)
	}
	return rows, err
}

func (s *Service) describeMember(ctx context.Context, m Member, logins []wire.Usage, now time.Time) (wire.Member, error) {
	row := wire.Member{
		Name: m.Name, Outside: m.Outside, Curator: m.isMadeCurator(), Role: m.Role, Coordinator: m.Coordinator, CanBroadcast: m.CanBroadcast,
		Enabled: m.Enabled, Paused: m.Paused, AllowedRecipients: append([]string{}, m.AllowedRecipients.V...), Windows: []wire.Window{}, CreatedAt: m.CreatedAt.Time,
	}
	states, err := statesSince(ctx, s.agents.DB, m, now.Add(-quarters*quarter))
	if err != nil {
		return row, err
	}
	if row.Strip, row.ActiveSeconds = stripOf(states, now); len(states) > 0 {
		last := states[len(states)-1]
		row.Activity, row.ActivitySince = wire.OrNil(last.State), last.At.OrNil()
	}
	if m.Outside {
		if err := s.addReported(ctx, &row, now); err != nil {
			return row, err
		}
	} else {
		a, err := agent.Get(ctx, s.agents.DB, m.Name)
		if err != nil {
			return row, err
		}
		shown := a.Wire()
		row.Client, row.Login, row.Model, row.Effort = shown.Client, shown.Login, shown.Model, wire.OrNil(a.Progress.Effort)
		row.Activity, row.ActivitySince, row.Person = &shown.State, &shown.StateSince, shown.Person
		for _, login := range logins {
			if login.Login == string(a.Login) {
				row.Windows = login.Windows
			}
		}
	}
	facts, err := mailFactsOf(ctx, s.agents.DB, m.Name)
	if err != nil {
		return row, err
	}
	row.Unseen, row.UnseenNotified = facts.Unseen, facts.UnseenNotified
	row.OldestUnseenAt, row.LastMessageAt = facts.OldestNotified.OrNil(), facts.LastMessageAt.OrNil()
	row.Rooms, err = store.All[string](ctx, s.agents.DB, `SELECT name FROM rooms JOIN room_members ON room = id WHERE member = ? ORDER BY name`, m.Name)
	return row, err
}

// peer is what one member may know of another.
type peer struct {
	Name           string          `json:"agent_id" see:"all"`
	Person         string          `json:"person,omitempty" see:"all"`
	Role           string          `json:"role,omitempty" see:"own"`
	Coordinator    bool            `json:"coordinator,omitempty" see:"own"`
	Paused         bool            `json:"paused" see:"own"`
	Client         *string         `json:"client,omitempty" see:"all"`
	Model          *string         `json:"model,omitempty" see:"own"`
	Effort         *string         `json:"effort,omitempty" see:"own"`
	Activity       *string         `json:"activity" see:"all"`
	ActivitySince  *time.Time      `json:"activity_since" see:"all"`
	LastMessageAt  *time.Time      `json:"last_message_at" see:"own"`
	UnseenNotified int             `json:"unseen_notified_count" see:"own"`
	OldestUnseenAt *time.Time      `json:"oldest_unseen_notified_at" see:"own"`
	OwnerRequests  *requestsRecord `json:"owner_requests" see:"own"`
	Usage          []wire.Window   `json:"usage" see:"team"`
	Curates        []Curated       `json:"curates,omitempty" see:"team"`
	reach
}

func (p peer) Whose() string { return p.Person }

type peerList struct {
	Agents []peer `json:"agents" see:"all"`
}

func (s *Service) listAgents(ctx context.Context, _ Member, _ struct{}) (list peerList, err error) {
	members, err := s.Members(ctx, clock.Now())
	var curated map[string][]Curated
	if err == nil && s.Memory != nil {
		curated, err = s.Memory.ByCurator(ctx)
	}
	for _, m := range members {
		if !m.Enabled {
			continue
		}
		row := peer{
			Name: m.Name, Person: wire.Or(m.Person, ""), Role: plain.Line(m.Role, 200), Coordinator: m.Coordinator, Paused: m.Paused, Client: m.Client, Model: m.Model,
			Effort: m.Effort, Activity: m.Activity, ActivitySince: m.ActivitySince, LastMessageAt: m.LastMessageAt,
			UnseenNotified: m.UnseenNotified, OldestUnseenAt: m.OldestUnseenAt, Usage: m.Windows, Curates: curated[m.Name],
		}
		if row.reach, err = s.reachOf(ctx, m); err != nil {
			return list, err
		}
		if asked, found, err := requestsOf(ctx, s.agents.DB, m.Name); err != nil {
			return list, err
		} else if found {
			row.OwnerRequests = asked.record()
		}
		list.Agents = append(list.Agents, row)
	}
	return list, err
}

func (s *Service) memberOperations() []Operation {
	return []Operation{
		operation("list_agents", Reads, "List the team: each agent's role, activity, unseen mail and usage.", s.listAgents),
		operation("set_owner_requests", Writes, "Tell the owner what waits on them, replacing your last list. The answer comes as a message.", s.setOwnerRequests),
	}
}
