package backup

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"belay/backend/clock"
)

const (
	// A main database up to smallSize is checked at each start, and backed up every hour and at each stop. Any
	// other is backed up daily.
	smallSize = 32 << 20

	keptLatest = 3
	keptDays   = 7
	keptBytes  = 1 << 30
)

// BackUpIfDue does nothing while the database is unchanged. Stopping is set for a daemon's last call.
func (d Database) BackUpIfDue(ctx context.Context, stopping bool) error {
	size, modified := d.measure()
	if _, err := os.Stat(d.Needs); d.Derived && size == 0 || d.Needs != "" && err != nil {
		return nil
	}
	var last Copy
	if backups := d.stamped("backups"); len(backups) > 0 {
		last = backups[0]
	}
	often, age := !d.Derived && size <= smallSize, clock.Since(last.At)
	if size > 0 && last.modified.Equal(modified) || !often && (stopping || age.Abs() < 24*time.Hour) {
		return nil
	}
	_, err := d.BackUp(ctx)
	return err
}

func (d Database) prune() (err error) {
	backups := d.stamped("backups")
	waysBack := d.waysBack(backups)
	for _, each := range d.surplus(backups) {
		if !waysBack[each.Name] {
			err = errors.Join(err, os.RemoveAll(each.Path))
		}
	}
	for _, unfinished := range matching(d.beside("backups"), "."+d.prefix()+"*") {
		if time.Since(unfinished.modified) > time.Hour {
			err = errors.Join(err, os.RemoveAll(unfinished.Path))
		}
	}
	return err
}

// waysBack names the backup on offer, and the last one before each file that is set aside. The backups of a new, empty
// database must not push those out.
func (d Database) waysBack(latestFirst []Copy) map[string]bool {
	names := map[string]bool{}
	if offer, _ := d.Offer(); offer.Backup != nil {
		names[offer.Backup.Name] = true
	}
	for _, aside := range d.SetAside() {
		if i := slices.IndexFunc(latestFirst, func(each Copy) bool { return !each.At.After(aside.At) }); i >= 0 {
			names[latestFirst[i].Name] = true
		}
	}
	return names
}

// surplus is all but the latest backups and the last one of some days, as far as they fit. The very latest always stays.
func (d Database) surplus(latestFirst []Copy) (surplus []Copy) {
	days := map[string]bool{}
	var total int64
	for i, each := range latestFirst {
		day := each.At.Format(time.DateOnly)
		wanted := i < keptLatest || !days[day] && len(days) < keptDays
		if i == 0 || wanted && !d.Derived && total+each.Bytes <= keptBytes {
			days[day], total = true, total+each.Bytes
		} else {
			surplus = append(surplus, each)
		}
	}
	return surplus
}
