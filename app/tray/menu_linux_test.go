package main

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"belay/backend/api/wire"
	"belay/fixtures/fakedesktop"
	"belay/fixtures/scratch"
)

func (s session) wantIcon(want badge, texts ...string) {
	s.t.Helper()
	var argb []byte
	for pixel := range slices.Chunk(want.draw().Pix, 4) {
		argb = append(argb, pixel[3], pixel[0], pixel[1], pixel[2])
	}
	if tray := s.AwaitTray(texts...); !bytes.Equal(tray.Icon, argb) {
		s.t.Errorf("the icon is not %+v in %v", want, tray)
	}
}

// wantOpened clicks, and reads where a stand-in for the browser was sent.
func (s session) wantOpened(place string, path ...string) {
	s.t.Helper()
	opener := "#!/bin/sh\n/bin/mv \"$1\" \"$HOME/page\"\n"
	must(s.t, scratch.WriteProgram(filepath.Join(s.path, "xdg-open"), opener))
	s.Click(path...)
	var page []byte
	for deadline := time.Now().Add(time.Minute); page == nil && time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		page, _ = os.ReadFile(filepath.Join(s.path, "page"))
	}
	if !bytes.Contains(page, []byte(`/secret/`+place+`"`)) {
		s.t.Fatalf("%q opened %s, want %s", path, page, place)
	}
	must(s.t, os.Remove(filepath.Join(s.path, "page")))
}

func TestTheIconAndTheMenuFollowTheDaemon(t *testing.T) {
	s := newSession(t)
	s.startTray()
	s.wantIcon(badge{look: working}, "working; nothing needs you", "Quit (1 agent and the daemon keep running)")
	s.daemon.change(func(now *state) { now.agents[0].State, now.agents[0].Dir = "idle", "/code/my café" })
	s.wantIcon(badge{look: calm}, "Belay: nothing needs you")
	s.wantOpened("/?new=%2Fcode%2Fmy+caf%C3%A9", "New agent in", "my café (/code)")

	s.daemon.change(func(now *state) {
		window := wire.Window{Name: "5h", UsedPercent: 91, ResetsAt: new(time.Now().Add(50*time.Hour + 30*time.Minute))}
		now.usage = []wire.Usage{{Login: "claude:default", Title: "Claude Code", Seen: true, Windows: []wire.Window{window}}}
	})
	s.wantIcon(badge{look: nearWall}, "near its wall", "Claude Code · 5h 91%, resets in 2d 2h")
	s.wantOpened("/usage", "Claude Code · ")

	s.daemon.change(func(now *state) {
		hostile := "<b>_Quit</b> &Save &amp;\r\n\x1b[31m\u202etxt.exe\u2066\u200f\x00\tCtrl+Q"
		now.attention = []wire.Attention{{ID: 1, Kind: "card-review", Card: new(int64(7)), Title: hostile}}
	})
	s.wantIcon(badge{needsYou, 1}, "1 item needs you")
	// A label is not markup, and a doubled underscore is the protocol's way to write one.
	if got, want := s.AwaitTray().Menu[0].Label, "<b>__Quit</b> &Save &amp; txt.exe Ctrl+Q"; got != want {
		t.Errorf("the title arrived as %q, want %q", got, want)
	}
	s.wantOpened("/cards/7", "txt.exe")

	s.daemon.stop()
	s.wantIcon(badge{look: away}, "no connection", "not running")
	s.Click("Start the daemon")
	s.AwaitTray("Could not start the daemon: belay is not beside")
	s.daemon.start()
	s.wantIcon(badge{needsYou, 1}, "1 item needs you")
}

func TestAClickAsksTheDaemonAndShowsItsRefusal(t *testing.T) {
	s := newSession(t)
	s.daemon.change(func(now *state) { now.usage = []wire.Usage{{Login: "codex:work", Title: "Codex", Seen: true}} })
	s.startTray()
	for shown, path := range map[string][]string{
		"Could not interrupt shop: refused POST /api/v1/agents/shop/interrupt": {"shop · ", "Interrupt"},
		`/agents/shop/handoffs {"to":"codex:work"}`:                            {"shop · ", "Hand off to", "Codex"},
		"Could not end shop: refused POST /api/v1/agents/shop/end":             {"shop · ", "End", "every process"},
		wire.PauseSetting + ` {"value":"resumed"}`:                             {"Pause notifications", "Until resumed"},
	} {
		s.Click(path...)
		s.wantIcon(badge{look: failed}, shown, "something failed")
		s.Click(shown)
		s.wantIcon(badge{look: working}, "nothing needs you")
	}
}

func TestAnOpenMenuHoldsStill(t *testing.T) {
	s := newSession(t)
	s.daemon.raise(1, "first", "")
	s.startTray()
	before := s.AwaitTray("1 item")
	s.OpenMenu()
	s.daemon.change(func(now *state) { now.agents[0].State = "idle" })
	s.AwaitTray("shop · claude:default · idle")
	s.daemon.change(func(now *state) { now.attention = []wire.Attention{{ID: 2, Title: "second"}, {ID: 3, Title: "third"}} })
	open := s.AwaitTray("2 items")
	if !slices.EqualFunc(before.Menu, open.Menu, func(a, b fakedesktop.MenuItem) bool { return a.ID == b.ID }) {
		t.Errorf("the rows moved from %v to %v", before, open)
	}
	if gone := open.Menu[0]; gone.Label != "first" || gone.Enabled {
		t.Errorf("the item that has gone is %+v, want it greyed out", gone)
	}
	s.OpenMenu()
	s.AwaitTray("second", "third")
}
