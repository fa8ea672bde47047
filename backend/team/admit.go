package team

import (
	"context"
	"crypto/rand"
	"strings"
	"unicode/utf8"

	"belay/backend/agent"
	"belay/backend/api/wire"
	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/mail"
	"belay/backend/plain"
	"belay/backend/store"
)

const maxRole = 16000

// Admit makes a member of an agent that Belay does not start. Its token cannot be read again.
func (s *Service) Admit(ctx context.Context, name string, rights wire.MemberChange) (token string, err error) {
	if err := agent.CheckName(agent.NormalName(name)); err != nil {
		return "", err
	}
	name, token = agent.NormalName(name), rand.Text()
	return token, s.agents.DB.Write(ctx, func(tx *store.Tx) error {
		if !tx.Exec(ctx, `INSERT INTO members (name, outside, token_hash, created_at) VALUES (?, 1, ?, ?) ON CONFLICT DO NOTHING`,
			name, agent.HashToken(token), store.Now()) {
			return fault.New(fault.Failed, "the team already has a member named %s; choose another name", name)
		}
		s.agents.Events.Append(ctx, tx, event.Entry{Type: "team.admitted", Agent: name, Text: "Admitted to the team"})
		_, err := setRights(ctx, tx, name, rights)
		return err
	})
}

// ByToken finds the outside member that a bearer token belongs to, and refuses a disabled one.
func (s *Service) ByToken(ctx context.Context, token string) (name string, found bool, err error) {
	m, found, err := store.One[Member](ctx, s.agents.DB, `SELECT * FROM members WHERE token_hash = ?`, agent.HashToken(token))
	if found && !m.Enabled {
		return "", false, Refuse(fault.Refused, "agent_disabled", "the owner has disabled %s", m.Name)
	}
	return m.Name, found, err
}

// ChangeMember sets a member's rights.
func (s *Service) ChangeMember(ctx context.Context, name string, change wire.MemberChange) error {
	return s.agents.DB.Write(ctx, func(tx *store.Tx) error {
		m, err := setRights(ctx, tx, name, change)
		s.agents.Events.Append(ctx, tx, event.Entry{Type: "team.rights", Agent: m.Name, Text: "Its rights were changed", Data: event.Data{
			"coordinator": m.Coordinator, "can_broadcast": m.CanBroadcast, "enabled": m.Enabled, "paused": m.Paused, "allowed_recipients": m.AllowedRecipients.V,
		}})
		return err
	})
}

func setRights(ctx context.Context, tx *store.Tx, name string, change wire.MemberChange) (Member, error) {
	m, err := MemberNamed(ctx, tx, name)
	if err != nil {
		return m, err
	}
	m.Role = strings.TrimSpace(plain.Text(wire.Or(change.Role, m.Role)))
	if utf8.RuneCountInString(m.Role) > maxRole {
		return m, fault.New(fault.Refused, "a role has at most %d characters; shorten it", maxRole)
	}
	m.Coordinator, m.CanBroadcast = wire.Or(change.Coordinator, m.Coordinator), wire.Or(change.CanBroadcast, m.CanBroadcast)
	m.Enabled, m.Paused = wire.Or(change.Enabled, m.Enabled), wire.Or(change.Paused, m.Paused)
	if change.AllowedRecipients != nil {
		if m.AllowedRecipients.V, err = memberNames(ctx, tx, *change.AllowedRecipients); err != nil {
			return m, err
		}
	}
	tx.Save(ctx, `UPDATE members SET role = :role, coordinator = :coordinator, can_broadcast = :can_broadcast, enabled = :enabled,
		paused = :paused, allowed_recipients = :allowed_recipients WHERE name = :name`, m)
	return m, nil
}

// Rotate gives an outside member a new token. The old one stops working at once.
func (s *Service) Rotate(ctx context.Context, name string) (credential wire.Credential, err error) {
	err = s.changeOutside(ctx, name, "its token is Belay's to keep", func(tx *store.Tx, m Member) error {
		credential = wire.Credential{Name: m.Name, Token: rand.Text()}
		tx.Exec(ctx, `UPDATE members SET token_hash = ? WHERE name = ?`, agent.HashToken(credential.Token), m.Name)
		s.agents.Events.Append(ctx, tx, event.Entry{Type: "team.rotated", Agent: m.Name, Text: "Its token was replaced"})
		return nil
	})
	return credential, err
}

// RemoveMember forgets an outside member.
func (s *Service) RemoveMember(ctx context.Context, name string) error {
	return s.changeOutside(ctx, name, "`belay rm` forgets it", func(tx *store.Tx, m Member) error {
		if _, err := s.takeBack(ctx, tx, mail.Withdrawn, "member_removed", `recipient = ?`, m.Name); err != nil {
			return err
		}
		tx.Exec(ctx, `DELETE FROM members WHERE name = ?`, m.Name)
		s.agents.Events.Append(ctx, tx, event.Entry{Type: "team.removed", Agent: m.Name, Text: "Removed from the team"})
		return s.agents.Attention.ClearAgent(ctx, tx, m.Name)
	})
}

func (s *Service) changeOutside(ctx context.Context, name, otherwise string, change func(*store.Tx, Member) error) error {
	return s.agents.DB.Write(ctx, func(tx *store.Tx) error {
		m, err := MemberNamed(ctx, tx, name)
		if err != nil {
			return err
		} else if !m.Outside {
			return fault.New(fault.Failed, "Belay started %s, so %s", m.Name, otherwise)
		}
		return change(tx, m)
	})
}
