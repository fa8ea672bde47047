package desktop

import (
	"errors"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"

	"belay/backend/api/local"
	"belay/backend/environ"
	"belay/backend/home"
)

func TestAvailable(t *testing.T) {
	needsDisplay := runtime.GOOS != "darwin" && runtime.GOOS != "windows"
	for entry, want := range map[string]bool{
		"DISPLAY=:0":                true,
		"WAYLAND_DISPLAY=wayland-0": true,
		"DISPLAY=":                  !needsDisplay,
		"SSH_CONNECTION=a 1 b 22":   false,
	} {
		if got := Available(environ.Env{entry}); got != want {
			t.Errorf("with %s: got %v", entry, got)
		}
	}
}

func TestMissingTrayNamesTheWayToBuildIt(t *testing.T) {
	if err := StartTray(nil); err == nil || !strings.Contains(err.Error(), "npm run build") {
		t.Errorf("got %v", err)
	}
}

func TestBoardNeedsTheDaemon(t *testing.T) {
	err := OpenBoard(t.Context(), nil, local.Client{Home: home.Dir(t.TempDir())}, "")
	if !errors.Is(err, local.ErrNotRunning) {
		t.Errorf("got %v", err)
	}
}

func TestOnlyWebLinksAreOpened(t *testing.T) {
	for address, want := range map[string]string{
		"file:///tmp/a": "only http", "mailto:a@b.test": "only http", "--help": "only http", "http:a": "only http",
		"HTTP://127.0.0.1/a_(b)": "open a browser", // This environment has no PATH to find one on.
	} {
		if err := OpenLink(environ.Env{}, address); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", address, err, want)
		}
	}
}

func TestOneTrayUntilItIsStopped(t *testing.T) {
	dir := home.Dir(t.TempDir())
	for range 2 {
		stopped := make(chan struct{})
		release, err := ClaimTray(dir, sync.OnceFunc(func() { close(stopped) }))
		if err != nil {
			t.Fatal(err)
		}
		go func() { <-stopped; release() }()
		if _, err := ClaimTray(dir, nil); !errors.Is(err, ErrTrayRunning) {
			t.Fatalf("a second claim got %v", err)
		}
		if err := StopTray(dir); err != nil {
			t.Fatal(err)
		}
	}
}

func TestStoppingNoTray(t *testing.T) {
	dir := home.Dir(t.TempDir())
	if err := StopTray(home.Dir(dir.File("never made"))); err != nil {
		t.Errorf("with no state folder: %v", err)
	}
	if err := errors.Join(os.WriteFile(tray.marker(dir), nil, 0o600), StopTray(dir)); err != nil {
		t.Errorf("after a tray was killed: %v", err)
	}
}
