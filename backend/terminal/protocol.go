package terminal

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"time"

	"belay/backend/fault"
	"belay/backend/screen"
	"belay/backend/terminal/socket"
)

// A connection starts with a request, whose tag is the protocol's version, and a response. Both are gob, which keeps
// bytes that are not UTF-8 and ignores fields that it does not know. A holder outlives upgrades, so add operations,
// fields and tags freely, and raise the version only when the meaning of one changes.
const version = 1

type operation string

const (
	opInfo     operation = "info"
	opStart    operation = "start"
	opConfirm  operation = "confirm"
	opEnd      operation = "end"
	opSay      operation = "say"
	opClose    operation = "close"
	opSnapshot operation = "snapshot"
	opWrite    operation = "write"
	opNotice   operation = "notice"
	opAck      operation = "ack"
	opReport   operation = "report"
	opLook     operation = "look"
	opGuarded  operation = "guarded-write"
	opWrote    operation = "wrote"
	opTake     operation = "take"  // followed by tagRelease
	opWatch    operation = "watch" // followed by tagChanged frames
	opView     operation = "view"  // followed by the viewer's frames
)

type request struct {
	Op     operation
	Leg    Leg
	Kind   Kind
	Data   []byte
	Number int64
	View   viewOptions
	Notice Notice
	Guard  Guard
	Seen   []byte // a response's Screen
}

type viewOptions struct {
	Cols, Rows int
	// Mute is a viewer that is no terminal: it has no size and answers no queries.
	Mute bool
	// Console is a person's own terminal, which has a shell to be suspended to and keeps its size whoever leads.
	Console bool
	// Device is offered for the holder to read and write itself.
	Device device
}

type response struct {
	Error    string
	Fault    fault.Kind
	Gone     bool
	Info     Info
	PID      int
	Borrowed bool   // the holder took the viewer's Device
	Screen   []byte // JSON, so that a hook's report need not describe its type
	Lease    int64
	Sight    activity
	Written  Written
	// Changed and LeaseOver stand for their errors, as Gone does.
	Changed, LeaseOver bool
}

// activity is a Sight without its screen.
type activity struct {
	Leg                   string
	Typed                 int64
	LastTyped, LastOutput time.Time
	Unread, Queued        bool
}

// From the holder.
const (
	tagChanged = 'c'
	tagOutput  = 'o'
	tagRedraw  = 'r' // output that expects a terminal in the usual state
	tagOwed    = 'u' // what undoes the modes of a borrowed terminal
	tagSuspend = 'z'
	tagExit    = 'x' // code
)

// From a viewer.
const (
	tagInput  = 'i'
	tagResume = 'f' // 1 if the viewer needs a redraw
)

// From a lease.
const tagRelease = 'e'

// From either.
const (
	tagSize   = 's' // columns, rows
	tagDetach = 'd' // asks for a borrowed terminal, or gives it back
)

func packNumbers(numbers ...int) (body []byte) {
	for _, n := range numbers {
		body = binary.AppendVarint(body, int64(n))
	}
	return body
}

func unpackNumbers(body []byte) (first, second int) {
	reader := bytes.NewReader(body)
	a, _ := binary.ReadVarint(reader)
	b, _ := binary.ReadVarint(reader)
	return int(a), int(b)
}

func send(conn *socket.Conn, message any) error {
	var body bytes.Buffer
	if err := gob.NewEncoder(&body).Encode(message); err != nil {
		return err
	}
	return conn.Send(version, body.Bytes())
}

// receive returns ErrGone if the other side has hung up.
func receive(conn *socket.Conn, message any) error {
	theirs, body, err := conn.Receive()
	if err != nil {
		return ErrGone
	}
	return decode(theirs, body, message)
}

func decode(theirs byte, body []byte, message any) error {
	if theirs != version {
		return fmt.Errorf("this terminal was started by a Belay with protocol %d, and this one has %d; "+
			"use that Belay, or quit the agent and start it again", theirs, version)
	}
	return gob.NewDecoder(bytes.NewReader(body)).Decode(message)
}

func failure(err error) response {
	if err == nil {
		return response{}
	}
	return response{
		Error: err.Error(), Fault: fault.KindOf(err),
		Gone: errors.Is(err, ErrGone), Changed: errors.Is(err, ErrChanged), LeaseOver: errors.Is(err, ErrLeaseOver),
	}
}

func (r response) err() error {
	switch {
	case r.Gone:
		return ErrGone
	case r.Changed:
		return ErrChanged
	case r.LeaseOver:
		return ErrLeaseOver
	case r.Error != "":
		return fault.New(r.Fault, "%s", r.Error)
	}
	return nil
}

// begin makes a request and leaves the connection open for what follows.
func begin(ctx context.Context, address string, req request) (*socket.Conn, response, error) {
	var res response
	conn, err := socket.Dial(ctx, address)
	if errors.Is(err, socket.ErrNobody) {
		err = ErrGone
	}
	if err != nil {
		return nil, res, err
	}
	stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
	_ = send(conn, req) // If it fails, the response or its absence says why.
	if err = receive(conn, &res); err == nil {
		err = res.err()
	}
	if !stop() {
		err = ctx.Err()
	}
	if err != nil {
		_ = conn.Close()
		return nil, res, err
	}
	return conn, res, nil
}

func call(ctx context.Context, address string, req request) (response, error) {
	conn, res, err := begin(ctx, address, req)
	if err == nil {
		_ = conn.Close()
	}
	return res, err
}

func checkSize(cols, rows int) error {
	if c, r := screen.Fit(cols, rows); c != cols || r != rows {
		return fault.New(fault.Usage, "a terminal cannot be %dx%d; give a size from 2x1 to %dx%d", cols, rows, screen.MaxCols, screen.MaxRows)
	}
	return nil
}
