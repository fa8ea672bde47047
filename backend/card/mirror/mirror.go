// Package mirror tells an outside board of each change of a card. It only follows the event log, so no card waits for it.
package mirror

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"belay/backend/api/wire"
	"belay/backend/attention"
	"belay/backend/config"
	"belay/backend/environ"
	"belay/backend/files"
	"belay/backend/loop"
	"belay/backend/store"
)

const (
	attentionKey = "mirror"
	// markerName is the file whose presence keeps the mirror off.
	markerName = "mirror.off"
	// saveEvery bounds how many events of other topics a new daemon reads again.
	saveEvery = 1000
)

// Service is the mirror.
type Service struct {
	Config    config.Source
	Attention attention.List
	// Env gives its commands their environment.
	Env func(context.Context) (environ.Env, error)

	limit time.Duration // in place of timeLimit
}

// Follower marks where the mirror starts: where the last daemon's stopped, or else here. It returns the loop.
func (s *Service) Follower(ctx context.Context) (serve func(context.Context), err error) {
	after, wasOn, err := store.One[int64](ctx, s.Attention.DB, `SELECT event FROM mirror_place`)
	if err == nil && !wasOn {
		after, err = s.Attention.Events.Latest(ctx)
	}
	return func(ctx context.Context) {
		loop.New().Run(ctx, "mirror", func(ctx context.Context) (time.Time, error) {
			return time.Time{}, s.Attention.Events.Follow(ctx, after, func(e wire.Event) error {
				err := s.handle(ctx, e)
				if err == nil {
					after = e.ID
				}
				return err
			})
		})
	}, err
}

// handle fails only where trying the event again could help.
func (s *Service) handle(ctx context.Context, e wire.Event) error {
	c, ofCard := cardOf(e)
	if !ofCard && e.Type != "setting.changed" && e.ID%saveEvery != 0 {
		return nil
	}
	settings, err := s.Config.Load("", os.Environ())
	if err != nil {
		return err
	}
	board, marker := strings.TrimSpace(config.Mirror.In(settings)), s.Config.Home.File(markerName)
	if _, err := os.Stat(marker); board == "" || err == nil {
		return s.rest(ctx, board == "")
	}
	if err := s.savePlace(ctx, e.ID-1); err != nil || !ofCard {
		return err
	}
	told, failure := s.tell(ctx, board, c, e.Type == "card.removed")
	if failure != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	ctx = context.WithoutCancel(ctx) // What the board has been told is recorded, even as the daemon stops.
	item := attention.Item{Key: attentionKey, Kind: "mirror", Title: "The card mirror is failing"}
	if _, off := errors.AsType[unavailableError](failure); off {
		item.Title, item.Detail = "The card mirror has switched itself off", fmt.Sprintf("%v. Put that right, then delete %s.", failure, marker)
		if err := files.Replace(marker, []byte(failure.Error()+"\n")); err != nil {
			return err
		}
	} else if failure != nil {
		item.Detail = fmt.Sprintf("Card %d: %v. The card's next change tries again.", c.ID, failure)
	}
	return s.Attention.DB.Write(ctx, func(tx *store.Tx) error {
		tx.Exec(ctx, `UPDATE mirror_place SET event = ?`, e.ID)
		switch {
		case failure != nil:
			s.Attention.Raise(ctx, tx, item)
			return nil
		case e.Type == "card.removed":
			tx.Exec(ctx, `DELETE FROM mirrored_cards WHERE card = ?`, c.ID)
		default:
			tx.Exec(ctx, `REPLACE INTO mirrored_cards VALUES (?, ?, ?, ?)`, board, c.ID, c.Status, c.Station)
		}
		if !told {
			return nil
		}
		return s.Attention.Clear(ctx, tx, attentionKey)
	})
}

func cardOf(e wire.Event) (c card, ok bool) {
	id, _ := e.Data["id"].(float64)
	c.ID = int64(id)
	c.Title, _ = e.Data["title"].(string)
	c.Status, _ = e.Data["status"].(string)
	c.Station, _ = e.Data["station"].(string)
	return c, strings.HasPrefix(e.Type, "card.") && c.ID != 0 && c.Status != ""
}

// tell runs what the board needs to hear of a card, if anything.
func (s *Service) tell(ctx context.Context, board string, c card, removed bool) (told bool, err error) {
	t, err := loadTable(s.Config.Home, board)
	if err != nil {
		return false, unavailableError{err}
	}
	last, known, err := store.One[card](ctx, s.Attention.DB, `SELECT status, station FROM mirrored_cards WHERE board = ? AND card = ?`, board, c.ID)
	last.ID, last.Title = c.ID, c.Title
	switch {
	case err != nil || removed && !known:
		return false, err
	case removed:
		return len(t.Remove) > 0, s.run(ctx, t, c, c.argv(t.Remove))
	case known && slices.Equal(t.update(last), t.update(c)):
		return false, nil
	case known || len(t.Add) == 0:
		return true, s.run(ctx, t, c, t.update(c))
	}
	err = s.run(ctx, t, c, c.argv(t.Add))
	if err == nil && c.Status == "done" {
		return true, s.run(ctx, t, c, t.update(c))
	}
	// An add that was cut short may have worked, and the board then refuses a second.
	if _, off := errors.AsType[unavailableError](err); err != nil && !off && len(t.update(c)) > 0 && s.run(ctx, t, c, t.update(c)) == nil {
		return true, nil
	}
	return true, err
}

func (s *Service) savePlace(ctx context.Context, after int64) error {
	return s.Attention.DB.Write(ctx, func(tx *store.Tx) error {
		tx.Exec(ctx, `INSERT INTO mirror_place VALUES (1, ?) ON CONFLICT DO UPDATE SET event = excluded.event WHERE event != excluded.event`, after)
		return nil
	})
}

// rest forgets the mirror's place, so that what happens while it is off is never sent.
func (s *Service) rest(ctx context.Context, unset bool) error {
	return s.Attention.DB.Write(ctx, func(tx *store.Tx) error {
		tx.Exec(ctx, `DELETE FROM mirror_place`)
		if !unset {
			return nil
		}
		return s.Attention.Clear(ctx, tx, attentionKey)
	})
}
