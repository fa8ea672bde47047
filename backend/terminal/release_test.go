//go:build unix

package terminal

import (
	"encoding/json"
	"errors"
	"flag"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"belay/backend/environ"
	"belay/backend/fault"
	"belay/backend/terminal/socket"
)

var recordAs = flag.String("record", "", "keep this build's side of the conversation in testdata/protocol, under the name of a release")

// exchange is one connection to a holder, with the frames of each side as they were on the wire.
type exchange struct {
	Op       operation
	Request  []byte
	Response [][]byte
}

// converse is all that a daemon asks of a holder. Released holders have answered it, so what it asks must not change.
// What a later Belay adds belongs in another test, along with what happens when a holder refuses it.
func converse(t *testing.T, h Holder) {
	ctx := t.Context()
	must(t, h.Say(ctx, "hello"))
	pid, err := h.StartLeg(ctx, Leg{
		ID: "one", Program: "sh", Args: []string{"-c", "stty -echo; printf '\033[1mready'; exec cat"}, Env: environ.Env{"PATH=/usr/bin:/bin"},
		Dir: "/", Banner: "banner", AwaitViewer: true, Probation: true,
	})
	must(t, errors.Join(err, h.SetNotice(ctx, Notice{})))
	equal(t, "pid before a viewer", pid, 0)
	viewer, err := Open(ctx, h.Address(), 60, 10)
	must(t, err)
	defer viewer.Close()
	size, err := viewer.Next()
	must(t, err)
	equal(t, "columns", size.Cols, 60)
	for shown := ""; !strings.Contains(shown, "ready"); {
		frame, err := viewer.Next()
		must(t, err)
		shown += string(frame.Data)
	}
	must(t, errors.Join(h.Confirm(ctx, "one"), Report(h.Address(), "one", StatusLine, []byte("{}")), h.Ack(ctx, 1), h.Write(ctx, []byte("a"))))
	info, err := h.Info(ctx)
	if must(t, err); info.PID == 0 || info.LegPID == 0 || info.Leg != "one" || info.Viewers != 1 || info.LastTyped.IsZero() || len(info.Env) != 1 {
		t.Errorf("the info is %+v", info)
	}
	snapshot, err := h.Snapshot(ctx)
	must(t, err)
	equal(t, "screen", snapshot.Text(), "hello\nbanner\nready")
	equal(t, "bold", snapshot.Cell(0, 2).Bold, true)

	lease, err := h.Take(ctx, 10*time.Second)
	must(t, err)
	sight, err := lease.Look(ctx)
	if must(t, err); sight.Leg != "one" || sight.Typed != 1 || sight.LastOutput.IsZero() || sight.Screen.Cursor.X != 5 {
		t.Errorf("the sight is %+v", sight)
	}
	must(t, lease.Write(ctx, Guard{ID: "mail", ToRow: 2}, []byte("b")))
	lease.Release()
	equal(t, "a write after the lease", lease.Write(ctx, Guard{}, []byte("c")), ErrLeaseOver)
	written, wrote, err := h.Wrote(ctx, "mail")
	must(t, err)
	equal(t, "the write is remembered", wrote && written.Leg == "one", true)

	err = h.do(ctx, request{Op: "not-yet-invented"})
	equal(t, "a request that it does not know", fault.KindOf(err), fault.Refused)
	equal(t, "it says why", strings.Contains(err.Error(), "started by an older Belay"), true)
	must(t, h.SetNotice(ctx, Notice{Text: "wait", Until: time.Unix(1, 0).UTC(), Quit: true, ExitCode: 4}))
	last, err := h.EndLeg(ctx, "one")
	must(t, err)
	equal(t, "last screen", last.Row(2), "ready")

	closing := sync.OnceFunc(func() { must(t, h.Close(ctx, 9)) })
	equal(t, "the end of the watch", h.Watch(ctx, closing), ErrGone)
	for frame := (Frame{}); frame.Exit == nil || *frame.Exit != 9; {
		frame, err = viewer.Next()
		must(t, err)
	}
}

// standIn listens as a holder would, and gives serve each connection with its place in the order.
func standIn(t *testing.T, serve func(n int, conn *socket.Conn)) (holder Holder, stop func()) {
	holder = Holder{t.TempDir()}
	listener, err := socket.Listen(holder.Address())
	must(t, err)
	var serving sync.WaitGroup
	serving.Go(func() {
		for n := 0; ; n++ {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			serving.Go(func() {
				defer conn.Close()
				serve(n, socket.Wrap(conn))
			})
		}
	})
	return holder, func() {
		_ = listener.Close()
		serving.Wait()
	}
}

func TestThisBuildsHolderAnswersTheConversation(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	var mu sync.Mutex
	var exchanges []*exchange
	proxy, stop := standIn(t, func(_ int, daemon *socket.Conn) {
		tag, body, _ := daemon.Receive()
		holder, err := socket.Dial(t.Context(), r.Address())
		var req request
		if err = errors.Join(err, decode(tag, body, &req)); err != nil {
			t.Error(err)
			return
		}
		defer holder.Close()
		e := &exchange{Op: req.Op, Request: framed(tag, body)}
		mu.Lock()
		exchanges = append(exchanges, e)
		mu.Unlock()
		_ = holder.Send(tag, body)
		go func() {
			for tag, body, err := daemon.Receive(); err == nil; tag, body, err = daemon.Receive() {
				_ = holder.Send(tag, body)
			}
		}()
		for tag, body, err := holder.Receive(); err == nil; tag, body, err = holder.Receive() {
			e.Response = append(e.Response, framed(tag, body))
			_ = daemon.Send(tag, body)
		}
	})
	converse(t, proxy)
	if stop(); *recordAs != "" {
		text, err := json.MarshalIndent(exchanges, "", "  ")
		must(t, errors.Join(err, os.WriteFile(filepath.Join("testdata", "protocol", *recordAs+".json"), append(text, '\n'), 0o600)))
	}
}

func TestEveryReleasedHolderIsStillUnderstood(t *testing.T) {
	t.Parallel()
	releases, _ := filepath.Glob("testdata/protocol/*.json")
	if len(releases) == 0 {
		t.Fatal("no release has been recorded")
	}
	for _, release := range releases {
		var exchanges []exchange
		text, err := os.ReadFile(release)
		must(t, errors.Join(err, json.Unmarshal(text, &exchanges)))
		holder, stop := standIn(t, func(n int, conn *socket.Conn) {
			e := exchanges[min(n, len(exchanges)-1)]
			var then, now request
			if err := errors.Join(decode(e.Request[0], e.Request[5:], &then), receive(conn, &now)); err != nil || !reflect.DeepEqual(then, now) {
				t.Errorf("%s was asked\n%+v\nand would now be asked\n%+v\n%v", release, then, now, err)
			}
			for _, frame := range e.Response {
				_, _ = conn.Write(frame)
			}
			if e.Op == opView {
				_, _ = io.Copy(io.Discard, conn)
			}
		})
		converse(t, holder)
		stop()
	}
}

func TestAHolderOfAnotherProtocolIsNamedAsSuch(t *testing.T) {
	t.Parallel()
	holder, stop := standIn(t, func(_ int, conn *socket.Conn) {
		_, _, _ = conn.Receive()
		_ = conn.Send(version-1, nil)
	})
	defer stop()
	if _, err := holder.Info(t.Context()); errors.Is(err, ErrGone) || err == nil || !strings.Contains(err.Error(), "quit the agent and start it again") {
		t.Errorf("got %v", err)
	}
}
