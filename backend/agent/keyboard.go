package agent

import (
	"context"
	"strings"
	"time"

	"belay/backend/api/wire"
	"belay/backend/client"
	"belay/backend/event"
	"belay/backend/store"
)

// Screen reads an agent's terminal, or its last screen once it has ended.
func (s *Service) Screen(ctx context.Context, name string) (wire.Screen, error) {
	a, err := s.Get(ctx, name)
	if err != nil {
		return wire.Screen{}, err
	}
	snapshot, err := s.Holder(a).Snapshot(ctx)
	text := snapshot.Text()
	if info, gone := s.Holder(a).Info(ctx); gone == nil && info.Notice != "" { // Viewers see it over the top row.
		_, rest, _ := strings.Cut(text, "\n")
		text = strings.TrimSpace(info.Notice) + "\n" + rest
	}
	return wire.Screen{Text: text, Cols: snapshot.Cols, Rows: snapshot.Rows, Title: snapshot.Title}, err
}

// Prompt reads an agent's prompt box as it is now.
func (s *Service) Prompt(ctx context.Context, a Agent) (client.Prompt, error) {
	snapshot, err := s.Holder(a).Snapshot(ctx)
	if reader, reads := a.Login.Client().(client.Terminal); reads && err == nil {
		return reader.ReadScreen(snapshot), nil
	}
	return client.Prompt{Reason: client.ReasonUnknown}, err
}

// Type is the keyboard: it writes whatever the screen shows.
func (s *Service) Type(ctx context.Context, name string, keys wire.Keys) error {
	a, err := s.GetLive(ctx, name)
	if err != nil {
		return err
	}
	err = s.DB.Write(ctx, func(tx *store.Tx) error {
		s.Events.Append(ctx, tx, event.Entry{
			Type: "agent.typed", Agent: a.Name, Text: "Keys were typed", Data: event.Data{"bytes": len(keys.Text), "enter": keys.Enter},
		})
		return nil
	})
	if err == nil && keys.Text != "" {
		err = s.Holder(a).Write(ctx, []byte(keys.Text))
		if err == nil && keys.Enter && a.Login != "" {
			s.awaitEcho(ctx, a)
		}
	}
	if err != nil || !keys.Enter {
		return err
	}
	return s.Holder(a).Write(ctx, []byte("\r"))
}

// awaitEcho waits until typed text has been drawn, since a client takes an Enter that comes with it for a pasted one.
func (s *Service) awaitEcho(ctx context.Context, a Agent) {
	const still, patience = 200 * time.Millisecond, 2 * time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	quiet := time.AfterFunc(patience, cancel)
	defer quiet.Stop()
	_ = s.Holder(a).Watch(ctx, func() { quiet.Reset(still) }) // It ends by being cancelled.
}
