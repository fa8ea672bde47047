//go:build unix

package headless

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"belay/backend/api/local"
	"belay/backend/attention"
	"belay/backend/client"
	"belay/backend/config"
	"belay/backend/environ"
	"belay/backend/event"
	"belay/backend/fault"
	"belay/backend/history/stores"
	"belay/backend/home"
	"belay/backend/login"
	"belay/backend/shell"
	"belay/backend/store"
	"belay/backend/terminal"
	"belay/backend/usage"
	"belay/fixtures/scratch"
)

var self, _ = os.Executable()

// TestMain makes the test binary stand in for belay, and gives the login shell a home of its own.
func TestMain(m *testing.M) {
	switch append(os.Args, "")[1] {
	case "holder":
		_ = terminal.RunHolder()
	case "token":
		dir, _ := home.Find()
		token, err := local.Client{Home: dir}.Token()
		fmt.Println("got", token, fault.KindOf(err))
	default:
		dir, _ := os.MkdirTemp("", "home")
		defer os.RemoveAll(dir)
		os.Setenv("HOME", dir)
		os.Setenv("SHELL", "/bin/sh")
		m.Run()
	}
}

type bench struct {
	*Service
	t    *testing.T
	ctx  context.Context
	spec Spec
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// setUp makes a shell script both the custom client "muse" and the program of Claude Code.
func setUp(t *testing.T, script string) *bench {
	t.Parallel()
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	root := filepath.Join(t.TempDir(), "é é")
	dir, work, program := home.Dir(filepath.Join(root, "state")), filepath.Join(root, "work"), filepath.Join(root, "agent")
	b := &bench{t: t, ctx: ctx}
	b.write(program, "#!/bin/sh\n"+script)
	b.write(filepath.Join(work, "README"), "")
	b.write(dir.OwnerToken(), "the-owners")
	b.write(dir.File("clients", "muse.json"), fmt.Sprintf(`{"bin": %q, "stdin": "pipe", "args": []}`, program))
	db := must(store.Open(ctx, dir.Database()))
	events := event.New(db)
	logins := &login.Service{Config: config.Source{Home: dir, Clients: login.ClientNames()}, DB: db, Events: events}
	b.Service = &Service{Home: dir, Logins: logins, Usage: usage.New(logins, attention.List{DB: db, Events: events}), Stores: &stores.Service{DB: db}}
	b.restart()
	env := environ.Env{"PATH=/usr/bin:/bin", "HOME=" + root, "SELF=" + self, "MY_API_KEY=correct-horse", "BELAY_CLAUDE_BIN=" + program}
	b.spec = Spec{Dir: dir.File("run"), Agent: "card-1", Leg: 1, Login: "muse:default", Place: must(logins.PlaceOf(work, env)), Prompt: "do it"}
	t.Cleanup(func() {
		b.check(b.End(ctx, b.spec.Dir))
		cancel()
		db.Close()
	})
	return b
}

// restart forgets all that a daemon has in memory.
func (b *bench) restart() {
	b.Service = &Service{Home: b.Home, Belay: self, Logins: b.Logins, Usage: b.Usage, Stores: b.Stores, Shell: &shell.Login{}}
}

func (b *bench) check(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b *bench) write(path, text string) { b.check(scratch.WriteProgram(path, text)) }

func (b *bench) wait() Run { return must(b.Wait(b.ctx, b.spec.Dir, nil)) }

func (b *bench) run() Run {
	b.check(b.Start(b.ctx, b.spec))
	return b.wait()
}

// follow reads the log until it holds some text, or with "" to its end.
func (b *bench) follow(until string) string {
	var text strings.Builder
	for next := int64(0); until == "" || !strings.Contains(text.String(), until); {
		page := must(b.Log(b.ctx, b.spec.Dir, next, true))
		for _, entry := range page.Entries {
			text.WriteString(entry.Text + "\n")
		}
		if next = page.Next; page.Over {
			break
		}
	}
	return text.String()
}

func (b *bench) file(name string) string {
	return string(must(os.ReadFile(filepath.Join(b.spec.Place.Dir, name))))
}

func TestARunStartsOnceAndAnotherDaemonReadsIt(t *testing.T) {
	b := setUp(t, `cat >> starts; echo ready; until [ -e go ]; do sleep 0.05; done; printf '{\r\n"result": "bye"\r\n}'; exit 7`)
	var starts sync.WaitGroup
	for range 3 {
		starts.Go(func() {
			if err := b.Start(b.ctx, b.spec); err != nil {
				t.Error(err)
			}
		})
	}
	starts.Wait()
	b.follow("ready")
	if run := must(b.Look(b.ctx, b.spec.Dir)); run.State != Running {
		t.Fatalf("%+v", run)
	}
	b.restart()
	b.check(os.Remove(b.Home.File("clients", "muse.json")))
	b.write(filepath.Join(b.spec.Place.Dir, "go"), "")
	if run := b.run(); run.State != Exited || run.Code != 7 || run.Result.Message != "bye" || run.Login.Title() != "muse" {
		t.Errorf("%+v", run)
	}
	// A killed daemon's holder may arrive this late.
	late := terminal.Piped{Program: "/bin/sh", Args: []string{"-c", "echo again >> starts"}, Dir: b.spec.Place.Dir, Time: time.Hour, Idle: time.Hour}
	b.check(terminal.Holder{Dir: b.spec.Dir}.StartPiped(b.ctx, self, late))
	b.run()
	if got := b.file("starts") + "|" + b.follow(""); got != "do it|ready\n{\n\"result\": \"bye\"\n}\n" {
		t.Errorf("%q", got)
	}
}

func TestARunThatWasEndedFirstNeverStarts(t *testing.T) {
	b := setUp(t, `echo ran`)
	b.check(b.End(b.ctx, b.spec.Dir))
	if run := b.run(); Judge(run, false, false) != Killed || b.follow("") != "" {
		t.Errorf("%+v", run)
	}
}

func TestNoProcessOutlivesItsRun(t *testing.T) {
	for name, c := range map[string]struct {
		then string
		act  func(*bench, Run)
		want Outcome
	}{
		"exited": {"", func(*bench, Run) {}, NoProgress},
		"ended":  {"sleep 300", func(b *bench, _ Run) { b.check(b.End(b.ctx, b.spec.Dir)) }, Killed},
		"lost":   {"sleep 300", func(b *bench, run Run) { b.check(syscall.Kill(run.HolderPID, syscall.SIGKILL)) }, Interrupted},
	} {
		t.Run(name, func(t *testing.T) {
			b := setUp(t, `(sleep 300 & echo $! > orphan); echo ready; `+c.then)
			b.check(b.Start(b.ctx, b.spec))
			b.follow("ready")
			c.act(b, must(b.Look(b.ctx, b.spec.Dir)))
			if run := b.wait(); Judge(run, false, false) != c.want {
				t.Errorf("%+v", run)
			}
			pid := must(strconv.Atoi(strings.TrimSpace(b.file("orphan"))))
			if stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)); syscall.Kill(pid, 0) == nil && !strings.Contains(string(stat), ") Z") {
				t.Errorf("process %d is left", pid)
			}
		})
	}
}

func TestAStalledRunIsStopped(t *testing.T) {
	for want, c := range map[terminal.Stop]struct {
		script string
		limits Limits
	}{
		StopIdle:   {`sleep 300`, Limits{Idle: 100 * time.Millisecond}},
		StopTime:   {`while sleep 0.05; do echo .; done`, Limits{Time: 200 * time.Millisecond}},
		StopOutput: {`yes | tr -d '\n'`, Limits{Output: 1 << 20}},
	} {
		t.Run(string(want), func(t *testing.T) {
			b := setUp(t, c.script)
			b.spec.Limits = c.limits
			if run := b.run(); run.Stop != want || Judge(run, true, true) != Stalled || run.Reason == "" {
				t.Errorf("%+v", run)
			}
		})
	}
}

func TestASilentRunThatChangesFilesGoesOn(t *testing.T) {
	b := setUp(t, `for i in 1 2 3 4 5 6 7 8 9 10 11 12; do echo $i > README; sleep 0.3; done`)
	b.spec.Idle = 3 * time.Second
	if run := b.run(); run.Stop != "" || run.Code != 0 {
		t.Errorf("%+v", run)
	}
}

func TestTheLogIsInertScrubbedAndPaged(t *testing.T) {
	b := setUp(t, `printf '\033[31mred\033]0;title\007 %s\n' "$MY_API_KEY" >&2; seq 40000; "$SELF" token; echo "{\"result\":\"$MY_API_KEY\"}"`)
	b.spec.Place.Env = b.spec.Place.Env.With(environ.TokenFileVar+"="+b.Home.OwnerToken(), environ.AgentVar+"=")
	run, log := b.run(), b.follow("")
	if !strings.Contains(log, "red [redacted]\n") || strings.Contains(log+run.Result.Message, "horse") || strings.Contains(log, "\x1b") {
		t.Errorf("%.100q and %q", log, run.Result.Message)
	}
	if !strings.Contains(log, "got  refused") {
		t.Errorf("the owner's token was not refused: %q", log[len(log)-100:])
	}
	if first := must(b.Log(b.ctx, b.spec.Dir, 0, false)); !first.More || first.Over || strings.Count(log, "\n") != 40003 {
		t.Errorf("more %v, over %v, %d lines", first.More, first.Over, strings.Count(log, "\n"))
	}
	if _, err := b.Log(b.ctx, b.spec.Dir, 3, false); fault.KindOf(err) != fault.Usage {
		t.Error(err)
	}
}

func TestAWallIsRecordedAndALaterAnswerLiftsIt(t *testing.T) {
	b := setUp(t, `[ -e once ] && exec echo '{"result":"ok"}'; touch once; echo 'Error: usage limit reached. Resets in 2h' >&2; exit 1`)
	run := b.run()
	walls := must(b.Usage.Of(b.ctx, b.spec.Login, time.Now())).Walls
	if Judge(run, false, true) != Walled || len(walls) != 1 || walls[0].ResetsAt.Sub(run.EndedAt).Round(time.Minute) != 2*time.Hour {
		t.Fatalf("%+v %+v", run, walls)
	}
	b.spec.Dir += "2"
	if b.run(); len(must(b.Usage.Of(b.ctx, b.spec.Login, time.Now())).Walls) != 0 {
		t.Error("the wall stands")
	}
}

func TestABuiltInClientsConversationIsRecordedOnce(t *testing.T) {
	b := setUp(t, `echo ready >&2; echo '{"type":"system","subtype":"init","session_id":"abc"}'; exec sleep 300`)
	b.spec.Login = "claude:default"
	b.check(b.Start(b.ctx, b.spec))
	for must(b.Look(b.ctx, b.spec.Dir)).Result.Conversation.ID == "" {
		b.check(terminal.Holder{Dir: b.spec.Dir}.AwaitPiped(b.ctx, 0))
	}
	b.check(os.Remove(filepath.Join(b.spec.Dir, foldFile))) // As if the daemon had died before it stored this.
	b.check(b.End(b.ctx, b.spec.Dir))
	run, legs := b.wait(), must(b.Stores.Legs(b.ctx))
	if len(legs) != 1 || legs[0].Key() != "claude:abc" || legs[0].Agent != "card-1" || run.Level != client.LevelEdit || b.follow("") != "ready\n" {
		t.Errorf("%+v %+v %q", legs, run, b.follow(""))
	}
}

func TestAProgramThatCannotStart(t *testing.T) {
	b := setUp(t, ``)
	b.spec.Place.Dir += "-gone"
	if run := b.run(); Judge(run, false, false) != LaunchFailed || !strings.Contains(run.Reason, "is not a folder") {
		t.Errorf("%+v", run)
	}
	b.spec.Place.Env = b.spec.Place.Env.With("BELAY_MUSE_BIN=nowhere")
	if ready := b.Check(b.ctx, b.spec.Login, b.spec.Place, login.Fresh); !ready.Missing || !strings.Contains(ready.Problem, "BELAY_MUSE_BIN") {
		t.Errorf("%+v", ready)
	}
}
