//go:build unix

package terminal

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"belay/backend/environ"
	"belay/backend/proc"
	"belay/backend/screen"
)

const (
	patience     = time.Minute
	codeDetached = 70
	codeGone     = 71
)

var (
	self, _ = os.Executable()
	testEnv = environ.Env{"PATH=/usr/bin:/bin", "TERM=xterm-256color", "LANG=C.UTF-8", "SELF=" + self}
)

// TestMain makes the test binary stand in for belay.
func TestMain(m *testing.M) {
	var err error
	code := 0
	switch append(os.Args, "")[1] {
	case "holder":
		err = RunHolder()
	case "attach":
		code, err = Attach(os.Args[2])
	case "daemon":
		daemon := exec.CommandContext(context.Background(), "sleep", "300")
		proc.Detach(daemon)
		if err = daemon.Start(); err == nil {
			_, err = fmt.Println(daemon.Process.Pid)
		}
	default:
		code = m.Run()
	}
	switch {
	case errors.Is(err, ErrDetached):
		code = codeDetached
	case errors.Is(err, ErrGone):
		code = codeGone
	case err != nil:
		_, _ = fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %#v, want %#v", what, got, want)
	}
}

// until waits for seen to return a text that holds want.
func until(t testing.TB, want string, seen func() string) {
	t.Helper()
	for begun := time.Now(); !strings.Contains(seen(), want); time.Sleep(5 * time.Millisecond) {
		if time.Since(begun) > patience {
			t.Fatalf("no %q in:\n%s", want, seen())
		}
	}
}

// rig is a real holder.
type rig struct {
	Holder
	t    testing.TB
	work string
}

func newRig(t testing.TB) rig { return rigIn(t, filepath.Join(t.TempDir(), "agent é")) }

func spawn(t testing.TB, cfg Config) (Holder, error) {
	return SpawnAfter(t.Context(), self, cfg, func() error { return nil })
}

func rigIn(t testing.TB, dir string) rig {
	t.Helper()
	work := t.TempDir()
	holder, err := spawn(t, Config{Dir: dir, Env: environ.Env{"SECRET=hunter\xe92"}, Cols: 80, Rows: 24})
	must(t, err)
	t.Cleanup(func() {
		_ = holder.Close(context.Background(), 0)
		_ = holder.Sweep()
	})
	return rig{holder, t, work}
}

func (r rig) leg(id, script string) Leg {
	return Leg{ID: id, Program: "sh", Args: []string{"-c", script}, Env: testEnv, Dir: r.work}
}

func (r rig) start(leg Leg) int {
	r.t.Helper()
	pid, err := r.StartLeg(r.t.Context(), leg)
	must(r.t, err)
	return pid
}

func (r rig) run(script string) int { return r.start(r.leg("one", script)) }

// await runs a script once a viewer attaches.
func (r rig) await(script string) {
	leg := r.leg("one", script)
	leg.AwaitViewer = true
	r.start(leg)
}

func (r rig) info() Info {
	r.t.Helper()
	info, err := r.Info(r.t.Context())
	must(r.t, err)
	return info
}

func (r rig) screen() screen.Snapshot {
	r.t.Helper()
	snapshot, err := r.Snapshot(r.t.Context())
	must(r.t, err)
	return snapshot
}

func (r rig) shows(want string) {
	r.t.Helper()
	until(r.t, want, func() string { return r.screen().Text() })
}

func (r rig) press(keys string) {
	r.t.Helper()
	must(r.t, r.Write(r.t.Context(), []byte(keys)))
}

func (r rig) hasViewers(n int) {
	r.t.Helper()
	until(r.t, fmt.Sprintf("<%d>", n), func() string { return fmt.Sprintf("<%d>", r.info().Viewers) })
}

// records waits for the journal to hold a run of entries, each written "leg kind code", with "!" if it was ended.
func (r rig) records(want string) {
	r.t.Helper()
	until(r.t, want, func() string {
		entries, err := r.Journal(0)
		must(r.t, err)
		var lines []string
		for _, e := range entries {
			lines = append(lines, fmt.Sprintf("%s %s %d%s", e.Leg, e.Kind, e.Code, map[bool]string{true: "!"}[e.Ended]))
		}
		return strings.Join(lines, ", ") + "."
	})
}

// pids reads the numbers that a script wrote to a file.
func (r rig) pids(name string) (pids []int) {
	content, err := os.ReadFile(filepath.Join(r.work, name))
	must(r.t, err)
	for word := range strings.FieldsSeq(string(content)) {
		pid, err := strconv.Atoi(word)
		must(r.t, err)
		pids = append(pids, pid)
	}
	return pids
}

// state is the first letter of a process's state, or "gone", which a zombie is too.
func state(pid int) string {
	output, _ := exec.CommandContext(context.Background(), "ps", "-o", "stat=", "-p", strconv.Itoa(pid)).Output()
	if output = bytes.TrimSpace(output); len(output) == 0 || output[0] == 'Z' {
		return "gone"
	}
	return string(output[:1])
}

// display stands for the terminal at the far end of a viewer.
type display struct {
	*screen.Emulator
	t   testing.TB
	mu  sync.Mutex
	raw []byte
}

func (d *display) draw(data []byte) (replies []byte) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.raw = append(d.raw, data...)
	return d.Feed(data)
}

func (d *display) received() string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return string(d.raw)
}

func (d *display) shows(want string) {
	d.t.Helper()
	until(d.t, want, func() string { return d.Snapshot().Text() })
}
