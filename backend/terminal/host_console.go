package terminal

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"syscall"
	"time"

	"github.com/charmbracelet/x/ansi"

	"belay/backend/screen"
	"belay/backend/terminal/keys"
	"belay/backend/terminal/socket"
)

// device names the terminal of an Attach.
type device struct {
	Path           string
	Volume, Number uint64
}

// borrowed is the terminal of an Attach, which the holder reads and writes itself: a key that went through Attach
// and back would take a third longer. Attach keeps the line settings, the signals and the tidying up.
type borrowed struct {
	*os.File
	raw     syscall.RawConn
	resumed chan struct{}
	shown   screen.Tracker
	owed    []byte // what Attach knows that it must undo
	failed  bool
}

// borrow returns nil if Attach has to relay.
func borrow(d device) *borrowed {
	file := d.open()
	if file == nil {
		return nil
	}
	raw, _ := file.SyscallConn() // It fails only for nil.
	return &borrowed{File: file, raw: raw, resumed: make(chan struct{}, 1)}
}

// pause leaves the keyboard to the shell.
func (b *borrowed) pause() {
	if b != nil {
		_ = b.SetReadDeadline(time.Now())
	}
}

func (b *borrowed) resume() {
	if b != nil {
		_ = b.SetReadDeadline(time.Time{})
		nudge(b.resumed)
	}
}

// hurry gives up on a stuck terminal while there is still time to tell Attach the exit code.
func (b *borrowed) hurry() {
	if b != nil {
		b.pause()
		_ = b.SetWriteDeadline(time.Now().Add(farewell - time.Second))
	}
}

func (b *borrowed) giveBack() {
	if b != nil {
		_ = b.Close()
		nudge(b.resumed)
	}
}

// read passes input on until the detach key, or until the terminal is closed, given back or reclaimed.
func (b *borrowed) read(input func(keys.Piece)) {
	var splitter keys.Splitter
	buffer := make([]byte, 4096)
	for {
		n, err := b.Read(buffer)
		if errors.Is(err, os.ErrDeadlineExceeded) {
			<-b.resumed
			continue
		}
		if err != nil {
			return
		}
		for _, piece := range splitter.Split(bytes.Clone(buffer[:n])) {
			if piece.Kind == keys.Detach {
				return
			}
			input(piece)
		}
	}
}

// deliver shows a frame, or passes it to Attach if it is not output.
func (b *borrowed) deliver(conn *socket.Conn, f frame) {
	switch f.tag {
	case tagOutput:
		b.show(conn, f.body)
	case tagRedraw:
		b.show(conn, slices.Concat(b.shown.Undo(), f.body))
	case tagSuspend:
		b.shown, b.owed = screen.Tracker{}, nil
		fallthrough
	default:
		_ = conn.Send(f.tag, f.body)
	}
}

// show tells Attach what to undo first, since the holder may be killed at any moment.
func (b *borrowed) show(conn *socket.Conn, data []byte) {
	if b.failed {
		return
	}
	before := b.owed
	b.shown.Feed(data)
	b.owe(conn, b.shown.Undo())
	if n, err := b.Write(data); err != nil {
		// The terminal is somewhere between the two states, and will take nothing more.
		if b.failed = true; n > 0 {
			before = slices.Concat([]byte{ansi.CAN}, before, b.owed)
		}
		b.owe(conn, before)
	}
}

func (b *borrowed) owe(conn *socket.Conn, undo []byte) {
	if !bytes.Equal(undo, b.owed) {
		b.owed = undo
		_ = conn.Send(tagOwed, undo)
	}
}
