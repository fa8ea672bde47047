package backup

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"belay/backend/store"
)

// Set is the databases of a state folder.
type Set struct {
	Main    Database
	Derived []Database
}

// All has the main database first.
func (s Set) All() []Database { return append([]Database{s.Main}, s.Derived...) }

// Prepare is called under the daemon's lock, before any database is opened. If one is from a newer Belay it changes
// nothing, and otherwise it replaces those that are damaged. It returns their losses, and an earlier one whose offer
// still stands. Served is set if a daemon has run here before.
func (s Set) Prepare(ctx context.Context, served bool) (losses []Loss, err error) {
	for _, d := range s.All() {
		if err := d.CheckFormat(ctx); err != nil {
			return nil, err
		}
	}
	if err := s.Main.CheckAccess(); err != nil {
		return nil, err
	}
	for _, d := range s.All() {
		damage, err := d.Examine(ctx, !d.Derived && served || d.Derived && d.cutToNothing())
		if err != nil { // If it cannot be opened either, that says why.
			slog.WarnContext(ctx, "a database could not be checked", "error", err)
		}
		if damage == "" {
			continue
		}
		loss, err := d.Replace(ctx, damage)
		if err != nil {
			return nil, err
		}
		if d.Derived {
			losses = append(losses, loss)
		}
	}
	if loss, stands := s.Main.Offer(); stands {
		losses = append(losses, loss)
	}
	return losses, nil
}

// DamageError ends the services, so that a database can be replaced.
type DamageError struct {
	Database Database
	Damage   string
}

func (e *DamageError) Error() string {
	return fmt.Sprintf("%s is damaged: %s", e.Database.Path, e.Damage)
}

// findDamage reads the databases through, and returns a DamageError or nil.
func (s Set) findDamage(ctx context.Context) error {
	for _, d := range s.All() {
		if damage, err := d.Damage(ctx, store.Thorough); damage != "" {
			return &DamageError{d, damage}
		} else if err != nil && ctx.Err() == nil {
			slog.WarnContext(ctx, "a database could not be checked", "error", err)
		}
	}
	return nil
}

// Explain turns the error of a start into a DamageError, if damage is its cause.
func (s Set) Explain(ctx context.Context, err error) error {
	if !store.IsDamage(err) {
		return err
	} else if found := s.findDamage(ctx); found != nil {
		return found
	}
	return err
}

// AwaitDamage checks each suspicion, and returns a DamageError once one is borne out, or nil when ctx ends.
func (s Set) AwaitDamage(ctx context.Context, suspicion <-chan struct{}) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-suspicion:
		}
		if found := s.findDamage(ctx); found != nil {
			return found
		}
		select { // A statement that keeps failing must not keep the check running.
		case <-ctx.Done():
		case <-time.After(time.Minute):
		}
	}
}

// BackUpIfDue is that of each database.
func (s Set) BackUpIfDue(ctx context.Context, stopping bool) (err error) {
	for _, d := range s.All() {
		err = errors.Join(err, d.BackUpIfDue(ctx, stopping))
	}
	return err
}
