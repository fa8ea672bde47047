package desktop

import (
	"context"
	"encoding/json"
	"fmt"
	"os"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"belay/backend/desktop"
)

// servePage does what the board asks of its window; frontend/src/window/bridge.ts is the other end. A page from the
// daemon's address has none of Wails' scripts, so it gets no bound function, but its events arrive.
func servePage(ctx context.Context) {
	on := func(name string, do func(text string) error) {
		runtime.EventsOn(ctx, name, func(data ...any) {
			text, _ := append(data, nil)[0].(string)
			if err := do(text); err != nil {
				_, _ = runtime.MessageDialog(ctx, runtime.MessageDialogOptions{Type: runtime.ErrorDialog, Title: "Belay", Message: err.Error()})
			}
		})
	}
	on("browse", func(address string) error { return desktop.OpenLink(os.Environ(), address) })
	on("pick-folder", func(start string) error {
		if info, err := os.Stat(start); err != nil || !info.IsDir() {
			start, _ = os.UserHomeDir()
		}
		picked, err := runtime.OpenDirectoryDialog(ctx, runtime.OpenDialogOptions{
			Title: "Choose a folder", DefaultDirectory: start, CanCreateDirectories: true,
		})
		tell(ctx, "folder", picked)
		return err
	})
}

func tell(ctx context.Context, name, text string) {
	call(ctx, `dispatchEvent(new CustomEvent("belay:`+name+`", {detail: %s}))`, text)
}

// call runs a script in the page, with the text quoted in place of its %s.
func call(ctx context.Context, script, text string) {
	quoted, _ := json.Marshal(text)
	runtime.WindowExecJS(ctx, fmt.Sprintf(script, quoted))
}
