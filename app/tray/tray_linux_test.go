package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"belay/backend/api/wire"
	"belay/backend/desktop"
	"belay/backend/environ"
	"belay/backend/home"
	"belay/fixtures/fakedesktop"
	"belay/fixtures/scratch"
)

// The test program doubles as the tray.
func TestMain(m *testing.M) {
	if os.Getenv("BE_THE_TRAY") != "" {
		main()
		return
	}
	m.Run()
}

type session struct {
	*fakedesktop.Desktop
	t      *testing.T
	daemon *scriptedDaemon
	path   string // the tray's whole PATH
}

// newSession has a daemon with one agent, and no tray yet.
func newSession(t *testing.T) session {
	t.Parallel()
	daemon := &scriptedDaemon{t: t, home: home.Dir(t.TempDir()), changed: make(chan struct{})}
	daemon.state.status.Notifications = true
	daemon.state.agents = []wire.Agent{{Name: "shop", Login: new("claude:default"), State: "working"}}
	daemon.start()
	return session{Desktop: fakedesktop.Start(t), t: t, daemon: daemon, path: t.TempDir()}
}

func (s session) trayCommand() *exec.Cmd {
	cmd := exec.CommandContext(s.t.Context(), os.Args[0])
	cmd.Env = s.Env.With("BE_THE_TRAY=1", "HOME="+s.path, "PATH="+s.path, environ.HomeVar+"="+string(s.daemon.home))
	return cmd
}

// startTray returns a function that waits for the tray to exit, and checks that it did so cleanly.
func (s session) startTray() (awaitExit func()) {
	cmd := s.trayCommand()
	must(s.t, cmd.Start())
	exited := make(chan struct{})
	var err error
	go func() { err = cmd.Wait(); close(exited) }()
	s.t.Cleanup(func() { <-exited })
	s.AwaitTray("Belay: ", "Quit")
	return func() {
		select {
		case <-exited:
			must(s.t, err)
		case <-time.After(time.Minute):
			s.t.Fatal("the tray is still running")
		}
	}
}

func (s session) wantNotifications(titles ...string) {
	s.t.Helper()
	s.AwaitNotification(titles[len(titles)-1])
	var got []string
	for _, shown := range s.Notifications() {
		got = append(got, shown.Title)
	}
	if !slices.Equal(got, titles) {
		s.t.Fatalf("notified of %q, want %q", got, titles)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestEachItemNotifiesOnce(t *testing.T) {
	s := newSession(t)
	awaitExit := s.startTray()
	calm := s.AwaitTray("nothing needs you", "shop · claude:default · working")

	s.daemon.raise(1, "walled", "")
	s.AwaitNotification("walled")
	s.daemon.raise(1, "handed off", "")
	if one := s.AwaitTray("1 item", "handed off"); bytes.Equal(one.Icon, calm.Icon) {
		t.Error("the icon did not change")
	}

	s.daemon.stop()
	if down := s.AwaitTray("no connection", "not running"); bytes.Equal(down.Icon, calm.Icon) || down.Shows("shop") {
		t.Errorf("the tray looks well with no daemon: %v", down)
	}
	s.daemon.raise(2, "while the daemon was down", "")
	s.daemon.start()
	s.AwaitTray("2 items")
	s.awaitTold("2")

	must(t, desktop.StopTray(s.daemon.home))
	awaitExit()
	s.daemon.raise(3, "while the tray was down", "")
	s.startTray()
	s.AwaitTray("3 items")
	s.awaitTold("3")

	s.daemon.change(func(now *state) { now.attention = nil })
	if cleared := s.AwaitTray("nothing needs you"); !bytes.Equal(cleared.Icon, calm.Icon) {
		t.Error("the icon kept its count")
	}
	s.wantNotifications("walled", "while the daemon was down", "while the tray was down")
}

func TestAgentTextArrivesInert(t *testing.T) {
	s := newSession(t)
	s.startTray()
	s.daemon.raise(1, "my_agent\x1b[31m asks\n", `<a href="x">a & b</a>`)
	s.AwaitTray("my__agent asks")
	want := fakedesktop.Notification{App: "Belay", Title: "my_agent asks", Body: `&lt;a href="x"&gt;a &amp; b&lt;/a&gt;`, Clickable: true}
	if got := s.AwaitNotification("asks"); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestClickOpensTheBoardAtTheAgentOrSaysWhyNot(t *testing.T) {
	s := newSession(t)
	s.startTray()
	s.Click("shop · ", "Open")
	s.AwaitTray("Could not open the board", "xdg-open is not on PATH", "something failed")
	s.wantNotifications("Could not open the board")

	opener := "#!/bin/sh\nprintf %s \"$*\" >\"$HOME/part\" && /bin/mv \"$HOME/part\" \"$HOME/opened\"\n"
	must(t, scratch.WriteProgram(filepath.Join(s.path, "xdg-open"), opener))
	s.Click("shop · ", "Open")
	s.AwaitTray("nothing needs you")
	var argument []byte
	for deadline := time.Now().Add(time.Minute); argument == nil && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
		argument, _ = os.ReadFile(filepath.Join(s.path, "opened"))
	}
	page, err := os.ReadFile(string(argument))
	must(t, err)
	if !bytes.Contains(page, []byte("url=http://localhost/secret/shop")) {
		t.Errorf("the browser got %s", page)
	}
	if info, _ := os.Stat(string(argument)); info.Mode().Perm() != 0o600 {
		t.Errorf("the page with the link has mode %v", info.Mode())
	}
}

func TestTheCountdownMovesWithNoEvent(t *testing.T) {
	s := newSession(t)
	s.startTray()
	s.daemon.change(func(now *state) {
		now.attention = []wire.Attention{
			{ID: 1, Title: "later", Until: new(time.Now().Add(74*time.Hour + 30*time.Minute))},
			{ID: 2, Title: "sooner", Until: new(time.Now().Add(2 * time.Second))},
		}
	})
	s.AwaitTray("2 items need you; work resumes now", "sooner · resumes now", "later · resumes in 3d 2h")
}

func TestFailedNotificationShowsInTheMenu(t *testing.T) {
	s := newSession(t)
	s.StopNotifications()
	s.startTray()
	s.daemon.raise(1, "walled", "")
	s.AwaitTray("Could not notify", "walled")
}

func TestSecondTrayLeavesTheFirst(t *testing.T) {
	s := newSession(t)
	s.startTray()
	output, err := s.trayCommand().Output()
	if err != nil || strings.TrimSpace(string(output)) != desktop.TrayReady {
		t.Errorf("the second tray said %q, %v", output, err)
	}
	s.daemon.raise(1, "walled", "")
	s.AwaitTray("walled")
	s.wantNotifications("walled")
}

func TestTrayEnds(t *testing.T) {
	for name, end := range map[string]func(session){
		"on Quit":               func(s session) { s.Click("Quit") },
		"with the session":      func(s session) { s.LogOut() },
		"with its state folder": func(s session) { must(s.t, os.RemoveAll(string(s.daemon.home))) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newSession(t)
			awaitExit := s.startTray()
			end(s)
			awaitExit()
		})
	}
}

func TestNoBusIsAnError(t *testing.T) {
	s := newSession(t)
	s.LogOut()
	if output, err := s.trayCommand().Output(); err == nil || !bytes.Contains(output, []byte("no D-Bus session")) {
		t.Errorf("the tray said %q, %v", output, err)
	}
}
