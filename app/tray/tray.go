package main

import (
	"context"
	"errors"
	"log"
	"time"

	"fyne.io/systray"

	"belay/backend/api/local"
	"belay/backend/clock"
)

// tray joins the daemon's state to the icon, the menu and the notifications. Only serve touches its fields.
type tray struct {
	client local.Client
	quit   func()
	menu   menu

	state   state
	failure string // of the latest click or notification
	badge   *badge
	tooltip string
}

func newTray(client local.Client, quit func()) *tray {
	return &tray{
		client: client,
		quit:   quit,
		menu:   menu{clicks: make(chan *entry)},
		state:  state{err: errors.New("no answer yet")},
	}
}

func (t *tray) serve(ctx context.Context) {
	states := make(chan state)
	go follow(ctx, t.client, func(s state) { states <- s })
	failures := make(chan clickFailure)
	voice, unheard := startNotifier(ctx, t.client, failures)
	openings := make(chan struct{}, 1)
	go func() {
		for range systray.TrayOpenedCh { // systray drops an opening that nobody is waiting for.
			openings <- struct{}{}
		}
	}()
	for {
		redraw := nextRedraw(t.state.deadlines(), clock.Now())
		if t.menu.behind {
			redraw = time.After(time.Second)
		}
		select {
		case <-redraw:
		case <-openings:
			t.menu.opened(rows(t.state, t.failure, clock.Now()), clock.Now())
		case <-ctx.Done():
			return
		case t.state = <-states:
			voice.Poke()
		case err := <-unheard:
			t.fail("Could not notify", err)
		case clicked := <-t.menu.clicks:
			t.obey(ctx, clicked.row, failures)
		case failure := <-failures:
			// The menu has closed by now, so the click would seem to have done nothing.
			t.fail(failure.what, failure.err)
			go voice.Tell(ctx, failure.what, failure.err.Error())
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

func (t *tray) obey(ctx context.Context, clicked row, failures chan<- clickFailure) {
	if clicked.action == nil || !clicked.enabled() { // Some panels report the opening of a submenu as a click.
		return
	}
	t.menu.closed()
	t.failure = ""
	switch clicked.action {
	case dismiss:
	case quitTray:
		t.quit()
	default:
		go func() {
			if err := clicked.action.run(ctx, t.client); err != nil {
				failures <- clickFailure{clicked.action.failure, err}
			}
		}()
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
	now := clock.Now()
	t.menu.show(rows(t.state, t.failure, now), now)
	next, summary := summarise(t.state, t.failure)
	if t.badge == nil || *t.badge != next {
		t.badge = &next
		next.show()
	}
	tooltip := "Belay: " + summary
	if until := t.state.resumption(); until != nil {
		tooltip += "; work resumes " + countdown(*until, now)
	}
	if tooltip != t.tooltip {
		t.tooltip = tooltip
		systray.SetTooltip(tooltip)
	}
}
