// Package socket is the private channel to a holder: a Unix socket or a named pipe that carries frames.
package socket

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
)

// ErrNobody means that nothing listens at an address.
var ErrNobody = errors.New("nothing listens there")

const (
	headSize = 5
	maxFrame = 64 << 20
)

// Conn carries frames: a tag, a big-endian 32-bit length and a body. One goroutine may receive while any others send.
type Conn struct {
	net.Conn
	reader *bufio.Reader
}

// Wrap reads frames from conn.
func Wrap(conn net.Conn) *Conn { return &Conn{conn, bufio.NewReader(conn)} }

// Send writes one frame.
func (c *Conn) Send(tag byte, body []byte) error {
	frame := append(make([]byte, 0, headSize+len(body)), tag)
	_, err := c.Write(append(binary.BigEndian.AppendUint32(frame, uint32(len(body))), body...))
	return err
}

// Receive reads one frame.
func (c *Conn) Receive() (tag byte, body []byte, err error) {
	var head [headSize]byte
	if _, err := io.ReadFull(c.reader, head[:]); err != nil {
		return 0, nil, err
	}
	size := binary.BigEndian.Uint32(head[1:])
	if size > maxFrame {
		return 0, nil, fmt.Errorf("a frame of %d bytes is over the limit of %d", size, maxFrame)
	}
	body = make([]byte, size)
	_, err = io.ReadFull(c.reader, body)
	return head[0], body, err
}
