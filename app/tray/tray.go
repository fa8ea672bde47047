package main

import (
	"context"
	"log"
	"os"
	"time"

	"fyne.io/systray"

	"belay/backend/api/local"
	"belay/backend/api/wire"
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
	tooltip string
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
	failures := make(chan clickFailure)
	for {
		var tick <-chan time.Time
		if soonest(t.state.attention) != nil {
			tick = time.After(time.Second)
		}
		select {
		case <-tick:
		case <-ctx.Done():
			return
		case t.state = <-states:
			if t.state.err == nil {
				t.fail("Could not notify", t.notifier.update(t.state.attention, t.state.status.Notifications))
			}
		case item := <-t.menu.clicks:
			t.failure = ""
			if clicked := t.menu.rowOf(item); clicked.action == quitTray {
				t.quit()
			} else {
				go func() {
					if failure := obey(ctx, t.client, clicked); failure.err != nil {
						failures <- failure
					}
				}()
			}
		case failure := <-failures:
			// The menu has closed by now, so the click would seem to have done nothing.
			t.fail(failure.what, failure.err)
			_ = showNotification(failure.what, failure.err.Error())
		}
		if ctx.Err() == nil {
			t.draw()
		}
	}
}

type clickFailure struct {
	what string
	err  error
}

func obey(ctx context.Context, client local.Client, clicked row) clickFailure {
	switch clicked.action {
	case openBoard:
		return clickFailure{"Could not open the board", desktop.OpenBoard(ctx, os.Environ(), client, clicked.agent)}
	case handBack:
		_, err := client.Handoff(ctx, clicked.agent, wire.HandoffRequest{To: clicked.login})
		return clickFailure{"Could not go back", err}
	}
	return clickFailure{}
}

// fail keeps a failure at the top of the menu until the next click.
func (t *tray) fail(what string, err error) {
	if err != nil {
		t.failure = what + ": " + err.Error()
		log.Print(t.failure)
	}
}

func (t *tray) draw() {
	now := time.Now()
	t.menu.show(rows(t.state, t.failure, now))
	next := badge{count: len(t.state.attention), down: t.state.err != nil, failed: t.failure != ""}
	if t.badge == nil || *t.badge != next {
		t.badge = &next
		systray.SetIcon(next.icon())
	}
	tooltip := next.tooltip()
	if until := soonest(t.state.attention); until != nil {
		tooltip += "; work " + countdown(*until, now)
	}
	if tooltip != t.tooltip {
		t.tooltip = tooltip
		systray.SetTooltip(tooltip)
	}
}
