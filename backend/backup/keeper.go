package backup

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"belay/backend/api/wire"
	"belay/backend/attention"
	"belay/backend/clock"
	"belay/backend/event"
	"belay/backend/loop"
	"belay/backend/store"
)

const (
	attentionKind = "database"
	firstBackupIn = 10 * time.Minute
)

// Rewinder makes a service's tables safe to act on, although the world has moved on since they were written.
type Rewinder func(context.Context, *store.Tx) error

// Switch is a consent that an old database cannot vouch for. TurnOff reports whether it was on.
type Switch struct {
	Command string
	TurnOff func(context.Context, *store.Tx) bool
}

// Keeper looks after the databases of a running daemon.
type Keeper struct {
	Set
	Attention attention.List
	Rewound   []Rewinder
	Switches  []Switch
}

// CatchUp is called before any service acts. It tells the owner of losses, and deals with a main database that was
// restored or replaced, in one transaction with taking off its mark.
func (k Keeper) CatchUp(ctx context.Context, losses []Loss) error {
	origin, err := k.Attention.DB.Origin(ctx)
	if err != nil || origin == store.Continuous && len(losses) == 0 {
		return err
	}
	return k.Attention.DB.Write(ctx, func(tx *store.Tx) error {
		if origin != store.Continuous {
			if err := k.rewind(ctx, tx, origin); err != nil {
				return fmt.Errorf("take up the restored database: %w", err)
			}
		}
		for _, loss := range losses {
			slog.WarnContext(ctx, loss.String())
			if loss.Derived {
				k.Attention.RaiseAgain(ctx, tx, attention.Item{
					Key: "rebuilt:" + loss.Database, Kind: "rebuilt", Title: loss.Database + " was damaged, and is being rebuilt", Detail: loss.String(),
				})
			}
		}
		return nil
	})
}

func (k Keeper) rewind(ctx context.Context, tx *store.Tx, origin store.Origin) error {
	if origin != store.Restored {
		skipUnknownIDs(ctx, tx)
	}
	tx.SetOrigin(ctx, store.Continuous)
	item := attention.Item{
		Key: attentionKind, Kind: attentionKind, Title: "A backup was restored",
		Detail: "Nothing that was under way in it is repeated: see `belay inbox` for messages to send again, and `belay card ls` for paused cards.",
	}
	if loss, stands := k.Main.Offer(); stands && origin == store.Replacement {
		item.Title, item.Detail = "The database was damaged, and is set aside", loss.String()
	}
	for _, each := range k.Switches {
		if each.TurnOff(ctx, tx) {
			item.Detail += " Run `" + each.Command + "` again, if that should still be on."
		}
	}
	err := k.Attention.Clear(ctx, tx, item.Key)
	for _, rewound := range k.Rewound {
		err = errors.Join(err, rewound(ctx, tx))
	}
	k.Attention.Raise(ctx, tx, item)
	return err
}

// skipUnknownIDs moves past the ids that a lost database may have given out. A holder would take a new message with
// an old id for one that it has typed, and a reader of the log or the list would pass over what is new.
func skipUnknownIDs(ctx context.Context, tx *store.Tx) {
	seconds := int64(clock.Since(time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)).Seconds())
	for _, table := range []string{"events", "attention", "messages", "letters"} {
		tx.SkipIDs(ctx, table, seconds)
	}
}

// Serve makes backups and prunes the event log, every hour. An offer ends when its item is dismissed.
func (k Keeper) Serve(ctx context.Context) {
	var running sync.WaitGroup
	defer running.Wait()
	if _, stands := k.Main.Offer(); stands {
		running.Go(func() { loop.New().Run(ctx, "backup on offer", k.awaitDismissal) })
	}
	next := clock.Now().Add(firstBackupIn)
	loop.New().Run(ctx, "backups", func(ctx context.Context) (time.Time, error) {
		if clock.Now().Before(next) {
			return next, nil
		}
		err := errors.Join(k.Attention.Events.Prune(ctx, event.Kept), k.BackUpIfDue(ctx, false))
		next = clock.Now().Add(time.Hour) // A failure waits too: a try reads the whole database.
		return next, k.report(ctx, err)
	})
}

func (k Keeper) report(ctx context.Context, trouble error) error {
	const key = "backup"
	return k.Attention.DB.Write(ctx, func(tx *store.Tx) error {
		if trouble == nil {
			return k.Attention.Clear(ctx, tx, key)
		}
		k.Attention.Raise(ctx, tx, attention.Item{
			Key: key, Kind: "backup", Title: "The database is not being backed up", Detail: trouble.Error() + ". Belay tries again every hour.",
		})
		return nil
	})
}

func (k Keeper) awaitDismissal(ctx context.Context) (time.Time, error) {
	for {
		grown := k.Attention.Events.Grown()
		open, err := k.Attention.Open(ctx)
		if err != nil {
			return time.Time{}, err
		} else if !slices.ContainsFunc(open, func(item wire.Attention) bool { return item.Kind == attentionKind }) {
			return time.Time{}, k.Main.Decline()
		}
		select {
		case <-grown:
		case <-ctx.Done():
			return time.Time{}, nil
		}
	}
}
