package doctor

import (
	"context"
	"time"

	"belay/backend/backup"
	"belay/backend/plain"
	"belay/backend/store"
)

func (e Exam) databases(ctx context.Context) []Finding {
	findings := []Finding{e.mainDatabase(ctx)}
	for _, d := range e.Databases.Derived {
		if fault, has := faultOf(ctx, d.Name(), d); has {
			findings = append(findings, fault)
		}
	}
	return findings
}

// faultOf finds what would keep a daemon from using a database.
func faultOf(ctx context.Context, check string, d backup.Database) (fault Finding, has bool) {
	if err := d.CheckFormat(ctx); err != nil {
		return found(check, Fault, "%v", err).remedy("Upgrade Belay, or see `belay backup restore --help` for going back."), true
	} else if err := d.CheckAccess(); err != nil {
		return found(check, Fault, "%v", err).remedy("Correct its owner or its mode."), true
	}
	damage, err := d.Damage(ctx, store.Thorough)
	damaged := found(check, Fault, "%s is damaged: %s", d.Path, damage)
	switch {
	case err != nil:
		return found(check, Fault, "%v", err).remedy("See that its disk works, and has room."), true
	case damage == "":
		return fault, false
	case d.Derived:
		return damaged.remedy("Run `belay down` and move it away, unless the daemon sets it aside first. Belay builds it again."), true
	default:
		return damaged.remedy("%s", wayBack(ctx, d)), true
	}
}

func wayBack(ctx context.Context, d backup.Database) string {
	if last, err := d.Choose(ctx, ""); err == nil {
		return "`belay backup restore` sets it aside, and brings back the last backup, " + last.Name + "."
	}
	return "There is no backup. Run `belay down` and move it away, unless the daemon sets it aside first. Belay starts a new one."
}

func (e Exam) mainDatabase(ctx context.Context) Finding {
	d := e.Databases.Main
	if store.IsBlank(d.Path) {
		if e.Config.Home.Served() {
			return found("database", Fault, "%s is empty or missing", d.Path).remedy("%s", wayBack(ctx, d))
		}
		return found("database", OK, "there is none yet")
	} else if fault, has := faultOf(ctx, "database", d); has {
		return fault
	} else if loss, stands := d.Offer(); stands {
		return found("database", Warning, "it was replaced at %s", loss.At.Local().Format(time.DateTime)).
			remedy("%s To go on as it is, dismiss the item in `belay attention`.", loss)
	}
	db := store.Peek(d.Path)
	defer db.Close()
	switch current, latest, err := db.Formats(ctx, d.Migrations); {
	case err != nil:
		return found("database", Fault, "%s is not Belay's: %v", d.Path, err).remedy("Run `belay down` and move it away.")
	case current < latest:
		return found("database", Note, "sound, in format %d", current).remedy("The next daemon backs it up and migrates it to format %d.", latest)
	default:
		return found("database", OK, "sound, in format %d", current)
	}
}

func (e Exam) backups(context.Context) (findings []Finding) {
	for _, d := range e.Databases.All() {
		for _, each := range d.Backups() {
			if each.BeforeMigration {
				findings = append(findings, found("backups", Note, "%s (%s) is left from a migration", each.Path, plain.Size(each.Bytes)).
					remedy("Delete it yourself, once you will not go back to an older Belay."))
			}
		}
		for _, each := range d.SetAside() {
			findings = append(findings, found("backups", Note, "%s (%s) was set aside", each.Path, plain.Size(each.Bytes)).
				remedy("Delete it yourself, once you miss nothing."))
		}
	}
	if len(findings) > 0 {
		return findings
	} else if backups := e.Databases.Main.Backups(); len(backups) > 0 {
		return []Finding{found("backups", OK, "the last is from %s", backups[0].At.Local().Format(time.DateTime))}
	}
	return []Finding{found("backups", OK, "there is none yet")}
}
