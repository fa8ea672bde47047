package desktop

import (
	"context"
	"errors"
	"fmt"
	"html"
	"net/url"
	"os/exec"
	"runtime"
	"time"

	"belay/backend/api/local"
	"belay/backend/environ"
	"belay/backend/files"
)

// A program that lacks a library or a display fails well within this time.
const earlyExit = 700 * time.Millisecond

// OpenBoard shows the board: in the window where that is installed and starts, and otherwise in the browser.
// The place is an agent's name, a path such as /cards/7, or empty.
func OpenBoard(ctx context.Context, env environ.Env, client local.Client, place string) error {
	// Asked first, so that a daemon which is down or refuses is reported to the caller.
	link, err := client.Link(ctx, place)
	if err != nil {
		return err
	}
	if openWindow(env.With(environ.HomeVar+"="+string(client.Home)), place) {
		return nil
	}
	// Every user of the machine can read a command line, so the link goes through a private file.
	page := client.Home.File("open-board.html")
	forward := fmt.Sprintf(`<!doctype html><meta charset="utf-8"><title>Belay</title>`+
		`<meta http-equiv="refresh" content="0;url=%[1]s"><a href="%[1]s">Open the board</a>`, html.EscapeString(link.URL))
	if err := files.Replace(page, []byte(forward)); err != nil {
		return err
	}
	if err := browse(env, page); err != nil {
		return fmt.Errorf("open a browser: %w; `belay open --print` prints the board's address", err)
	}
	return nil
}

// NewAgentIn is the place that opens New agent in a folder.
func NewAgentIn(dir string) string { return "/?new=" + url.QueryEscape(dir) }

// OpenLink shows an address on the web in the browser. Any other kind could start a program.
func OpenLink(env environ.Env, address string) error {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return fmt.Errorf("only http and https links are opened, and %q is neither", address)
	}
	if err := browse(env, parsed.String()); err != nil {
		return fmt.Errorf("open a browser: %w; the link is %s", err, address)
	}
	return nil
}

func openWindow(env environ.Env, place string) bool {
	program, err := WindowProgram()
	if err != nil {
		return false
	}
	err = launch(detached(env, program, place))
	// On Linux, Wails exits 1 once it has passed the place to a window that is already open.
	exit, exited := errors.AsType[*exec.ExitError](err)
	return err == nil || exited && exit.ExitCode() == 1
}

func browse(env environ.Env, page string) error {
	name, args := "xdg-open", []string{page}
	switch runtime.GOOS {
	case "darwin":
		name = "open"
	case "windows":
		name, args = "rundll32", []string{"url.dll,FileProtocolHandler", page}
	}
	program, err := env.LookPath(name, "")
	if err != nil {
		return err
	}
	return launch(detached(env, program, args...))
}

// launch starts a program that may stay for as long as the user likes, and reports an early failure.
func launch(cmd *exec.Cmd) error {
	if err := cmd.Start(); err != nil {
		return err
	}
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	select {
	case err := <-exited:
		if err != nil {
			return fmt.Errorf("%s: %w", cmd.Path, err)
		}
	case <-time.After(earlyExit):
	}
	return nil
}
