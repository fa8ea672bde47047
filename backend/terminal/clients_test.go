//go:build unix

package terminal

import (
	"fmt"
	"testing"

	"belay/backend/screen"
	"belay/fixtures/modelmock"
	"belay/fixtures/scratch"
)

func TestTheRealClients(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		args []string
		quit string
	}{
		"claude": {[]string{"--", "Say hello"}, "/exit"},
		"codex":  {[]string{"--no-daemon", "Say hello"}, "/quit"},
	} {
		t.Run(name, func(t *testing.T) {
			mock, err := modelmock.Start()
			must(t, err)
			t.Cleanup(func() { _ = mock.Close() })
			mock.Set(name, modelmock.State{Text: "A reply from the mock."})
			path, err := scratch.PinnedPath(t.TempDir())
			must(t, err)
			world, err := scratch.Create(t.TempDir(), path, mock)
			must(t, err)
			r := newRig(t)
			r.start(Leg{ID: "one", Program: name, Args: c.args, Env: world.Env, Dir: world.Repo, AwaitViewer: true})
			w := r.shell(lending)
			w.shows("A reply from the mock.")

			w.press("\x1a")
			w.shows("Stopped")
			equal(t, "modes at the shell", w.Snapshot().Modes, screen.Modes{})
			w.press("fg\r")
			w.shows("A reply from the mock.")

			w.press("\x1c")
			w.shows("shell>")
			equal(t, "modes after detaching", w.Snapshot().Modes, screen.Modes{})
			w = r.attach(lending)
			w.shows("A reply from the mock.")
			until(t, "true", func() string {
				got, want := w.Snapshot(), r.screen()
				return fmt.Sprint(got.Text() == want.Text() && got.Modes == want.Modes && got.Cursor == want.Cursor)
			})

			r.post(Notice{Text: "Out of quota", ExitCode: 3})
			lease := r.take()
			must(t, lease.Write(t.Context(), unguarded, []byte("\x1b[200~"+c.quit+"\x1b[201~")))
			w.shows(" " + c.quit)
			until(t, "true", func() string {
				got, want := w.Snapshot(), r.screen()
				return fmt.Sprint(got.Row(0) == "Out of quota" && got.Matches(want, 1, want.Rows))
			})
			w.press("\r")
			lease.Release()
			w.exits(3)
		})
	}
}
