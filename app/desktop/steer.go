package desktop

import (
	"context"
	"os"
	"time"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"belay/backend/api/local"
	"belay/backend/desktop"
)

// steer shows the window and then moves it: to a place that was asked for, and after a daemon that came back on
// another port. It closes the window of a state folder that is gone, as the demo's is when it ends.
func steer(ctx context.Context, client local.Client, frame *frame, requests <-chan string) {
	visit := func(place string) bool {
		link, err := client.Link(ctx, place)
		if err == nil {
			call(ctx, "location.assign(%s)", link.URL)
		}
		return err == nil
	}
	shown, _ := os.ReadFile(client.Home.DaemonAddress())
	dismissed := desktop.WindowDismissed(client.Home)
	frame.restore(ctx)
	for tick := time.Tick(time.Second); ; {
		select {
		case place := <-requests:
			runtime.WindowShow(ctx)
			runtime.WindowUnminimise(ctx)
			if place != "" {
				visit(place)
			}
		case <-tick:
			if dismissed() {
				runtime.Quit(ctx)
				return
			}
			frame.remember(ctx) // Wails tells of no move, and a log-out closes no window first.
			address, err := os.ReadFile(client.Home.DaemonAddress())
			// With no address before, the sign-in page is still up and finds the daemon by itself.
			if err == nil && string(address) != string(shown) && (shown == nil || visit("")) {
				shown = address
			}
		}
	}
}
