package team

import (
	"context"
	"crypto/sha256"
	"fmt"

	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/store"
)

const maxRuntime = 128

// runtime is a conversation that has claimed an outside member's name.
type runtime struct {
	Member, Conversation, State, Bridge, Nonce string
	Ready                                      bool
}

type runtimeKey struct{}

// WithRuntime says where a call comes from: an outside member's conversation, or the leg of one of Belay's agents.
func WithRuntime(ctx context.Context, id string) context.Context {
	return context.WithValue(ctx, runtimeKey{}, id)
}

func callersRuntime(ctx context.Context) string {
	id, _ := ctx.Value(runtimeKey{}).(string)
	return id
}

func readRuntime(ctx context.Context, q store.Querier, m Member, conversation string) (runtime, error) {
	r, _, err := store.One[runtime](ctx, q, `SELECT * FROM runtimes WHERE member = ? AND conversation = ?`, m.Name, conversation)
	return r, err
}

func (r runtime) refusal() error {
	switch r.State {
	case "refused":
		return Refuse(fault.Refused, "runtime_conflict", "another conversation is %s. Do not retry: ask the owner to stop it "+
			"and run `belay team reset-runtime %[1]s`", r.Member)
	case "retired":
		return Refuse(fault.Refused, "stale_runtime", "the owner has retired this conversation as %s; start a new one", r.Member)
	}
	return nil
}

// fence refuses a caller that is not its member's current runtime. One that names no runtime has only its token to go by.
func (s *Service) fence(ctx context.Context, m Member) error {
	id := callersRuntime(ctx)
	switch {
	case id == "":
		return nil
	case len(id) > maxRuntime:
		return Invalid("a conversation's id has at most %d characters", maxRuntime)
	case m.Outside:
		return s.claim(ctx, m, id)
	}
	a, err := s.agents.Get(ctx, m.Name)
	if err == nil && a.LegID() != id {
		return Refuse(fault.Refused, "stale_runtime", "%s has moved on to leg %d, which now speaks for it", m.Name, a.Leg)
	}
	return err
}

// claim gives the name to the first conversation that asks.
func (s *Service) claim(ctx context.Context, m Member, conversation string) error {
	r, err := readRuntime(ctx, s.agents.DB, m, conversation)
	if err == nil && r.State == "" {
		err = s.agents.DB.Write(ctx, func(tx *store.Tx) (err error) {
			const add = `INSERT INTO runtimes (member, conversation, state) VALUES (?, ?, ?) ON CONFLICT DO NOTHING`
			if tx.Exec(ctx, add, m.Name, conversation, "current") {
				s.agents.Events.Append(ctx, tx, event.Entry{Type: "team.runtime", Agent: m.Name, Text: "A conversation has joined under its name"})
			} else if tx.Exec(ctx, add, m.Name, conversation, "refused") {
				s.agents.Events.Append(ctx, tx, event.Entry{Type: "team.runtime_conflict", Agent: m.Name, Text: "A second conversation was refused its name"})
			}
			r, err = readRuntime(ctx, tx, m, conversation)
			return err
		})
	}
	if err != nil {
		return err
	}
	return r.refusal()
}

// ResetRuntime retires an outside member's conversation for good, and lets the next one that asks take its name.
func (s *Service) ResetRuntime(ctx context.Context, name string) error {
	return s.changeOutside(ctx, name, "its runtime moves by itself", func(tx *store.Tx, m Member) error {
		tx.Exec(ctx, `DELETE FROM runtimes WHERE member = ? AND state = 'refused'`, m.Name)
		tx.Exec(ctx, `UPDATE runtimes SET state = 'retired', ready = 0 WHERE member = ?`, m.Name)
		s.agents.Events.Append(ctx, tx, event.Entry{Type: "team.runtime_reset", Agent: m.Name, Text: "Its conversation was retired"})
		return s.withdrawRequests(ctx, tx, m.Name)
	})
}

// runtimeOf names the caller's runtime for as long as its conversation lasts. With no conversation the scope is the token.
func (s *Service) runtimeOf(ctx context.Context, m Member) (id, scope string, err error) {
	parts, scope := []any{m.Name, m.CreatedAt.UnixNano(), callersRuntime(ctx)}, "conversation"
	if !m.Outside {
		a, err := s.agents.Get(ctx, m.Name)
		if err != nil {
			return "", "", err
		}
		parts = []any{a.ID, a.Leg, a.Progress.ConversationID}
	} else if callersRuntime(ctx) == "" {
		scope = "token"
	}
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendln(nil, parts...))), scope, nil
}
