package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"belay/backend/api/wire"
	"belay/backend/backup"
	"belay/backend/daemon"
	"belay/backend/fault"
	"belay/backend/plain"
)

func (a *app) database() backup.Database { return daemon.Databases(a.home).Main }

func (a *app) backupCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "backup", Short: "Back up the database, or list and restore its backups", Args: takes(0, 0),
		Long: "Back up the database now. The daemon does so by itself, every hour in which it has changed and when it stops.",
		RunE: a.asOwner(a.backUp),
	}
	cmd.AddCommand(&cobra.Command{
		Use: "ls", Short: "List the backups, latest first", Args: takes(0, 0), RunE: a.asOwner(a.listBackups),
	}, &cobra.Command{
		Use: "restore [BACKUP]", Short: "Go back to a backup; agents keep running", Args: takes(0, 1),
		Long: "Go back to a backup, given by its name or its path. By default it is the one that was offered after damage, or else the last.\n" +
			"The present database is set aside, and restoring that file undoes this. Agents keep running, and nothing is done twice:\n" +
			"messages that were waiting become unconfirmed, and cards that were running are paused.\n" +
			"After going back to an older Belay, restore the belay.db.format-N.backup that the newer one left.",
		RunE: a.asOwner(a.restoreBackup),
	})
	return cmd
}

// asOwner is run for an action on the owner's files, which works with no daemon.
func (a *app) asOwner(do action) func(*cobra.Command, []string) error {
	return a.run(func(ctx context.Context, args []string) error {
		if err := ownerOnly(); err != nil {
			return err
		}
		return do(ctx, args)
	})
}

func (a *app) backUp(ctx context.Context, _ []string) error {
	if !a.home.Used() && !a.home.Served() {
		return fault.New(fault.Failed, "there is no database in %s yet; `belay up` makes one", a.home)
	}
	made, err := a.database().BackUp(ctx)
	if err != nil {
		return err
	}
	return a.report(made, func() { say("Backed up to %s (%s).", made.Path, plain.Size(made.Bytes)) })
}

func (a *app) listBackups(context.Context, []string) error {
	return list(a, a.database().Backups(), "There is no backup yet. `belay backup` makes one.", "NAME MADE SIZE", func(each backup.Copy) []string {
		return []string{each.Name, each.At.Local().Format(time.DateTime), plain.Size(each.Bytes)}
	})
}

func (a *app) restoreBackup(ctx context.Context, args []string) (err error) {
	var result struct {
		Backup   backup.Copy `json:"backup"`
		SetAside *string     `json:"set_aside"`
	}
	database, name := a.database(), append(args, "")[0]
	if result.Backup, err = database.Choose(ctx, name); err != nil {
		return err
	}
	// The daemon's stop makes a backup, which may push the chosen one out.
	ready, err := database.Stage(ctx, result.Backup)
	if err != nil {
		return err
	}
	defer ready.Discard()
	err = daemon.Without(ctx, a.api(), func() error {
		aside, err := ready.Restore(ctx)
		result.SetAside = wire.OrNil(aside)
		return err
	})
	if err != nil {
		return err
	} else if err := daemon.Ensure(ctx, a.api()); err != nil {
		return fault.New(fault.Failed, "%s is restored, but the daemon did not start: %w", result.Backup.Name, err)
	}
	return a.report(result, func() {
		say("Restored %s, from %s. `belay attention` lists what to look at.", result.Backup.Name, result.Backup.At.Local().Format(time.DateTime))
		if result.SetAside != nil {
			say("What happened since is in %s.", *result.SetAside)
		}
	})
}
