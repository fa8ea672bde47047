package team

import (
	"cmp"
	"context"
	"crypto/rand"
	"time"

	"belay/backend/api/wire"
	"belay/backend/clock"
	"belay/backend/fault"
	"belay/backend/mail"
	"belay/backend/store"
)

// SendPlain is `belay send`. An outside member has no prompt to type into, so it gets a team message.
func (s *Service) SendPlain(ctx context.Context, request wire.NewMessage) ([]wire.Message, error) {
	to, _ := MemberNamed(ctx, s.agents.DB, request.To) // The mailbox says what is wrong with a name.
	if !to.Outside || request.AllIn != "" {
		return s.mail.Send(ctx, request)
	} else if request.Raw || request.NoEnter || request.Interrupt {
		return nil, fault.New(fault.Usage, "%s has no terminal of Belay's; leave out --raw, --no-enter and --interrupt", to.Name)
	}
	delay, err := mail.DelayOf(request)
	if err = cmp.Or(err, mail.CheckBody(request.Text)); err != nil {
		return nil, err
	}
	out := Outgoing{To: []string{to.Name}}
	if out.RequestID, out.Content = rand.Text(), request.Text; delay > 0 {
		out.DeliverAt = clock.Now().Add(delay).Format(time.RFC3339Nano)
	}
	sent, err := s.sendNow(ctx, out)
	if err != nil {
		return nil, err
	}
	id, _ := letterNumber(sent.Message.ID) // It was just made.
	m, _, err := store.One[mail.Message](ctx, s.agents.DB, `SELECT * FROM messages WHERE letter = ? AND letter != 0`, id)
	return []wire.Message{m.Wire()}, err
}
