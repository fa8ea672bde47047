//go:build unix

package terminal

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"belay/backend/screen"
	"belay/backend/terminal/pty"
	"belay/backend/terminal/socket"
)

// inner is a host in this process. The test plays its program, so that time can be simulated.
type inner struct {
	*host
	t       testing.TB
	program *playedProgram
	serving sync.WaitGroup
	conns   []net.Conn
}

type playedProgram struct {
	mu    sync.Mutex
	input []byte
}

func (p *playedProgram) Write(data []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.input = append(p.input, data...)
	return len(data), nil
}

func (*playedProgram) Start(pty.Command) (*pty.Program, error) { return nil, errors.ErrUnsupported }
func (*playedProgram) Resize(int, int) error                   { return nil }
func (*playedProgram) Unread() bool                            { return false }
func (*playedProgram) Resume()                                 {}
func (*playedProgram) Drain()                                  {}
func (*playedProgram) Finish()                                 {}

type noListener struct{ net.Listener }

func (noListener) Close() error { return nil }

// memoryDir is off the disk where the system allows that. Otherwise a fuzzer's run mostly waits for the holder's files.
func memoryDir(t testing.TB) string {
	dir, err := os.MkdirTemp("/dev/shm", "belay-test")
	if err != nil {
		return t.TempDir()
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

func newInner(t testing.TB) *inner {
	h, err := newHost(Config{Dir: memoryDir(t), Cols: 80, Rows: 24}, func() {})
	must(t, err)
	in := &inner{host: h, t: t, program: new(playedProgram)}
	h.device, h.listener, h.keyboard, h.drawn = in.program, noListener{}, newKeyboard(in.program), true
	h.current = &leg{Leg: Leg{ID: "one"}, program: &pty.Program{PID: 1}}
	h.legs["one"] = h.current
	t.Cleanup(func() {
		for _, conn := range in.conns {
			_ = conn.Close()
		}
		_ = h.close(0)
		in.serving.Wait()
	})
	return in
}

func (in *inner) dial() *socket.Conn {
	ours, theirs := net.Pipe()
	in.conns = append(in.conns, ours)
	in.serving.Go(func() { in.serve(socket.Wrap(theirs)) })
	return socket.Wrap(ours)
}

// viewer returns one that reads nothing yet.
func (in *inner) viewer(options viewOptions) browser {
	conn := in.dial()
	must(in.t, errors.Join(send(conn, request{Op: opView, View: options}), receive(conn, new(response))))
	return browser{&display{Emulator: screen.New(80, 24), t: in.t}, &Viewer{conn: conn}}
}

func (in *inner) programRead() string {
	synctest.Wait()
	in.program.mu.Lock()
	defer in.program.mu.Unlock()
	return string(in.program.input)
}

// print writes as a program does, and returns how long it was held up.
func (in *inner) print(text []byte) time.Duration {
	begun := time.Now()
	for part := range slices.Chunk(text, pty.ReadSize) {
		in.output(part)
	}
	return time.Since(begun)
}

func (b browser) readAt(bytesPerSecond int) {
	go func() {
		for frame, err := b.viewer.Next(); err == nil; frame, err = b.viewer.Next() {
			b.draw(frame.Data)
			time.Sleep(time.Duration(len(frame.Data)) * time.Second / time.Duration(bytesPerSecond))
		}
	}()
}

// overflowing is more output than a backlog holds. Most of it costs the emulators little.
func overflowing() (text []byte) {
	for line := 0; len(text) < 2*maxBacklog; line++ {
		text = append(fmt.Appendf(text, "line %d\r\n", line), make([]byte, 4000)...)
	}
	return text
}

var attached = viewOptions{Console: true, Cols: 80, Rows: 24}

func TestATerminalThatKeepsUpLosesNoByte(t *testing.T) {
	t.Parallel()
	for _, options := range []viewOptions{attached, {Mute: true}} {
		synctest.Test(t, func(t *testing.T) {
			in, text := newInner(t), overflowing()
			b := in.viewer(options)
			b.readAt(3 << 20)
			in.print(text)
			if time.Sleep(time.Second); !strings.HasSuffix(b.received(), string(text)) {
				t.Errorf("it got %d of %d bytes", len(b.received()), len(text))
			}
		})
	}
}

func TestASlowViewerCostsHalfASecondAtMostAndIsRedrawn(t *testing.T) {
	t.Parallel()
	for name, each := range map[string]struct {
		options viewOptions
		pace    int // in bytes a second
		heldUp  time.Duration
	}{
		"stopped terminal": {attached, 0, keepUpWithin},
		"slow terminal":    {attached, 1 << 20, keepUpWithin},
		"stalled board":    {viewOptions{Cols: 80, Rows: 24}, 0, 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			in := newInner(t)
			b := in.viewer(each.options)
			if each.pace > 0 {
				b.readAt(each.pace)
			}
			var heldUp time.Duration
			for range 2 {
				heldUp += in.print(overflowing())
				time.Sleep(time.Second)
			}
			equal(t, name+" held the program up for", heldUp, each.heldUp)
			if in.print([]byte("\x1b[?2004hthe end")); each.pace == 0 {
				b.readAt(1 << 20)
			}
			time.Sleep(time.Minute)
			want, err := decodeScreen(in.snapshot(), nil)
			must(t, err)
			equal(t, name+" shows", b.Snapshot().Text(), want.Text())
			equal(t, name+" has the modes", b.Snapshot().Modes, screen.Modes{BracketedPaste: true})
		})
	}
}

func TestResizingDoesNotFillAStalledViewersBacklogForEver(t *testing.T) {
	t.Parallel()
	v := &viewer{wake: make(chan struct{}, 1)}
	for range 2 * maxBacklog / frameCost {
		v.send(tagSize, nil)
	}
	if !v.stale || v.backlog.size() > maxBacklog {
		t.Errorf("%d bytes wait", v.backlog.size())
	}
}

func TestViewersComeFirstAndNoJudgeSeesAStaleScreen(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		in := newInner(t)
		b := in.viewer(attached).follow()
		behind := func(text string) {
			in.print([]byte(text))
			if synctest.Wait(); !strings.HasSuffix(b.received(), text) || strings.Contains(in.emulator.Snapshot().Text(), text) {
				t.Fatalf("%q did not go to the viewer first", text)
			}
		}
		behind("one.")
		equal(t, "a snapshot has it", bytes.Contains(in.snapshot(), []byte("one.")), true)

		behind("two.")
		g, err := in.awaitTurn(nil)
		must(t, err)
		seen, err := in.look(g.id, nil)
		must(t, err)
		equal(t, "a look has it", bytes.Contains(seen.Screen, []byte("two.")), true)

		behind("draft.")
		equal(t, "a guarded write", in.writeGuarded(request{Number: g.id, Seen: seen.Screen, Data: []byte("mail")}), ErrChanged)

		behind("four.")
		late := in.viewer(attached).follow()
		synctest.Wait()
		equal(t, "a new viewer's screen", late.Snapshot().Text(), "one.two.draft.four.")

		if in.print(overflowing()); len(in.undrawn) >= maxUndrawn {
			t.Errorf("the emulator is %d bytes behind", len(in.undrawn))
		}
	})
}

func TestEachQueryIsAnsweredOnce(t *testing.T) {
	t.Parallel()
	// A step is the program's output, the terminal's input after a "<", or a long silence.
	const silence = ""
	for name, c := range map[string]struct {
		steps []string
		want  string
	}{
		"a lead that answers": {
			[]string{"\x1b[6n", "<\x1b[9;9R", silence, "\x1b[?u\x1b[c", "<\x1b[?1c"}, "\x1b[9;9R\x1b[?1c",
		},
		"queries that it may not know": {
			[]string{"\x1b]11;?\a\x1b[?6n", silence, "\x1b[6n", "<\x1b[9;9R"}, "\x1b[9;9R",
		},
		"a stopped lead, after many that it did not know": {
			[]string{strings.Repeat("\x1b]11;?\a", 500), silence, "ab\x1b[?u\x1b[6n"}, "\x1b[?0u\x1b[1;3R",
		},
		"late answers": {
			[]string{"\x1b[6n", silence, "\x1b[5n", "<\x1b[9;9R", "<\x1b[0n", "<x", "\x1b[6n", "<\x1b[8;8R"}, "\x1b[1;1R\x1b[0nx\x1b[8;8R",
		},
		"keys before its late answers": {
			[]string{"\x1b[6n", silence, "\x1b[c", "<x", "<\x1b[9;9R", "<y", "<\x1b[?1c", "<z", "\x1b[6n", "<\x1b[8;8R"},
			"\x1b[1;1R\x1b[?62;22cxyz\x1b[8;8R",
		},
		"the focus of a lead that never answers": {
			[]string{"\x1b[5n", silence, "<\x1b[O"}, "\x1b[0n\x1b[O",
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				in := newInner(t)
				b := in.viewer(attached).follow()
				for _, step := range append(c.steps, silence) {
					if input, typed := strings.CutPrefix(step, "<"); typed {
						b.send(input)
					} else if in.print([]byte(step)); step == silence {
						time.Sleep(2 * answerWithin)
					}
					synctest.Wait()
				}
				equal(t, "the program read", in.programRead(), c.want)
			})
		})
	}
}

func TestAnAnswerBehindALongPasteIsKept(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		in := newInner(t)
		program, keys := io.Pipe()
		in.keyboard.unplug()
		in.keyboard = newKeyboard(keys)
		b := in.viewer(attached).follow()
		for range keyboardQueue {
			b.send("x")
		}
		b.send("\x1b[0n")
		synctest.Wait()
		time.AfterFunc(time.Minute, func() { _ = keys.Close() })
		read, _ := io.ReadAll(program)
		equal(t, "the program read", string(read), strings.Repeat("x", keyboardQueue)+"\x1b[0n")
	})
}

func TestASlowDiskHoldsUpNeitherKeysNorOutput(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.run("cat")
	disk := filepath.Join(r.file(journalFolder), "next") // The journal's next write waits here for a reader.
	must(t, syscall.Mkfifo(disk, 0o600))
	reported := make(chan error)
	go func() {
		reported <- r.do(t.Context(), request{Op: opReport, Kind: Hook, Data: make([]byte, 1<<20)})
	}()
	slow, err := os.Open(disk)
	must(t, err)
	defer slow.Close()
	defer time.AfterFunc(patience, func() { _ = slow.Close() }).Stop()
	r.press("typed meanwhile")
	r.shows("typed meanwhile")
	_, err = io.Copy(io.Discard, slow)
	must(t, errors.Join(err, <-reported))
}
