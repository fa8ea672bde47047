//go:build unix

package terminal

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"belay/backend/fault"
)

const rawEcho = `stty raw -echo; printf '>'; cat -v`

var unguarded = Guard{FromRow: 1}

func (r rig) take() *Lease {
	r.t.Helper()
	lease, err := r.Take(r.t.Context(), MaxLease)
	must(r.t, err)
	r.t.Cleanup(lease.Release)
	return lease
}

func (r rig) look() Sight {
	r.t.Helper()
	sight, err := r.Look(r.t.Context())
	must(r.t, err)
	return sight
}

func (r rig) comesTo(condition func(Sight) bool) {
	r.t.Helper()
	until(r.t, "true", func() string { return fmt.Sprint(condition(r.look())) })
}

// cannotTake shows that Take waits.
func (r rig) cannotTake() {
	r.t.Helper()
	ctx, cancel := context.WithTimeout(r.t.Context(), 2*keyPatience)
	defer cancel()
	_, err := r.Take(ctx, MaxLease)
	fails(r.t, err, context.DeadlineExceeded)
}

func fails(t testing.TB, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got %v, want %v", err, want)
	}
}

func echoing(t *testing.T) rig {
	t.Parallel()
	r := newRig(t)
	r.run(rawEcho)
	r.shows(">")
	return r
}

func TestInputWaitsBehindALeaseAndRepliesDoNot(t *testing.T) {
	r := echoing(t)
	b := r.open(80, 24).follow()
	lease := r.take()
	r.press("a")
	b.send("b\x1b[<0;1;1Mc\x1b[?1c")
	r.shows(">^[[?1c")
	for range 2 * keyboardQueue {
		r.press("d")
	}
	must(t, lease.Write(t.Context(), unguarded, []byte("mail")))
	r.shows(">^[[?1cmail")
	sight, err := lease.Look(t.Context())
	must(t, err)
	if !sight.Queued || sight.Unread || sight.Typed != 0 || !sight.LastTyped.IsZero() || sight.LastOutput.IsZero() || sight.Leg != "one" {
		t.Fatalf("got %+v", sight)
	}
	lease.Release()
	if sight = r.look(); sight.Queued || sight.Typed != 3+2*keyboardQueue || sight.LastTyped.IsZero() {
		t.Fatalf("got %+v", sight)
	}
	r.shows(">^[[?1cmailab^[[<0;1;1Mcddd")
	fails(t, lease.Write(t.Context(), unguarded, []byte("late")), ErrLeaseOver)
}

func TestALeaseEndsWithItsConnectionItsTimeOrItsLeg(t *testing.T) {
	r := echoing(t)
	lease := r.take()
	r.press("a")
	must(t, lease.lifeline.Close())
	r.shows(">a")

	lease, err := r.Take(t.Context(), 100*time.Millisecond)
	must(t, err)
	defer lease.Release()
	r.press("b")
	r.shows(">ab")
	for err == nil {
		_, err = lease.Await(t.Context())
	}
	fails(t, err, ErrLeaseOver)

	lease = r.take()
	r.press("dropped")
	_, err = r.EndLeg(t.Context(), "one")
	must(t, err)
	_, err = r.Take(t.Context(), time.Second)
	equal(t, "with no program", fault.KindOf(err), fault.Refused)
	r.start(r.leg("two", `stty raw -echo; printf '#'; cat -v`))
	r.shows("#")
	fails(t, lease.Write(t.Context(), unguarded, []byte("late")), ErrLeaseOver)
	r.press("c")
	r.shows("#c")
}

func TestTakeWaitsForAnotherLeaseAPasteAndAKey(t *testing.T) {
	r := echoing(t)
	b := r.open(80, 24).follow()
	first := r.take()
	r.cannotTake()
	b.send("\x1b[200~half")
	r.comesTo(func(s Sight) bool { return s.Queued })
	first.Release()
	r.cannotTake()
	go func() { _ = b.viewer.Type([]byte(" more\x1b[201~")) }()
	second := r.take()
	must(t, second.Write(t.Context(), unguarded, []byte("mail")))
	r.shows(">^[[200~half more^[[201~mail")
	second.Release()

	begun := time.Now()
	r.press("\x1b")
	if r.take(); time.Since(begun) < keyPatience {
		t.Error("the rest of a key was not waited for")
	}
}

func TestAGuardedWriteNeedsWhatWasSeen(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.run(`stty raw -echo; printf '\n>'; cat`)
	r.shows(">")
	b := r.open(80, 24).follow()
	lease, box := r.take(), Guard{FromRow: 1, ToRow: 2}
	fails(t, lease.Write(t.Context(), box, []byte("unseen")), ErrChanged)
	draw := func(output string) func() {
		return func() { must(t, lease.Write(t.Context(), unguarded, []byte(output))) }
	}
	for _, c := range []struct {
		name   string
		change func()
		want   error
	}{
		{"another row", draw("\x1b7\x1b[Hspinner\x1b8"), nil},
		{"the last row", draw("\x1b7\x1b[3Hx\x1b8"), ErrChanged},
		{"a style", draw("\x1b7\x1b[3H\x1b[2mx\x1b8"), ErrChanged},
		{"the cursor", draw("\b"), ErrChanged},
		{"the size", func() { must(t, b.viewer.Resize(70, 24)) }, ErrChanged},
	} {
		_, err := lease.Look(t.Context())
		must(t, err)
		before := fmt.Sprint(r.screen())
		c.change()
		r.comesTo(func(s Sight) bool { return fmt.Sprint(s.Screen) != before })
		box.ID = c.name
		fails(t, lease.Write(t.Context(), box, []byte{0}), c.want)
		_, wrote, err := r.Wrote(t.Context(), c.name)
		must(t, err)
		equal(t, "wrote after a change to "+c.name, wrote, c.want == nil)
	}
}

func TestAwaitReturnsAChangeAndOutlivesItsContext(t *testing.T) {
	r := echoing(t)
	lease := r.take()
	_, err := lease.Look(t.Context())
	must(t, err)
	r.post(Notice{Text: "no change"})
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	_, err = lease.Await(ctx)
	fails(t, err, context.DeadlineExceeded)
	must(t, lease.Write(t.Context(), Guard{}, []byte("x")))
	sight, err := lease.Await(t.Context())
	must(t, err)
	equal(t, "screen", sight.Screen.Text(), ">x")
	must(t, lease.Write(t.Context(), Guard{}, []byte("y")))
	r.shows(">xy")
}

func TestAnIDIsWrittenOnce(t *testing.T) {
	r := echoing(t)
	r.press("a")
	begun := time.Now()
	for range 2 {
		lease := r.take()
		must(t, lease.Write(t.Context(), Guard{ID: "m1", FromRow: 1}, []byte("mail")))
		lease.Release()
		r.press("b")
	}
	r.shows(">amailbb")
	written, found, err := r.Wrote(t.Context(), "m1")
	must(t, err)
	if !found || written.Leg != "one" || written.Typed != 1 || written.At.Before(begun) {
		t.Fatalf("got %+v", written)
	}
}

func TestOnlyTheLatestIDsAreRemembered(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		in := newInner(t)
		for i := range keptReceipts + 1 {
			g, err := in.awaitTurn(nil)
			must(t, err)
			must(t, in.writeGuarded(request{Number: g.id, Guard: Guard{ID: fmt.Sprint(i), FromRow: 1}}))
			in.mu.Lock()
			in.endLease()
			in.mu.Unlock()
		}
		for id, want := range map[string]bool{"0": false, "1": true, "": false} {
			equal(t, "remembers "+id, in.wrote(id) != Written{}, want)
		}
	})
}

func TestALongWriteReachesASlowReaderWholeAndKeysFollow(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.run(fmt.Sprintf(`stty raw -echo; printf '>'; until [ -e go ]; do sleep 0.05; done; head -c %d >got; printf done; cat`, MaxLeaseWrite+2))
	r.shows(">")
	equal(t, "unread", r.look().Unread, false)
	lease, message := r.take(), strings.Repeat("m", MaxLeaseWrite)
	must(t, lease.Write(t.Context(), unguarded, []byte("a")))
	equal(t, "unread", r.look().Unread, true)
	equal(t, "too long", fault.KindOf(lease.Write(t.Context(), unguarded, []byte(message+"m"))), fault.Usage)
	written := make(chan error)
	go func() { written <- lease.Write(t.Context(), Guard{ID: "long", FromRow: 1}, []byte(message)) }()
	until(t, "true", func() string { return fmt.Sprint(r.Wrote(t.Context(), "long")) })
	r.press("z")
	lease.Release()
	must(t, os.WriteFile(filepath.Join(r.work, "go"), nil, 0o600))
	must(t, <-written)
	r.shows("done")
	got, err := os.ReadFile(filepath.Join(r.work, "got"))
	must(t, err)
	equal(t, "whole and in order", string(got) == "a"+message+"z", true)
	equal(t, "unread", r.look().Unread, false)
}

func TestLeasesRaceATypistAndNothingIsMixed(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.run(`stty raw -echo; printf '>'; cat >got`)
	r.shows(">")
	b := r.open(80, 24).follow()
	const messages = 100
	stop, typed := make(chan struct{}), make(chan string)
	go func() {
		var all strings.Builder
		for i := 0; ; i++ {
			select {
			case <-stop:
				typed <- all.String()
				return
			case <-time.After(time.Millisecond):
			}
			for _, part := range []string{"\x1b[200~", fmt.Sprint(i), "\x1b[201~"} {
				_ = b.viewer.Type([]byte(part))
				all.WriteString(part)
			}
		}
	}()
	for range messages {
		lease := r.take()
		must(t, errors.Join(lease.Write(t.Context(), unguarded, []byte("<")), lease.Write(t.Context(), unguarded, []byte(">"))))
		lease.Release()
	}
	close(stop)
	want := <-typed + "."
	b.send(".")
	var got string
	until(t, ".", func() string {
		content, _ := os.ReadFile(filepath.Join(r.work, "got"))
		got = string(content)
		return got
	})
	equal(t, "whole messages", strings.Count(got, "<>"), messages)
	equal(t, "typing", strings.ReplaceAll(got, "<>", ""), want)
	for _, paste := range strings.Split(got, "\x1b[200~")[1:] {
		if inside, _, _ := strings.Cut(paste, "\x1b[201~"); strings.Contains(inside, "<") {
			t.Fatalf("a message landed in a paste: %q", paste)
		}
	}
}

// BenchmarkLease times a delivery's steps to `cat`: take, look, write, await the echo, release.
func BenchmarkLease(b *testing.B) {
	r := newRig(b)
	r.run(rawEcho)
	r.shows(">")
	for b.Loop() {
		lease := r.take()
		_, err := lease.Look(b.Context())
		must(b, errors.Join(err, lease.Write(b.Context(), Guard{ToRow: 23}, []byte("x"))))
		_, err = lease.Await(b.Context())
		must(b, err)
		lease.Release()
	}
}
