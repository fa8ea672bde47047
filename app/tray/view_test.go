package main

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"belay/backend/api/wire"
)

func TestLongListsAreCutAndEndedAgentsLeftOut(t *testing.T) {
	s := state{agents: []wire.Agent{{Name: "old", State: "ended"}, {Name: "build", State: "working"}}}
	for i := range 25 {
		s.attention = append(s.attention, wire.Attention{Title: fmt.Sprint("item ", i), Agent: new("shop")})
	}
	menu := rows(s, "", time.Now())
	if want := (row{label: "item 24", action: openBoard, agent: "shop"}); menu[0] != want {
		t.Errorf("the first row is %v, want the latest item", menu[0])
	}
	want := []row{
		{label: "15 more on the board", action: openBoard}, {},
		{label: "build · working", action: openBoard, agent: "build"}, {},
		{label: "Open board", action: openBoard}, {label: "Quit", action: quitTray},
	}
	if got := menu[maxRowsPerList:]; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestHeldMessagesAreCountedOnTheirAgent(t *testing.T) {
	menu := rows(state{
		agents: []wire.Agent{{Name: "shop", State: "idle"}, {Name: "old", State: "lost"}},
		messages: []wire.Message{
			{To: "shop", Status: "scheduled"}, {To: "shop", Status: "held", Detail: new("a dialog is open")},
			{To: "old", Status: "held"}, {To: "shop", Status: "held"}, {To: "shop", Status: "unconfirmed"},
		},
	}, "", time.Now())
	if menu[2].label != "shop · idle · 2 held: a dialog is open" || menu[3].label != "old · lost · 1 held" {
		t.Errorf("the menu is %v", menu)
	}
}

func TestEachBadgeHasItsOwnIcon(t *testing.T) {
	badges := []badge{{down: true}, {failed: true}}
	for count := range 11 {
		badges = append(badges, badge{count: count})
	}
	drawn := map[string]badge{}
	for _, b := range badges {
		picture := b.draw()
		if other, taken := drawn[string(picture.Pix)]; taken {
			t.Errorf("%+v looks like %+v", b, other)
		}
		drawn[string(picture.Pix)] = b
		for i := 3; i < len(picture.Pix); i += 4 {
			if alpha := picture.Pix[i]; alpha != 0 && alpha != 0xff {
				t.Fatalf("%+v has a translucent pixel", b)
			}
		}
	}
}

func TestNotificationText(t *testing.T) {
	for _, c := range []struct{ goos, text, title, body string }{
		{"linux", "<b>a & b</b>", "<b>a & b</b>", "&lt;b&gt;a &amp; b&lt;/b&gt;"},
		{"linux", `--help \074`, `‐-help \074`, "‐-help ∖074"},
		{"windows", "$(date) `n ]]>\n\"@", `＄(date) 'n ]] > "@`, `＄(date) 'n ]] > "@`},
		{"darwin", "a\x1b[2J\u202eb", "ab", "ab"},
	} {
		if title, body := notificationText(c.goos, c.text, c.text); title != c.title || body != c.body {
			t.Errorf("%q on %s: got %q and %q, want %q and %q", c.text, c.goos, title, body, c.title, c.body)
		}
	}
}

func TestMenuText(t *testing.T) {
	for goos, want := range map[string]string{"linux": "a__b & c", "windows": "a_b && c", "darwin": "a_b & c"} {
		if got := menuText(goos, "a_b\t& c"); got != want {
			t.Errorf("on %s: got %q, want %q", goos, got, want)
		}
	}
}
