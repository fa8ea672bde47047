//go:build unix

package terminal

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"io"
	"net"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"belay/backend/terminal/quick"
	"belay/backend/terminal/socket"
)

func framed(tag byte, body []byte) []byte {
	return append(binary.BigEndian.AppendUint32([]byte{tag}, uint32(len(body))), body...)
}

func asked(req request) []byte {
	var body bytes.Buffer
	_ = gob.NewEncoder(&body).Encode(req) // A request always encodes.
	return framed(version, body.Bytes())
}

// reachesOut tells whether a connection would have the host run a program or open a file of the fuzzer's choosing.
func reachesOut(stream []byte) bool {
	var req request
	if len(stream) < 5 || decode(stream[0], stream[5:], &req) != nil {
		return false
	}
	return req.Op == opStart || req.View.Device.Path != ""
}

// survives sends each stream on a connection of its own, between pieces of output, and then checks that the host works.
func survives(t *testing.T, output []byte, streams ...[]byte) {
	synctest.Test(t, func(t *testing.T) {
		in := newInner(t)
		var conns []net.Conn
		for _, stream := range streams {
			conn := in.dial()
			conns = append(conns, conn)
			go func() { _, _ = io.Copy(io.Discard, conn) }()
			go func() { _, _ = conn.Write(stream) }()
			synctest.Wait()
			in.print(output)
		}
		time.Sleep(2 * time.Second)
		for _, conn := range conns {
			_ = conn.Close()
		}
		time.Sleep(time.Second)
		_, err := decodeSight(in.perform(request{Op: opLook}))
		must(t, err)
		equal(t, "viewers left", in.info().Viewers, 0)
		in.mu.Lock()
		defer in.mu.Unlock()
		equal(t, "lease left", in.lease, nil)
	})
}

func viewerFrames() []byte {
	return slices.Concat(framed(tagInput, []byte("a\x1b[I\x1b[200~b")), framed(tagSize, packNumbers(1<<40, 3)),
		framed(tagResume, packNumbers(1)), framed(tagSize, packNumbers(-1, -1)), framed('?', nil), framed(tagDetach, nil))
}

func FuzzFrames(f *testing.F) {
	view := asked(request{Op: opView, View: attached})
	for _, stream := range [][]byte{
		nil, {version}, {version, 0xff, 0xff, 0xff, 0xff}, framed(version, []byte("junk")), framed(version+1, nil),
		framed(quick.HookTag, []byte("one\x00{}")), framed(quick.StatusLineTag, nil), slices.Concat(view, viewerFrames()),
		slices.Concat(asked(request{Op: opWatch}), framed(tagChanged, []byte("-1h")), framed(tagChanged, []byte("2562047h"))),
		slices.Concat(asked(request{Op: opTake, Number: 1 << 62}), framed(tagRelease, nil)),
		asked(request{Op: opNotice, Notice: Notice{Text: "wait", Quit: true}}),
	} {
		f.Add(view, stream, []byte("text\x1b[6n\x1b[?1049h\x1b["))
	}
	f.Fuzz(func(t *testing.T, first, second, output []byte) {
		if !reachesOut(first) && !reachesOut(second) {
			survives(t, output, first, second)
		}
	})
}

// FuzzRequests keeps the encoding sound, so that odd values get past it.
func FuzzRequests(f *testing.F) {
	ops := []operation{
		opInfo, opConfirm, opEnd, opSay, opClose, opSnapshot, opWrite, opNotice, opAck, opReport, opLook, opGuarded, opWrote,
		opTake, opWatch, opView, "new",
	}
	for op := range ops {
		f.Add([]byte{byte(op), 7, 15}, "one", []byte(`{"cols":80,"rows":-1,"lines":[[{}]]}`), int64(-1), 2, 1, viewerFrames())
	}
	f.Fuzz(func(t *testing.T, chosen []byte, text string, data []byte, number int64, x, y int, rest []byte) {
		var streams [][]byte
		for _, op := range chosen[:min(len(chosen), 6)] {
			streams = append(streams, slices.Concat(asked(request{
				Op: ops[int(op)%len(ops)], Leg: Leg{ID: text}, Kind: Kind(text), Data: data, Seen: data, Number: number,
				View:   viewOptions{Cols: x, Rows: y, Console: op&64 == 0, Mute: op&128 != 0},
				Notice: Notice{Text: text, Until: time.Unix(number, 0), Quit: op&32 == 0, ExitCode: x},
				Guard:  Guard{ID: text, FromRow: x, ToRow: y},
			}), rest))
		}
		survives(t, data, streams...)
	})
}

func TestAFramePastTheLimitIsRefusedAndTheProgramGoesOn(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.run("cat")
	for _, stream := range [][]byte{{version, 4, 0, 0, 1}, framed(quick.HookTag, make([]byte, MaxPayload+2))} {
		conn, err := socket.Dial(t.Context(), r.Address())
		must(t, err)
		_, err = conn.Write(stream)
		must(t, err)
		_, _, err = conn.Receive()
		equal(t, "the answer", err, io.EOF)
		must(t, conn.Close())
	}
	r.press(strings.Repeat("still ", 2))
	r.shows("still still")
	r.records("one started 0.")
}
