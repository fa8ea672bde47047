// Package journal keeps a holder's numbered entries on disk, one private file each, until they are acknowledged.
package journal

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"slices"
	"strconv"
	"time"
)

// Kind says what an entry records.
type Kind string

// The kinds.
const (
	Hook       Kind = "hook"
	StatusLine Kind = "statusline"
	Started    Kind = "started"
	Exited     Kind = "exited"
	Closed     Kind = "closed"
)

// Reported tells whether a client sends entries of this kind. The holder writes the others itself.
func (k Kind) Reported() bool { return k == Hook || k == StatusLine }

// Entry is one thing that happened in a terminal. Seq rises from 1, and may skip.
type Entry struct {
	Seq     int64     `json:"seq"`
	At      time.Time `json:"at"`
	Leg     string    `json:"leg,omitempty"`
	Kind    Kind      `json:"kind"`
	Payload []byte    `json:"-"`
	PID     int       `json:"pid,omitempty"`
	Code    int       `json:"code,omitempty"`
	// Ended is set when the program was told to exit.
	Ended bool `json:"ended,omitempty"`
}

// head is the first line of an entry's file. The payload follows it.
type head struct {
	Entry
	Size int `json:"size,omitempty"`
}

func encode(entry Entry) ([]byte, error) {
	line, err := json.Marshal(head{entry, len(entry.Payload)})
	return slices.Concat(line, []byte("\n"), entry.Payload), err
}

func decode(content []byte) (entry Entry, whole bool) {
	var h head
	line, payload, ended := bytes.Cut(content, []byte("\n"))
	if !ended || json.Unmarshal(line, &h) != nil || len(payload) < h.Size {
		return Entry{}, false
	}
	if len(payload) > 0 {
		h.Payload = payload
	}
	return h.Entry, true
}

func path(dir string, seq int64) string { return filepath.Join(dir, strconv.FormatInt(seq, 10)) }
