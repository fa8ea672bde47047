// Package notifier shows attention items as the desktop's notifications. decide.go says what to show and when, and a
// desktop, of which each system has its own, shows it.
package notifier

import (
	"cmp"
	"context"
	"errors"
	"log"
	"os"
	"slices"
	"strconv"
	"time"

	"belay/backend/api/local"
	"belay/backend/api/wire"
	"belay/backend/clock"
	"belay/backend/files"
)

// appID ties a popup to the installed app, and so to the system's own settings for it.
const appID = "app.belay.Belay"

// Neither the daemon nor the desktop is waited for longer than this.
const patience = 10 * time.Second

// Notifier is the tray's voice. Set its fields, and call Start.
type Notifier struct {
	Client local.Client
	Icon   []byte // a PNG
	// Clicked is given the board's path for a popup, and Failed the first of a run of errors.
	Clicked func(path string)
	Failed  func(error)

	desktop  *desktop
	pokes    chan struct{}
	memory   memory
	standing []standing
	failing  bool
}

// Start notifies until ctx ends.
func (n *Notifier) Start(ctx context.Context) {
	icon := n.Client.Home.File("notification.png")
	if err := files.Replace(icon, n.Icon); err != nil {
		log.Print("notifications have no icon: ", err)
	}
	// With no readable record, an item is better shown again than never.
	saved, _ := os.ReadFile(n.recordPath())
	n.memory.told, _ = strconv.ParseInt(string(saved), 10, 64)
	n.desktop, n.pokes = newDesktop(icon, n.Clicked), make(chan struct{}, 1)
	go n.serve(ctx)
}

// Poke says that the daemon's state has changed.
func (n *Notifier) Poke() {
	select {
	case n.pokes <- struct{}{}:
	default:
	}
}

// Tell shows something that is no attention item, at once, whatever the settings.
func (n *Notifier) Tell(ctx context.Context, title, detail string) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if _, err := n.desktop.show(ctx, popupOf(title, detail, "/"), 0); err != nil {
		log.Print("could not notify: ", err)
	}
}

func (n *Notifier) recordPath() string { return n.Client.Home.File("tray-notified") }

func (n *Notifier) serve(ctx context.Context) {
	var wait time.Duration
	for due := false; ; {
		// The wall clock counts sleep, and the monotonic one may not.
		if n.memory = n.memory.awake(clock.Now()); due {
			wait = n.look(ctx)
		}
		select {
		case <-ctx.Done():
			return
		case <-n.pokes:
			due = true
		case <-time.After(cmp.Or(wait, pulse)):
			due = wait > 0
		}
	}
}

// look acts on the news, and says how long to wait before the next look, or 0 to wait for a poke.
func (n *Notifier) look(ctx context.Context) time.Duration {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	news, err := n.Client.News(ctx, n.memory.told)
	if errors.Is(err, local.ErrNotRunning) {
		return 0
	} else if err != nil {
		log.Print("could not read the news: ", err)
		return pulse
	}
	n.withdraw(ctx, news)
	s := situation{memory: n.memory, news: news, locked: news.LatestID != n.memory.told && n.desktop.locked(ctx)}
	if len(n.standing) > 0 {
		s.latest = n.standing[len(n.standing)-1]
	}
	d := decide(s, clock.Now())
	if err = n.carryOut(ctx, d, s.latest); err != nil && !n.failing {
		n.Failed(err)
	}
	if n.failing = err != nil; n.failing {
		return pulse
	}
	return d.wait
}

// withdraw takes down the popups whose items have all gone, and forgets those that are down already.
func (n *Notifier) withdraw(ctx context.Context, news wire.News) {
	n.standing = slices.DeleteFunc(n.standing, func(p standing) bool {
		if p.outlived(news) {
			n.desktop.withdraw(ctx, p.handle)
		}
		return !n.desktop.showing(p.handle)
	})
}

// carryOut leaves what cannot be shown untold, since at log-in the desktop's server may start after the tray.
func (n *Notifier) carryOut(ctx context.Context, d decision, latest standing) error {
	if d.show != nil {
		var replaces uint32
		if d.joins {
			replaces = latest.handle
		}
		handle, err := n.desktop.show(ctx, d.show, replaces)
		if err != nil {
			return err
		} else if d.joins {
			n.standing = n.standing[:len(n.standing)-1]
		}
		n.standing = append(n.standing, standing{handle, clock.Now(), d.show.items})
	}
	before := n.memory.told
	if n.memory = d.memory; d.told == before {
		return nil
	}
	return files.Replace(n.recordPath(), strconv.AppendInt(nil, d.told, 10))
}
