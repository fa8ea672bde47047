package backup

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"belay/backend/clock"
	"belay/backend/files"
	"belay/backend/plain"
	"belay/backend/store"
)

// A derived database is checked at each start only up to this size, since a text index is slow to check.
const smallDerivedSize = 4 << 20

// CheckFormat refuses a database from a newer Belay, and writes nothing. It leaves any other trouble to Examine.
func (d Database) CheckFormat(ctx context.Context) error {
	err := d.checkFormat(ctx, d.Path)
	newer, is := errors.AsType[*store.NewerError](err)
	if !is {
		return err
	}
	switch older := store.FormatCopy(d.Path, newer.Latest); {
	case store.IsBlank(older):
		return err
	case d.Derived:
		return fmt.Errorf("%w, or move it away with its -wal file and put %s in its place", err, filepath.Base(older))
	default:
		return fmt.Errorf("%w, or go back to before the upgrade with `belay backup restore %s`", err, filepath.Base(older))
	}
}

// CheckAccess refuses a database that cannot be written. This process must not have it open, or it loses its locks.
func (d Database) CheckAccess() error {
	for _, path := range store.Files(d.Path) {
		if file, err := os.OpenFile(path, os.O_RDWR, 0); err == nil {
			_ = file.Close() // Nothing was written.
		} else if !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%w; it must be a file that you may read and write", err)
		}
	}
	return nil
}

func (d Database) checkFormat(ctx context.Context, path string) error {
	if store.IsBlank(path) {
		return nil
	}
	db := store.Peek(path)
	defer db.Close()
	if current, latest, err := db.Formats(ctx, d.Migrations); err == nil && current > latest {
		return &store.NewerError{Path: path, Current: current, Latest: latest}
	}
	return nil
}

// Examine says what is wrong with a database that nobody has open, or "". It is quick: damage deep in a large file
// is left for a statement or a backup to meet. Expected is set if the file has been there before.
func (d Database) Examine(ctx context.Context, expected bool) (damage string, err error) {
	info, err := os.Stat(d.Path)
	switch gone := errors.Is(err, fs.ErrNotExist); {
	case err != nil && !gone:
		return "", err
	case !expected && store.IsBlank(d.Path):
		return "", nil
	case gone:
		return "the file is missing", nil
	case store.IsBlank(d.Path):
		return "the file is empty", nil
	}
	if damage, err := store.LogDamage(d.Path); damage != "" || err != nil {
		return damage, err
	} else if info.Size() > smallSize || d.Derived && info.Size() > smallDerivedSize {
		return d.Damage(ctx, store.Glance)
	}
	return d.Damage(ctx, store.Quick)
}

// cutToNothing reports whether an empty file stands where one was backed up. One that its owner deleted is rebuilt.
func (d Database) cutToNothing() bool {
	_, err := os.Stat(d.Path)
	return err == nil && store.IsBlank(d.Path) && len(d.Backups()) > 0
}

// Damage is what a check finds, or "". A daemon may be running.
func (d Database) Damage(ctx context.Context, check store.Check) (string, error) {
	return damageOf(ctx, d.Path, check)
}

func damageOf(ctx context.Context, path string, check store.Check) (string, error) {
	if store.IsBlank(path) {
		return "", nil
	}
	db := store.Peek(path)
	defer db.Close()
	damage, err := db.Damage(ctx, check)
	if err != nil {
		return "", fmt.Errorf("check %s: %w", path, err)
	}
	return damage, nil
}

// Loss tells of a damaged database, and of what became of it.
type Loss struct {
	At       time.Time `json:"at"`
	Database string    `json:"database"`
	Derived  bool      `json:"derived"`
	Damage   string    `json:"damage"`
	// SetAside is where the file is now, or "" if there was none.
	SetAside string `json:"set_aside"`
	// Salvaged means that only its log was bad, and that Belay carries on from what came before.
	Salvaged bool `json:"salvaged"`
	// Backup is the last one that is sound.
	Backup *Copy `json:"backup"`
}

// Replace sets aside a damaged database that nobody has open. In its place goes what is sound of it, or else a
// derived one's last backup, or else nothing. For the main database, the loss stands as an offer.
func (d Database) Replace(ctx context.Context, damage string) (loss Loss, err error) {
	loss = Loss{At: clock.Now().UTC(), Database: d.Name(), Derived: d.Derived, Damage: plain.Line(damage, 200), Backup: d.lastSound(ctx)}
	if loss.SetAside, err = d.setAside(); err != nil {
		return loss, err
	}
	loss.Salvaged = d.salvage(ctx, loss.SetAside)
	switch {
	case d.Derived && (loss.Salvaged || loss.Backup == nil):
		return loss, nil
	case d.Derived:
		return loss, copyFile(ctx, loss.Backup.Path, d.Path)
	}
	encoded, _ := json.Marshal(loss) // It holds only texts and numbers.
	if err := files.Replace(d.offerFile(), encoded); err != nil || loss.Salvaged {
		return loss, err
	}
	return loss, store.CreateEmpty(ctx, d.Path, store.Replacement)
}

// setAside moves the database's files, and returns where to, or "" if it has none.
func (d Database) setAside() (string, error) {
	target, moved := d.nextIn("set-aside"), ""
	if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return "", err
	}
	targets := store.Files(target)
	for i, path := range store.Files(d.Path) {
		if _, err := os.Lstat(path); err != nil {
			continue
		} else if err := files.Rename(path, targets[i]); err != nil {
			return "", fmt.Errorf("set the database aside: %w", err)
		}
		moved = target
	}
	return moved, nil
}

// salvage reports whether it could copy back a database that is sound up to the bad part of its log.
func (d Database) salvage(ctx context.Context, aside string) bool {
	if store.IsBlank(aside) {
		return false
	}
	db := store.Peek(aside)
	defer db.Close()
	if damage, err := db.Damage(ctx, store.Thorough); damage != "" || err != nil {
		return false
	}
	format, _, err := db.Formats(ctx, d.Migrations)
	return err == nil && format > 0 && db.CopyTo(ctx, d.Path, store.Replacement) == nil
}

func (d Database) lastSound(ctx context.Context) *Copy {
	for _, each := range d.Backups() {
		if d.verify(ctx, each.Path) == nil {
			return &each
		}
	}
	return nil
}

// String says what was found, how things stand, and what the owner can do.
func (l Loss) String() string {
	text := fmt.Sprintf("%s was damaged: %s.", l.Database, l.Damage)
	switch {
	case l.Salvaged:
		text += " Belay carries on with all but its last changes."
	case l.Derived && l.Backup != nil:
		text += " Belay builds it again from its last backup and the clients' conversations."
	case l.Derived:
		text += " Belay builds it again from the conversations that the clients still have."
	default:
		text += " Belay carries on with a new one, which has only the agents."
	}
	if !l.Derived && l.Backup == nil {
		text += " There is no backup."
	} else if !l.Derived {
		text += " `belay backup restore` brings back the last backup, " + l.Backup.Name + "."
	}
	if l.SetAside != "" {
		text += " The damaged file is set aside as " + l.SetAside + "."
	}
	return plain.Line(text, 5000)
}

func (d Database) offerFile() string { return d.Path + ".offer" }

// Offer is the last loss, until a backup is restored or the offer is declined.
func (d Database) Offer() (loss Loss, stands bool) {
	encoded, err := os.ReadFile(d.offerFile())
	return loss, err == nil && json.Unmarshal(encoded, &loss) == nil
}

// Decline ends the offer.
func (d Database) Decline() error { return os.RemoveAll(d.offerFile()) }
