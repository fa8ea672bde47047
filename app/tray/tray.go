package main

import (
	"context"
	"log"
	"os"

	"fyne.io/systray"

	"belay/backend/api/local"
	"belay/backend/desktop"
)

// tray joins the daemon's state to the icon, the menu and the notifications. Only serve touches its fields.
type tray struct {
	client   local.Client
	quit     func()
	notifier *notifier
	menu     menu

	state   state
	failure string // of the latest click or notification
	badge   *badge
}

func newTray(client local.Client, quit func()) *tray {
	return &tray{
		client:   client,
		quit:     quit,
		notifier: newNotifier(client.Home.File("tray-notified.json"), showNotification),
		menu:     menu{clicks: make(chan *systray.MenuItem)},
	}
}

func (t *tray) serve(ctx context.Context) {
	states := make(chan state)
	go follow(ctx, t.client, func(s state) { states <- s })
	opened := make(chan error)
	for {
		select {
		case <-ctx.Done():
			return
		case t.state = <-states:
			if t.state.err == nil {
				t.fail("Could not notify", t.notifier.update(t.state.attention, t.state.status.Notifications))
			}
		case item := <-t.menu.clicks:
			t.failure = ""
			switch clicked := t.menu.rowOf(item); clicked.action {
			case quitTray:
				t.quit()
			case openBoard:
				go func() { opened <- desktop.OpenBoard(ctx, os.Environ(), t.client, clicked.agent) }()
			}
		case err := <-opened:
			if err != nil {
				// The menu has closed by now, so the click would seem to have done nothing.
				t.fail("Could not open the board", err)
				_ = showNotification("Could not open the board", err.Error())
			}
		}
		if ctx.Err() == nil {
			t.draw()
		}
	}
}

// fail keeps a failure at the top of the menu until the next click.
func (t *tray) fail(what string, err error) {
	if err != nil {
		t.failure = what + ": " + err.Error()
		log.Print(t.failure)
	}
}

func (t *tray) draw() {
	t.menu.show(rows(t.state, t.failure))
	next := badge{count: len(t.state.attention), down: t.state.err != nil, failed: t.failure != ""}
	if t.badge == nil || *t.badge != next {
		t.badge = &next
		systray.SetIcon(next.icon())
		systray.SetTooltip(next.tooltip())
	}
}
