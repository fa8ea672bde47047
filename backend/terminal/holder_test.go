//go:build unix

package terminal

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"belay/backend/fault"
	"belay/backend/proc"
	"belay/backend/screen"
	"belay/backend/terminal/socket"
	"belay/fixtures/scratch"
)

func TestAProgramThatExitsClosesTheHolder(t *testing.T) {
	t.Parallel()
	for script, code := range map[string]int{"exit 3": 3, "kill -9 $$": 137} {
		r := newRig(t)
		holder := r.info().PID
		r.run("seq 5000; " + script)
		r.records(fmt.Sprintf("one started 0, one exited %d, one closed %[1]d.", code))
		until(t, "gone", func() string { return state(holder) })
		_, err := r.Info(t.Context())
		equal(t, "error", err, ErrGone)
		equal(t, "last row of the saved screen", r.screen().Row(22), "5000")
	}
}

func TestALegStartsOnce(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	leg := r.leg("one", `printf %s "$1$SECRET" | od -An -tx1; cat`)
	leg.Args, leg.Banner = append(leg.Args, "sh", "\xe9"), "Taking \x1b[31mover\a\nnow"
	pid := r.start(leg)
	equal(t, "pid of the repeat", r.start(leg), pid)
	r.shows("e9")
	equal(t, "screen", strings.Join(strings.Fields(r.screen().Text()), " "), "Taking over now e9")
	equal(t, "banner's style", r.screen().Cell(8, 0).Style, screen.Style{})
	info := r.info()
	equal(t, "info", fmt.Sprint(info.Leg, info.LegPID, info.Env), fmt.Sprint("one", pid, []string{"SECRET=hunter\xe92"}))
	_, err := r.StartLeg(t.Context(), r.leg("two", "true"))
	equal(t, "a second leg", fault.KindOf(err), fault.Refused)
	equal(t, "a line over the program", fault.KindOf(r.Say(t.Context(), "hello")), fault.Refused)
}

func TestALegThatCannotStartLeavesTheHolderUsable(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	must(t, scratch.WriteProgram(filepath.Join(r.work, "junk"), "\x00\x01"))
	for want, leg := range map[string]Leg{
		"nothing is not on PATH": {ID: "a", Program: "nothing", Env: testEnv, Dir: r.work, AwaitViewer: true},
		"not a folder":           {ID: "b", Program: "sh", Env: testEnv, Dir: filepath.Join(r.work, "none")},
		"run ./junk":             {ID: "c", Program: "./junk", Env: testEnv, Dir: r.work},
	} {
		for range 2 {
			if _, err := r.StartLeg(t.Context(), leg); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
	}
	r.run("echo fine; cat")
	r.shows("fine")
}

// jobs starts a plain job, a deaf one, one in its own session, and an orphan that keeps nothing of its environment.
const jobs = `
sleep 300 & echo $! >>jobs
sh -c 'trap "" TERM HUP; echo $$ >>jobs; exec sleep 300' &
(perl -MPOSIX -e 'setsid; exec @ARGV' sh -c 'echo $$ >>jobs; exec sleep 300' &)
(env -i /bin/sh -c 'trap "" HUP; echo $$ >>jobs; exec /bin/sleep 300' &)
"$SELF" daemon >daemon
until [ $(wc -l <jobs) -ge 4 ]; do sleep 0.01; done
`

func (r rig) onlyTheDaemonIsLeft() {
	r.t.Helper()
	for _, pid := range r.pids("jobs") {
		equal(r.t, fmt.Sprint("job ", pid), state(pid), "gone")
	}
	daemon := r.pids("daemon")[0]
	if state(daemon) == "gone" {
		r.t.Fatal("Belay's own detached process was ended")
	}
	must(r.t, syscall.Kill(daemon, syscall.SIGKILL))
}

func TestEndLegEndsTheTreeAndResetsTheTerminal(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.run(jobs + `stty raw -echo; printf '\033[?1049h\033[?2004h\033[>7u\033]0;old\007\033]9;old\007draft'; sleep 300`)
	r.shows("draft")
	r.press("unread")
	for range 2 {
		last, err := r.EndLeg(t.Context(), "one")
		must(t, err)
		equal(t, "screen before the end", last.Text(), "draft")
	}
	r.onlyTheDaemonIsLeft()
	r.records("one exited 143!.")
	must(t, r.Say(t.Context(), "between"))
	r.start(r.leg("two", `read line; echo "got $line"; cat`))
	r.press("new\r")
	r.shows("between\nnew\ngot new")
	if s := r.screen(); s.Modes != (screen.Modes{}) || s.Title != "" || len(s.Signals) > 0 {
		t.Errorf("the first leg left %+v", s)
	}
	must(t, r.Close(t.Context(), 9))
	r.records("two exited 143!, two closed 9!.")
}

func TestSweepEndsWhatAKilledHolderLeft(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.run(jobs + "echo ready; wait")
	r.shows("ready")
	equal(t, "sweeping a live holder", fault.KindOf(r.Sweep()), fault.Refused)
	must(t, syscall.Kill(r.info().PID, syscall.SIGKILL))
	must(t, r.Sweep())
	r.onlyTheDaemonIsLeft()
	_, err := r.Snapshot(t.Context())
	equal(t, "error", err, ErrGone)

	next := rigIn(t, r.Dir)
	next.start(next.leg("two", "true"))
	next.records("one started 0, two started 0")
}

func TestSweepSparesAProcessThatReusedThePID(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.run("cat")
	var tree proc.Tree
	record, _ := os.ReadFile(r.file(treeFile))
	must(t, json.Unmarshal(record, &tree))
	must(t, r.Close(t.Context(), 0))

	stranger := exec.CommandContext(t.Context(), "sleep", "300")
	must(t, stranger.Start())
	go func() { _ = stranger.Wait() }()
	tree.PID, tree.Started = stranger.Process.Pid, tree.Started-1
	record, _ = json.Marshal(&tree)
	must(t, os.WriteFile(r.file(treeFile), record, 0o600))
	if must(t, r.Sweep()); state(stranger.Process.Pid) == "gone" {
		t.Error("it was ended")
	}
}

func TestProbation(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	for _, id := range []string{"one", "two"} {
		leg := r.leg(id, "exit 4")
		leg.Probation = true
		r.start(leg)
		r.records(id + " exited 4.")
	}
	must(t, r.Confirm(t.Context(), "one"))
	equal(t, "leg", r.info().Leg, "two")
	must(t, r.Confirm(t.Context(), "two"))
	r.records("two exited 4, two closed 4.")

	r = newRig(t)
	leg := r.leg("one", "read line; exit 5")
	leg.Probation = true
	r.start(leg)
	must(t, r.Confirm(t.Context(), "one"))
	r.press("\r")
	r.records("one exited 5, one closed 5.")
}

func TestCtrlCBetweenLegsClosesTheHolder(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	equal(t, "other keys", fault.KindOf(r.Write(t.Context(), []byte("x"))), fault.Refused)
	r.press("\x03")
	r.records(" closed 130")
}

func TestAProgramThatDoesNotReadCanBeEnded(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.run("stty raw -echo; echo ready; sleep 300")
	r.shows("ready")
	var err error
	for err == nil {
		err = r.Write(t.Context(), make([]byte, 64<<10))
	}
	equal(t, "a full keyboard", fault.KindOf(err), fault.Refused)
	equal(t, "too much at once", fault.KindOf(r.Write(t.Context(), make([]byte, MaxWrite+1))), fault.Usage)
	_, err = r.EndLeg(t.Context(), "one")
	must(t, err)
	r.start(r.leg("two", `read line; echo "got $line."; cat`))
	r.press("new\r")
	r.shows("got new.")
}

func TestReportsInAVeryLongFolderArePrivate(t *testing.T) {
	t.Parallel()
	r := rigIn(t, filepath.Join(t.TempDir(), strings.Repeat("long ", 40), strings.Repeat("é", 100)))
	r.run("cat")
	payload := bytes.Repeat([]byte("{\n\xff}"), MaxPayload/4)
	// Report would give up on this much, when the race detector and other tests slow it.
	must(t, r.do(t.Context(), request{Op: opReport, Leg: Leg{ID: "one"}, Kind: Hook, Data: payload}))
	if Report(r.Address(), "one", Hook, append(payload, 0)) == nil || Report(r.Address(), "one", Closed, nil) == nil {
		t.Error("a bad report was taken")
	}
	must(t, filepath.Walk(r.Dir, func(path string, info fs.FileInfo, _ error) error {
		if content, _ := os.ReadFile(path); info.Mode().Perm()&0o077 != 0 || bytes.Contains(content, []byte("hunter")) {
			t.Errorf("%s is open to others or holds the environment", path)
		}
		return nil
	}))
	must(t, r.Ack(t.Context(), 1))
	entries, err := r.Journal(0)
	if must(t, err); len(entries) != 1 || entries[0].Seq != 2 || !bytes.Equal(entries[0].Payload, payload) {
		t.Errorf("got %d entries, want the report alone", len(entries))
	}
	must(t, r.Close(t.Context(), 0))
	equal(t, "error", Report(r.Address(), "one", Hook, nil), ErrGone)
}

func TestWatch(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.run("cat")
	steps := []func(){
		func() { r.press("x") },
		func() { must(t, Report(r.Address(), "one", Hook, nil)) },
		func() { must(t, r.Close(t.Context(), 0)) },
	}
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	equal(t, "error", r.Watch(ctx, func() {
		if len(steps) > 0 {
			steps[0]()
			steps = steps[1:]
		}
	}), ErrGone)
	equal(t, "error with no holder", r.Watch(ctx, func() {}), ErrGone)
	equal(t, "error when cancelled", newRig(t).Watch(ctx, cancel), context.Canceled)
}

func TestAPausedWatchHearsOfTheJournalAlone(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.run("cat")
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	calls, reported := 0, make(chan struct{})
	equal(t, "error", r.WatchPaced(ctx, func() time.Duration {
		switch calls++; calls {
		case 1:
			must(t, Report(r.Address(), "one", Hook, nil))
		case 2:
			r.press("x")
			time.AfterFunc(3*watchEvery, func() {
				close(reported)
				_ = Report(r.Address(), "one", Hook, nil) // The watch would time out.
			})
		default:
			select {
			case <-reported:
			default:
				t.Error("the screen woke it")
			}
			cancel()
		}
		return time.Hour
	}), context.Canceled)
}

func TestAHolderWhosePreparationFailsIsNotLeftRunning(t *testing.T) {
	t.Parallel()
	dir, failure := t.TempDir(), errors.New("no such login")
	_, err := SpawnAfter(t.Context(), self, Config{Dir: dir}, func() error { return failure })
	equal(t, "error", err, failure)
	_, err = Holder{dir}.Info(t.Context())
	equal(t, "the holder", err, ErrGone)
}

func TestSpawnExplainsAFailure(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	for want, cfg := range map[string]Config{"still running": {Dir: r.Dir}, "cannot be 9999x40": {Dir: t.TempDir(), Cols: 9999}} {
		if _, err := spawn(t, cfg); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	r.info()
}

func TestARequestFromANewerBelayIsExplained(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	equal(t, "an unknown operation", fault.KindOf(r.do(t.Context(), request{Op: "new"})), fault.Refused)
	conn, err := socket.Dial(t.Context(), r.Address())
	must(t, err)
	defer conn.Close()
	var res response
	if must(t, errors.Join(conn.Send(version+1, nil), receive(conn, &res))); !strings.Contains(res.Error, "protocol") {
		t.Errorf("got %+v", res)
	}
}
