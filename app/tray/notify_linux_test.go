package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"belay/backend/api/wire"
	"belay/fixtures/scratch"
)

func (s session) awaitFile(path, text string) {
	s.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		if got, _ := os.ReadFile(path); strings.Contains(string(got), text) {
			return
		} else if time.Now().After(deadline) {
			s.t.Fatalf("%s holds %q, want %q", path, got, text)
		}
	}
}

// awaitTold waits until the tray has dealt with an item for good.
func (s session) awaitTold(id string) { s.awaitFile(s.daemon.home.File("tray-notified"), id) }

func TestABurstIsOneNotificationAndAClickOpensIt(t *testing.T) {
	s := newSession(t)
	must(t, scratch.WriteProgram(filepath.Join(s.path, "xdg-open"), "#!/bin/sh\n"))
	s.startTray()
	raise := func(items ...wire.Attention) {
		s.daemon.change(func(now *state) {
			for _, item := range items {
				item.Since = time.Now()
				now.attention = append(now.attention, item)
			}
		})
	}
	clearAll := func() { s.daemon.change(func(now *state) { now.attention = nil }) }

	raise(wire.Attention{ID: 1, Title: "<b>one</b>"}, wire.Attention{ID: 2, Title: "two"}, wire.Attention{ID: 3, Title: "three"})
	if got := s.AwaitNotification("3 items need you").Body; got != "&lt;b&gt;one&lt;/b&gt;\ntwo\nthree" {
		t.Errorf("the fold says %q", got)
	}
	clearAll()
	s.AwaitClosed("3 items need you")

	raise(wire.Attention{ID: 4, Title: "Card 7 waits", Card: new(int64(7))})
	s.ClickNotification("Card 7 waits")
	s.awaitFile(s.daemon.home.File("open-board.html"), "/cards/7")

	unlock := s.Lock()
	s.daemon.change(func(now *state) { now.attention = []wire.Attention{{ID: 5, Title: "gone", Since: time.Now()}} })
	s.daemon.change(func(now *state) { now.attention = []wire.Attention{{ID: 6, Title: "stays", Since: time.Now()}} })
	unlock()
	s.wantNotifications("3 items need you", "Card 7 waits", "While you were away: 1 item needs you, 1 cleared")
}
