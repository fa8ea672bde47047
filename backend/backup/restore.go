package backup

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"belay/backend/fault"
	"belay/backend/files"
	"belay/backend/store"
)

// Find gives the backup of a name, or the file at a path.
func (d Database) Find(name string) (Copy, error) {
	known := slices.Concat(d.Backups(), d.SetAside())
	if i := slices.IndexFunc(known, func(each Copy) bool { return each.Name == name || each.Path == name }); i >= 0 {
		return known[i], nil
	}
	path, _ := filepath.Abs(name) // With no working folder, it is not found.
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return Copy{}, fault.New(fault.NotFound, "there is no backup %q; `belay backup ls` lists them", name)
	} else if current, _ := os.Stat(d.Path); os.SameFile(info, current) {
		return Copy{}, fault.New(fault.Usage, "%s is the database itself; `belay backup ls` lists its backups", name)
	}
	return Copy{Name: info.Name(), Path: path, At: info.ModTime().UTC(), Bytes: info.Size()}, nil
}

// Choose finds a backup that can be restored. With no name it is the one on offer, or else the last that is sound.
func (d Database) Choose(ctx context.Context, name string) (Copy, error) {
	if offer, _ := d.Offer(); name == "" && offer.Backup != nil {
		name = offer.Backup.Name
	}
	if name == "" {
		if last := d.lastSound(ctx); last != nil {
			return *last, nil
		}
		return Copy{}, fault.New(fault.NotFound, "there is no backup that can be restored; `belay backup` makes one")
	}
	chosen, err := d.Find(name)
	if err != nil {
		return chosen, err
	}
	return chosen, d.verify(ctx, chosen.Path)
}

// verify refuses a file that is damaged, too new, or not a copy of this database.
func (d Database) verify(ctx context.Context, path string) error {
	if store.IsBlank(path) {
		return fmt.Errorf("%s is empty; `belay backup ls` lists the others", path)
	} else if err := d.checkFormat(ctx, path); err != nil {
		return err
	} else if damage, err := damageOf(ctx, path, store.Thorough); err != nil {
		return err
	} else if damage != "" {
		return fmt.Errorf("%s is damaged: %s; `belay backup ls` lists the others", path, damage)
	}
	db := store.Peek(path)
	defer db.Close()
	format, _, err := db.Formats(ctx, d.Migrations)
	if err != nil || format == 0 || !db.HasTable(ctx, d.Table) {
		return fmt.Errorf("%s is not a copy of %s", path, d.Name())
	}
	return nil
}

// Staged is a backup that lies ready beside the database.
type Staged struct {
	database Database
	path     string
}

// Stage does the part of a restore that needs room, and changes nothing. A daemon may be running.
func (d Database) Stage(ctx context.Context, from Copy) (Staged, error) {
	staged := Staged{d, fmt.Sprintf("%s.restoring-%d", d.Path, os.Getpid())}
	if err := copyFile(ctx, from.Path, staged.path); err != nil {
		return staged, fmt.Errorf("restore %s: %w", from.Name, err)
	}
	return staged, nil
}

// Discard removes a backup that was not restored.
func (s Staged) Discard() { _ = os.Remove(s.path) }

// Restore puts it in the place of a database that nobody has open, and returns where that was set aside.
func (s Staged) Restore(ctx context.Context) (aside string, err error) {
	d := s.database
	if used, known := d.usedIDs(ctx); known {
		if err := store.Mark(ctx, s.path, store.Restored, used...); err != nil {
			return "", err
		}
	}
	if aside, err = d.setAside(); err != nil {
		return "", err
	} else if err := files.Rename(s.path, d.Path); err != nil {
		return aside, err
	}
	return aside, d.Decline()
}

// usedIDs reads the last ids of the database, if it can be trusted to know them.
func (d Database) usedIDs(ctx context.Context) (used []store.Sequence, known bool) {
	if damage, err := d.Examine(ctx, true); damage != "" || err != nil {
		return nil, false
	}
	db := store.Peek(d.Path)
	defer db.Close()
	used, err := db.Sequences(ctx)
	origin, failure := db.Origin(ctx)
	return used, err == nil && failure == nil && (origin == store.Continuous || origin == store.Restored)
}

func copyFile(ctx context.Context, from, to string) error {
	db := store.Peek(from)
	defer db.Close()
	return db.CopyTo(ctx, to, store.Copied)
}
