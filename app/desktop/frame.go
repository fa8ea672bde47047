package desktop

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	goruntime "runtime"
	"sync"
	"time"

	"github.com/wailsapp/wails/v2/pkg/runtime"
)

// placement is where the window is. While it is maximised, the numbers are those that it goes back to.
type placement struct {
	X, Y, Width, Height int
	Maximised           bool
	// Monitors lists their sizes. Wails does not say where each is, so a position holds only among the same ones.
	Monitors string
}

// frame keeps the window's placement in a file.
type frame struct {
	file string

	mu       sync.Mutex
	last     placement
	restored bool
}

func loadFrame(file string) *frame {
	var saved placement
	text, _ := os.ReadFile(file)
	if json.Unmarshal(text, &saved) != nil || saved.Width < minWidth || saved.Height < minHeight {
		saved = placement{Width: 1280, Height: 820}
	}
	return &frame{file: file, last: saved}
}

// restore shows the window where it was, or else in the middle of the monitor and no larger than that.
func (f *frame) restore(ctx context.Context) {
	at := f.last
	if goruntime.GOOS == "linux" { // A window manager places a window anew as it appears.
		runtime.WindowShow(ctx)
		settledPosition(ctx)
	}
	if sizes, width, height := monitors(ctx); sizes == at.Monitors {
		moveTo(ctx, at.X, at.Y)
	} else if width > 0 {
		at.Width, at.Height = min(at.Width, width), min(at.Height, height)
		shrinkTo(ctx, at.Width, at.Height)
		runtime.WindowSetPosition(ctx, (width-at.Width)/2, (height-at.Height)/2)
		at.X, at.Y = settledPosition(ctx)
	}
	runtime.WindowShow(ctx)
	if at.Maximised {
		runtime.WindowMaximise(ctx)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.last, f.restored = at, true
}

// remember saves the placement if it has changed.
func (f *frame) remember(ctx context.Context) {
	if runtime.WindowIsMinimised(ctx) || runtime.WindowIsFullscreen(ctx) {
		return
	}
	// Asked before the lock is taken: they wait for the main thread, which may be closing the window.
	var now placement
	now.X, now.Y = runtime.WindowGetPosition(ctx)
	now.Width, now.Height = runtime.WindowGetSize(ctx)
	now.Monitors, _, _ = monitors(ctx)
	maximised := runtime.WindowIsMaximised(ctx)

	f.mu.Lock()
	defer f.mu.Unlock()
	if maximised {
		now = f.last
		now.Maximised = true
	}
	if f.restored && now != f.last {
		f.last = now
		text, _ := json.Marshal(now)
		_ = os.WriteFile(f.file, text, 0o600) // A placement that is lost costs the user one drag.
	}
}

// monitors gives the sizes of all as text, and the size of the one that the window is on.
func monitors(ctx context.Context) (sizes string, width, height int) {
	screens, _ := runtime.ScreenGetAll(ctx)
	for _, screen := range screens {
		sizes += fmt.Sprintf("%dx%d;", screen.Size.Width, screen.Size.Height)
		if screen.IsCurrent || width == 0 {
			width, height = screen.Size.Width, screen.Size.Height
		}
	}
	return sizes, width, height
}

// shrinkTo goes by the largest size on Linux. There Wails sets a size from the caller's thread, which can stop GTK's
// painting for good.
func shrinkTo(ctx context.Context, width, height int) {
	if goruntime.GOOS != "linux" {
		runtime.WindowSetSize(ctx, width, height)
		return
	}
	runtime.WindowSetMaxSize(ctx, width, height)
	for range 20 { // A tiling window manager may never obey.
		settledPosition(ctx)
		if gotWidth, gotHeight := runtime.WindowGetSize(ctx); gotWidth <= width && gotHeight <= height {
			break
		}
	}
	runtime.WindowSetMaxSize(ctx, math.MaxInt16, math.MaxInt16)
}

// moveTo takes a position as Wails reports it. Wails sets one from the corner of the monitor that the window is on
// at that moment, and each miss tells where that corner is.
func moveTo(ctx context.Context, x, y int) {
	var left, top int
	for range 4 {
		runtime.WindowSetPosition(ctx, x-left, y-top)
		gotX, gotY := settledPosition(ctx)
		if gotX == x && gotY == y {
			return
		}
		left, top = left+gotX-x, top+gotY-y
	}
}

// settledPosition lets a move take effect first, since Wails only queues it.
func settledPosition(ctx context.Context) (x, y int) {
	runtime.WindowGetPosition(ctx)
	time.Sleep(100 * time.Millisecond)
	return runtime.WindowGetPosition(ctx)
}
