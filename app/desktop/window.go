// Package desktop is the window: a web view that goes to the daemon's own address, so that the board is the same
// page as in a browser. No Go function is bound to it.
package desktop

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"time"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
	"github.com/wailsapp/wails/v2/pkg/options/mac"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"belay/backend/api/local"
	"belay/backend/home"
)

// Main runs `belay-window [AGENT]` until the window is closed.
func Main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "belay-window:", err)
		os.Exit(2) // Wails exits 1 after passing its arguments to a window that is already open.
	}
}

func run(args []string) error {
	dir, err := home.Find()
	if err != nil {
		return err
	}
	client := local.Client{Home: dir}
	started := make(chan context.Context, 1)
	requests := make(chan string)
	go func() { steer(<-started, client, requests) }()
	return wails.Run(&options.App{
		Title:                    "Belay",
		Width:                    1280,
		Height:                   820,
		MinWidth:                 360,
		MinHeight:                420,
		AssetServer:              &assetserver.Options{Handler: signIn(client, agentIn(args))},
		EnableDefaultContextMenu: true, // for copy and paste
		OnStartup:                func(ctx context.Context) { started <- ctx },
		SingleInstanceLock: &options.SingleInstanceLock{
			UniqueId:               fmt.Sprintf("belay-%.8x", sha256.Sum256([]byte(dir))),
			OnSecondInstanceLaunch: func(second options.SecondInstanceData) { requests <- agentIn(second.Args) },
		},
		Linux: &linux.Options{ProgramName: "belay", WebviewGpuPolicy: linux.WebviewGpuPolicyNever},
		Mac:   &mac.Options{},
	})
}

func agentIn(args []string) string {
	if len(args) == 0 {
		return ""
	}
	return args[0]
}

// steer moves the open window: to an agent that was asked for, and after a daemon that came back on another port.
// It closes the window of a state folder that is gone, as the demo's is when it ends.
func steer(ctx context.Context, client local.Client, requests <-chan string) {
	visit := func(agent string) bool {
		link, err := client.Link(ctx, agent)
		if err == nil {
			address, _ := json.Marshal(link.URL)
			runtime.WindowExecJS(ctx, fmt.Sprintf("location.assign(%s)", address))
		}
		return err == nil
	}
	shown, _ := os.ReadFile(client.Home.DaemonAddress())
	for tick := time.Tick(time.Second); ; {
		select {
		case agent := <-requests:
			runtime.WindowShow(ctx)
			runtime.WindowUnminimise(ctx)
			if agent != "" {
				visit(agent)
			}
		case <-tick:
			if _, err := os.Stat(string(client.Home)); os.IsNotExist(err) && shown != nil {
				runtime.Quit(ctx)
				return
			}
			address, err := os.ReadFile(client.Home.DaemonAddress())
			// With no address before, the sign-in page is still up and finds the daemon by itself.
			if err == nil && string(address) != string(shown) && (shown == nil || visit("")) {
				shown = address
			}
		}
	}
}
