package team

import (
	"context"
	"strconv"

	"belay/backend/agent"
	"belay/backend/api/wire"
	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/store"
)

// Memory is what the broker asks of shared memory.
type Memory interface {
	Operations() []Operation
	ByCurator(ctx context.Context) (map[string][]Curated, error)
	// FinishErasing is called once a room has been deleted.
	FinishErasing(ctx context.Context) error
}

// Curated lets a coordinator see that the curation of a room has stopped.
type Curated struct {
	Room          string `json:"room_id" see:"team"`
	Pending       int    `json:"pending" see:"team"`
	OldestSeconds *int   `json:"oldest_pending_seconds" see:"team"`
	Failures      int    `json:"consecutive_failures" see:"team"`
}

// SeatCurator puts a member in a room. If none is named it makes one, which has no token and no terminal.
func (s *Service) SeatCurator(ctx context.Context, tx *store.Tx, room Room, name string) (Member, error) {
	if name == "" {
		stem := agent.NameFrom(room.Name, "room") + "-curator"
		name = stem
		for n := 2; !tx.Exec(ctx, `INSERT INTO members (name, outside, role, created_at) VALUES (?, 1, ?, ?) ON CONFLICT DO NOTHING`,
			name, "Curates the memory of "+room.Name+". It reads no mail.", store.Now()) && n < 1000; n++ {
			name = stem + "-" + strconv.Itoa(n)
		}
		s.agents.Events.Append(ctx, tx, event.Entry{Type: "team.admitted", Agent: name, Text: "Admitted to the team"})
	}
	if _, err := s.changeRoom(ctx, tx, room.Name, wire.RoomChange{Add: []string{name}}, false); err != nil {
		return Member{}, err
	}
	return MemberNamed(ctx, tx, name)
}

func (m Member) isMadeCurator() bool { return m.Outside && m.TokenHash == nil }

// checkReads keeps mail from piling up for a curator that Belay made.
func checkReads(ctx context.Context, q store.Querier, name string) error {
	m, err := MemberNamed(ctx, q, name)
	if err == nil && m.isMadeCurator() {
		return Refuse(fault.Refused, "forbidden", "%s is a curator, and reads no mail; give it a lesson with remember", m.Name)
	}
	return err
}

// Redact takes a text out of all that an actor has sent.
func Redact(ctx context.Context, tx *store.Tx, actor, text string) {
	const erased = "[erased]"
	tx.Exec(ctx, `UPDATE messages SET body = replace(body, ?2, ?3)
		WHERE letter != 0 AND letter IN (SELECT id FROM letters WHERE sender = ?1 AND instr(content, ?2))`, actor, text, erased)
	tx.Exec(ctx, `UPDATE letters SET content = replace(content, ?2, ?3) WHERE sender = ?1 AND instr(content, ?2)`, actor, text, erased)
}
