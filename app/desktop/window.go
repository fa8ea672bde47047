// Package desktop is the window: a web view that goes to the daemon's own address, so that the board is the same
// page as in a browser.
package desktop

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"sync"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
	"github.com/wailsapp/wails/v2/pkg/options/mac"

	"belay/backend/api/local"
	"belay/backend/home"
)

const minWidth, minHeight = 360, 420

// Main runs `belay-window [AGENT | PATH]` until the window is closed.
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
	frame := loadFrame(dir.File("window.json"))
	requests := make(chan string, 8)
	var window context.Context
	var show sync.Once
	return wails.Run(&options.App{
		Title:                    "Belay",
		Width:                    frame.last.Width,
		Height:                   frame.last.Height,
		MinWidth:                 minWidth,
		MinHeight:                minHeight,
		StartHidden:              true, // until it is in its place
		Menu:                     menus(func(choose action) { choose(window) }),
		AssetServer:              &assetserver.Options{Handler: signIn(client, placeIn(args))},
		BindingsAllowedOrigins:   "http://127.0.0.1:*", // A daemon can come back on another port.
		EnableDefaultContextMenu: true,                 // for copy and paste
		OnStartup: func(ctx context.Context) {
			window = ctx
			servePage(ctx)
		},
		OnDomReady: func(ctx context.Context) {
			show.Do(func() { go steer(ctx, client, frame, requests) })
		},
		OnBeforeClose: func(ctx context.Context) (prevent bool) {
			frame.remember(ctx)
			return false
		},
		SingleInstanceLock: &options.SingleInstanceLock{
			UniqueId:               fmt.Sprintf("belay-%.8x", sha256.Sum256([]byte(dir))),
			OnSecondInstanceLaunch: func(second options.SecondInstanceData) { requests <- placeIn(second.Args) },
		},
		Linux: &linux.Options{ProgramName: "app.belay.Belay", WebviewGpuPolicy: linux.WebviewGpuPolicyNever},
		Mac:   &mac.Options{},
	})
}

func placeIn(args []string) string {
	if len(args) == 0 {
		return ""
	}
	return args[0]
}
