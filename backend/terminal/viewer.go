package terminal

import (
	"context"
	"io"
	"slices"

	"belay/backend/screen"
	"belay/backend/terminal/socket"
)

// inputSize is the most input in one frame.
const inputSize = 32 << 10

// Frame is the next thing for a viewer to show.
type Frame struct {
	Data []byte
	// Cols and Rows are set when the size in force has changed.
	Cols, Rows int
	// Exit is set in the last frame.
	Exit *int

	suspend bool
}

// Viewer shows a terminal and types into it. One goroutine may call Next while others call the rest.
type Viewer struct {
	conn   *socket.Conn
	shown  screen.Tracker
	exited bool
	// While the holder has borrowed this process's terminal no output comes here, only what would undo it.
	borrowed bool
	owed     []byte
}

// Open attaches a viewer that is itself a terminal, and answers queries. Its first frames are the size in force and
// a redraw. With a size of 0x0 it takes whatever size there is.
func Open(ctx context.Context, address string, cols, rows int) (*Viewer, error) {
	return open(ctx, address, viewOptions{Cols: cols, Rows: rows})
}

func open(ctx context.Context, address string, options viewOptions) (*Viewer, error) {
	conn, res, err := begin(ctx, address, request{Op: opView, View: options})
	if err != nil {
		return nil, err
	}
	return &Viewer{conn: conn, borrowed: res.Borrowed}, nil
}

// Next waits for a frame. It returns io.EOF after the exit, and ErrGone if the connection ends without one.
func (v *Viewer) Next() (Frame, error) {
	for !v.exited {
		tag, body, err := v.conn.Receive()
		if err != nil {
			return Frame{}, ErrGone
		}
		switch tag {
		case tagOutput:
			v.shown.Feed(body)
			return Frame{Data: body}, nil
		case tagRedraw:
			undo := v.undo()
			v.shown.Feed(body)
			return Frame{Data: append(undo, body...)}, nil
		case tagSize:
			cols, rows := unpackNumbers(body)
			return Frame{Cols: cols, Rows: rows}, nil
		case tagOwed:
			v.owed = body
		case tagDetach:
			return Frame{}, ErrDetached
		case tagSuspend:
			return Frame{Data: v.undo(), suspend: true}, nil
		case tagExit:
			code, _ := unpackNumbers(body)
			v.exited = true
			return Frame{Exit: &code}, nil
		}
	}
	return Frame{}, io.EOF
}

// undo returns the output that takes back the modes set by the frames so far.
func (v *Viewer) undo() []byte {
	undo := append(v.shown.Undo(), v.owed...)
	v.shown, v.owed = screen.Tracker{}, nil
	return undo
}

// Type passes on what the viewer's terminal sent: keys, the mouse and replies alike.
func (v *Viewer) Type(data []byte) error {
	for part := range slices.Chunk(data, inputSize) {
		if err := v.send(tagInput, part); err != nil {
			return err
		}
	}
	return nil
}

// Resize states the viewer's size, which is in force while it is the last to have typed.
func (v *Viewer) Resize(cols, rows int) error { return v.send(tagSize, packNumbers(cols, rows)) }

func (v *Viewer) send(tag byte, body []byte) error {
	if v.conn.Send(tag, body) != nil {
		return ErrGone
	}
	return nil
}

// Close detaches the viewer and leaves the program running.
func (v *Viewer) Close() error { return v.conn.Close() }
