// Package backup keeps copies of the databases, sets a damaged one aside, and puts a copy in its place.
package backup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"belay/backend/clock"
	"belay/backend/store"
)

const stampLayout = "20060102T150405.000Z"

// Database is one of the SQLite files at the top of a state folder.
type Database struct {
	Path       string
	Migrations fs.FS
	// Table is one that it has had in every format, by which a copy of it is recognised.
	Table string
	// Derived is set for one that only sums up the clients' stores. Its last backup is restored unasked, and it
	// catches up from there.
	Derived bool
	// Needs, if set, is a path without which it holds nothing that is worth a backup.
	Needs string
}

// Name is its file's.
func (d Database) Name() string { return filepath.Base(d.Path) }

func (d Database) beside(names ...string) string {
	return filepath.Join(append([]string{filepath.Dir(d.Path)}, names...)...)
}

func (d Database) stampedName(at time.Time) string {
	return d.prefix() + at.UTC().Format(stampLayout) + ".db"
}

func (d Database) prefix() string { return strings.TrimSuffix(d.Name(), ".db") + "-" }

// Copy is a backup, or a database that was set aside.
type Copy struct {
	Name  string    `json:"name"`
	Path  string    `json:"path"`
	At    time.Time `json:"at"`
	Bytes int64     `json:"bytes"`
	// BeforeMigration is set for the last copy in an older format, which is kept until its owner deletes it.
	BeforeMigration bool `json:"before_migration"`

	modified time.Time
}

// Backups lists them, latest first.
func (d Database) Backups() []Copy {
	copies := d.stamped("backups")
	for _, each := range matching(d.beside(), d.Name()+".format-*.backup") {
		each.BeforeMigration = true
		copies = append(copies, each)
	}
	slices.SortStableFunc(copies, latestFirst)
	return copies
}

// SetAside lists the files that were damaged or replaced, latest first. Belay never deletes them.
func (d Database) SetAside() []Copy { return d.stamped("set-aside") }

// stamped lists the files of a folder that are named after their time, latest first.
func (d Database) stamped(folder string) []Copy {
	copies := []Copy{}
	for _, each := range matching(d.beside(folder), d.prefix()+"*.db") {
		if at, err := time.Parse(d.prefix()+stampLayout+".db", each.Name); err == nil {
			each.At = at
			copies = append(copies, each)
		}
	}
	slices.SortFunc(copies, latestFirst)
	return copies
}

func latestFirst(a, b Copy) int { return b.At.Compare(a.At) }

func matching(folder, pattern string) (copies []Copy) {
	names, _ := fs.Glob(os.DirFS(folder), pattern) // The pattern is well formed.
	for _, name := range names {
		path := filepath.Join(folder, name)
		if info, err := os.Stat(path); err == nil {
			copies = append(copies, Copy{Name: name, Path: path, At: info.ModTime().UTC(), Bytes: info.Size(), modified: info.ModTime()})
		}
	}
	return copies
}

// nextIn names a file that sorts after the others of its folder, even if the clock has been put back.
func (d Database) nextIn(folder string) string {
	at := clock.Now().Truncate(time.Millisecond)
	if earlier := d.stamped(folder); len(earlier) > 0 && !at.After(earlier[0].At) {
		at = earlier[0].At.Add(time.Millisecond)
	}
	return d.beside(folder, d.stampedName(at))
}

// BackUp copies the database, if it is sound, and deletes the backups that are no longer kept. A daemon may be running.
func (d Database) BackUp(ctx context.Context) (Copy, error) {
	if store.IsBlank(d.Path) {
		return Copy{}, fmt.Errorf("%s is empty or missing, so it was not backed up; `belay doctor` says what to do", d.Path)
	}
	_, modified := d.measure()
	db := store.Peek(d.Path)
	defer db.Close()
	if damage, err := db.Damage(ctx, store.Thorough); err != nil {
		return Copy{}, fmt.Errorf("check %s: %w", d.Path, err)
	} else if damage != "" {
		store.Suspect(ctx)
		return Copy{}, fmt.Errorf("%s is damaged, so it was not backed up: %s; `belay doctor` says what to do", d.Path, damage)
	}
	target := d.nextIn("backups")
	// It takes the database's time, by which a later change is told.
	if err := cmp.Or(db.CopyTo(ctx, target, store.Copied), os.Chtimes(target, modified, modified)); err != nil {
		return Copy{}, fmt.Errorf("back up %s: %w", d.Path, err)
	}
	made, err := d.Find(filepath.Base(target))
	return made, errors.Join(err, d.prune())
}

// measure is the size of the database with its log, and the time of its last change.
func (d Database) measure() (size int64, modified time.Time) {
	for _, path := range []string{d.Path, d.Path + "-wal"} {
		if info, err := os.Stat(path); err == nil && info.Size() > 0 {
			if size += info.Size(); info.ModTime().After(modified) {
				modified = info.ModTime()
			}
		}
	}
	return size, modified
}
