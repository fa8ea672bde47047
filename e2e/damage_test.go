package e2e

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"belay/backend/api/wire"
	"belay/backend/backup"
	"belay/backend/cli/doctor"
	"belay/backend/daemon"
	"belay/backend/store"
	"belay/fixtures/modelmock"
	"belay/fixtures/rig"
)

const pageSize = 4096

// scribble writes garbage into a file, in place.
func scribble(r *rig.Rig, path string, offset int64, length int) {
	r.T.Helper()
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	r.Must(err)
	defer file.Close()
	_, err = file.WriteAt(bytes.Repeat([]byte{0xa5}, length), offset)
	r.Must(err)
}

// scribbleOn ruins the first page of a table.
func scribbleOn(r *rig.Rig, path, table string) {
	r.T.Helper()
	db := store.Peek(path)
	page, _, err := store.One[int64](r.T.Context(), db, `SELECT rootpage FROM sqlite_schema WHERE name = ?`, table)
	r.Must(err)
	r.Must(db.Close())
	scribble(r, path, (page-1)*pageSize, pageSize)
}

func execute(r *rig.Rig, path, statements string) {
	r.T.Helper()
	db, err := sql.Open("sqlite", path)
	r.Must(err)
	defer db.Close()
	_, err = db.Exec(statements)
	r.Must(err)
}

// diagnosis is what doctor says of one check. The clients are left out, since the real ones take seconds to start.
func diagnosis(r *rig.Rig, check string) string {
	r.T.Helper()
	cmd := r.Command("doctor", "--json")
	for _, name := range []string{"CLAUDE", "CODEX", "GEMINI", "PI", "GROK"} {
		cmd.Env = append(slices.Clip(cmd.Env), "BELAY_"+name+"_BIN=missing")
	}
	var findings []doctor.Finding
	r.Must(json.Unmarshal([]byte(r.Finish(cmd).Stdout), &findings))
	var said []string
	for _, each := range findings {
		if each.Check == check {
			said = append(said, fmt.Sprint(each.Status, ": ", each.Detail, " ", wire.Or(each.Remedy, "")))
		}
	}
	return strings.Join(said, "\n")
}

func backupsOf(r *rig.Rig) []backup.Copy { return rig.JSON[[]backup.Copy](r, "backup", "ls") }

func setAside(r *rig.Rig) []backup.Copy { return daemon.Databases(r.State).Main.SetAside() }

func TestANewerDatabaseIsRefusedAndUntouched(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Run("tokens")
	r.Run("down")
	databases := func() map[string]string {
		contents := contentsOf(r, string(r.State))
		maps.DeleteFunc(contents, func(path, _ string) bool { return !strings.Contains(path, ".db") })
		return contents
	}
	for _, path := range []string{r.State.Database(), r.State.HistoryDatabase(), r.State.TokensDatabase()} {
		execute(r, path, `INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, 1); PRAGMA journal_mode = DELETE`)
		before := databases()
		for _, command := range [][]string{{"up"}, {"up", "--foreground"}, {"ls"}, {"run", "--detach", "--", "cat"}} {
			r.Refuses(1, filepath.Base(path)+" is from a newer Belay: it has format 999", command...)
		}
		r.Contains("doctor", diagnosis(r, strings.Replace(filepath.Base(path), "belay.db", "database", 1)), "fault: ", "Upgrade Belay")
		if !maps.Equal(before, databases()) {
			t.Errorf("refusing %s changed a database, or made a file beside one", path)
		}
		execute(r, path, `DELETE FROM goose_db_version WHERE version_id = 999`)
	}

	db := store.Peek(r.State.Database())
	format, _, err := db.Formats(t.Context(), store.Migrations)
	older := store.FormatCopy(r.State.Database(), format)
	r.Must(errors.Join(err, db.CopyTo(t.Context(), older, store.Copied), db.Close()))
	execute(r, r.State.Database(), `INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, 1); CREATE TABLE later (a);
		PRAGMA writable_schema = ON; UPDATE sqlite_schema SET sql = 'CREATE TABLE later (a) IN A LATER SYNTAX' WHERE name = 'later'`)
	newer := bytesOf(r, r.State.Database())
	r.Refuses(1, "`belay backup restore "+filepath.Base(older)+"`", "up")
	r.Run("backup", "restore", filepath.Base(older))
	if aside := setAside(r); len(aside) != 1 || !bytes.Equal(bytesOf(r, aside[0].Path), newer) {
		t.Errorf("going back did not keep the newer database as it was: %v", aside)
	}
	r.Refuses(1, "is from a newer Belay", "backup", "restore", setAside(r)[0].Name)
}

func TestADamagedDatabaseIsSetAsideAndItsBackupOffered(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	path := r.State.Database()
	r.Run("run", "--detach", "--name", "shop", "--", "cat")
	r.Run("room", "create", "board", "shop")
	holder := *r.Agent("shop").HolderPID
	for _, c := range []struct {
		name   string
		damage func()
	}{
		{"a garbage header", func() { scribble(r, path, 0, 100) }},
		{"half of the file", func() { r.Must(os.Truncate(path, int64(len(bytesOf(r, path))/2))) }},
		{"an empty file", func() { r.Must(os.Truncate(path, 0)) }},
		{"a single byte", func() { r.Must(os.Truncate(path, 1)) }},
		{"a page in the middle", func() { scribbleOn(r, path, "landings") }},
	} {
		r.Run("down")
		last := backupsOf(r)[0]
		c.damage()
		damaged := bytesOf(r, path)
		r.Contains(c.name+": doctor", diagnosis(r, "database"), "fault: ", last.Name)
		r.Refuses(1, "so it was not backed up", "backup")

		first := r.Try("ls")
		r.Contains(c.name+": the command", first.Stderr, "belay.db was damaged", "`belay backup restore`", last.Name)
		r.Contains(c.name+": the attention list", r.UntilAttention("database").Detail, last.Name, setAside(r)[0].Path)
		r.Contains(c.name+": doctor", diagnosis(r, "database"), "warning: ", last.Name)
		if first.Code != 0 || !bytes.Equal(bytesOf(r, setAside(r)[0].Path), damaged) {
			t.Fatalf("%s: exit code %d, or the file was not kept as it was", c.name, first.Code)
		} else if a := r.Agent("shop"); wire.Or(a.HolderPID, 0) != holder || strings.Contains(r.Run("room", "ls"), "board") {
			t.Fatalf("%s: want a new database that knows the agent, which is %+v", c.name, a)
		}

		r.Run("down") // This backs up the new database, which is not the one on offer.
		r.Contains(c.name+": the restore", r.Run("backup", "restore"), last.Name)
		r.Contains(c.name+": the rooms", r.Run("room", "ls"), "board")
	}
	r.Contains("doctor", diagnosis(r, "database"), "ok: ")
	r.Run("type", "shop", "still here")
	r.UntilScreen("shop", "still here")
}

func TestDamageIsFoundWhileTheDaemonRuns(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Run("run", "--detach", "--name", "shop", "--", "cat")
	r.Run("down")
	pid, last := *rig.JSON[wire.Status](r, "up").PID, backupsOf(r)[0]
	scribbleOn(r, r.State.Database(), "people") // No loop of the daemon reads it, so the command meets it first.
	r.Refuses(1, "`belay doctor` then names the last backup", "share", "rm", "nobody")
	r.Until("the database is set aside", func() bool { return len(setAside(r)) == 1 })
	item := r.UntilAttention("database")
	r.Contains("the item", item.Detail, last.Name)
	r.Contains("status", r.Try("status").Stderr, last.Name)
	if r.Refuses(1, "nobody", "share", "rm", "nobody"); *rig.JSON[wire.Status](r, "status").PID != pid || !r.Agent("shop").Live() {
		t.Error("the daemon or the agent did not carry on")
	}
	r.Run("attention", "ack", fmt.Sprint(item.ID))
	r.Until("the offer has ended", func() bool { return r.Try("status").Stderr == "" })
}

func TestNothingIsStoredInADatabaseThatHasGone(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	moved := filepath.Join(r.Home, "moved.db")
	for i, takeAway := range []func(string) error{os.Remove, func(path string) error { return os.Rename(path, moved) }} {
		r.Run("room", "create", fmt.Sprint("before", i))
		pid := *rig.JSON[wire.Status](r, "status").PID
		r.Must(takeAway(r.State.Database()))
		r.Until("the daemon has gone", func() bool { return !r.Alive(pid) })
		r.Contains("the log", string(bytesOf(r, r.State.DaemonLog())), "belay.db was deleted, moved or replaced")
		r.Contains("the next command", r.Try("room", "create", fmt.Sprint("after", i)).Stderr, "belay.db was damaged")
		r.Run("down")
		r.Contains("the rooms", r.Run("room", "ls"), fmt.Sprint("after", i))
	}
	r.Run("backup", "restore", moved)
	r.Contains("the rooms of the file that was moved", r.Run("room", "ls"), "before1")
}

func TestABadLogLosesOnlyWhatWasInIt(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Run("room", "create", "board")
	r.Run("down")
	for i := range 4 {
		r.Run("room", "create", fmt.Sprint("late", i))
	}
	r.KillDaemon()
	if result := r.Try("room", "ls"); result.Stderr != "" || !strings.Contains(result.Stdout, "late3") {
		t.Fatalf("a kill was taken for damage: %+v", result)
	}
	r.KillDaemon()
	scribble(r, r.State.Database()+"-wal", 200, 16)
	log := bytesOf(r, r.State.Database()+"-wal")
	result := r.Try("room", "ls")
	r.Contains("the command", result.Stderr+result.Stdout, "write-ahead log is bad", "all but its last changes", "board")
	if !bytes.Equal(bytesOf(r, setAside(r)[0].Path+"-wal"), log) {
		t.Error("the log was not kept")
	}
}

func TestDerivedDatabasesRebuildThemselves(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	writeConversation(r, "Mend the cart")
	r.Run("run", "--detach", "--name", "shop", "--", "cat")
	r.Contains("history", r.Run("history"), "Mend the cart")
	r.Run("tokens")
	r.Run("down")
	scribble(r, r.State.HistoryDatabase(), 0, 100)
	scribbleOn(r, r.State.TokensDatabase(), "sources")
	result := r.Try("history")
	r.Contains("the command", result.Stderr+result.Stdout, "history.db was damaged", "tokens.db was damaged", "Mend the cart")
	r.Run("tokens")
	r.UntilAttention("rebuilt")
	if len(setAside(r)) > 0 || strings.Count(diagnosis(r, "backups"), "was set aside") != 2 {
		t.Errorf("want only the two set aside: %s", diagnosis(r, "backups"))
	}
}

func TestARestoredBackupRepeatsNothing(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Mock.Set("pi", modelmock.State{Mode: modelmock.Hang})
	r.Run("pi", "--detach", "--name", "shop", task)
	r.UntilAsked("pi", task)
	r.Run("handoff", "shop", "--to", "codex")
	held, delayed := send(r, "shop", later), send(r, "shop", "In an hour", "--delay", "3600")
	r.Share()
	made := rig.JSON[backup.Copy](r, "backup")
	if info, err := os.Stat(made.Path); err != nil || info.Mode().Perm() != 0o600 || held.Status != "held" {
		t.Fatalf("want a private backup (%v) of a held message, not %s", err, held.Status)
	}

	r.Mock.Release("pi")
	untilStatus(r, held.ID, "delivered")
	r.UntilAsked("codex", later)
	r.UntilState("shop", "idle")
	r.Run("run", "--detach", "--name", "newcomer", "--", "cat")
	since, before := send(r, "newcomer", "Since the backup"), r.Agent("shop")

	r.Run("backup", "restore", made.Name)
	untilStatus(r, held.ID, "unconfirmed")
	untilStatus(r, delayed.ID, "scheduled")
	r.Contains("the item", r.UntilAttention("database").Detail, "`belay share on`")
	next := send(r, "shop", "After the restore")
	untilStatus(r, next.ID, "delivered") // Whatever was to be repeated has had its turn.
	wantOnce(r, "codex", "After the restore")
	wantOnce(r, "codex", later)
	if after := r.Agent("shop"); after.Leg != 2 || *after.Login != "codex:default" || *after.PID != *before.PID || next.ID <= since.ID {
		t.Errorf("the agent is %+v, and message %d follows %d", after, next.ID, since.ID)
	}
	newcomer := *r.Agent("newcomer").HolderPID
	r.Run("end", "newcomer")
	r.Until("its holder has gone", func() bool { return !r.Alive(newcomer) })
}

func TestARestoredBackupPausesItsCards(t *testing.T) {
	f := floor{newYard(t)}
	f.client("muse", `hold muse; echo mended > cart.js; says done`)
	running := f.add("--task", "Mend the cart", "--chain", "muse", "--queue")
	f.held("muse")
	f.Run("backup")
	made := backupsOf(f.Rig)[0]
	forgotten := f.add("--task", "Count the stock", "--chain", "muse")
	f.Run("backup", "restore", made.Path)
	f.Until("the card is paused", func() bool { return f.card(running).Status == "paused" })
	if next := f.add("--task", "Sweep", "--chain", "muse"); next == forgotten || strings.Count(f.read(f.Home, "muse.runs"), "\n") > 1 {
		t.Errorf("card %s took a forgotten card's number, or the first ran again", next)
	}
}

func TestABadRestoreChangesNothing(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Refuses(1, "there is no database", "backup")
	r.Refuses(1, "there is no backup that can be restored", "backup", "restore")
	if listed := strings.TrimSpace(r.Run("backup", "ls", "--json")); listed != "[]" {
		t.Errorf("got %s", listed)
	}
	pid := *rig.JSON[wire.Status](r, "up").PID
	sound, damaged := rig.JSON[backup.Copy](r, "backup"), rig.JSON[backup.Copy](r, "backup")
	scribbleOn(r, damaged.Path, "agents")
	r.Refuses(1, "is damaged", "backup", "restore", damaged.Name)
	r.Refuses(1, `there is no backup "monday"`, "backup", "restore", "monday")
	r.Refuses(1, "is not a copy of belay.db", "backup", "restore", r.State.HistoryDatabase())
	r.Refuses(2, "is the database itself", "backup", "restore", r.State.Database())
	r.Run("run", "--detach", "--name", "inner", "--", "sh", "-c", `belay backup restore; echo "code $?"; cat`)
	r.UntilScreen("inner", "code 3")
	if *rig.JSON[wire.Status](r, "status").PID != pid || len(setAside(r)) > 0 {
		t.Error("a refused restore stopped the daemon or moved the database")
	}
	r.Contains("the default", r.Run("backup", "restore"), sound.Name)
}
