// Package journal keeps a holder's numbered entries on disk, one private file each, until they are acknowledged.
package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"belay/backend/clock"
	"belay/backend/files"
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

const (
	ackedFile = "acked"
	blockSize = 4096
)

// Writer is the holder's side. It is safe for concurrent use.
type Writer struct {
	dir   string
	limit int

	mu   sync.Mutex
	seq  int64
	kept []kept
	size int
}

type kept struct {
	seq  int64
	leg  string
	kind Kind
	size int
}

// Open continues the journal in dir. Past limit bytes, the oldest reported entries make way for new ones.
func Open(dir string, limit int) (*Writer, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	w := &Writer{dir: dir, limit: limit}
	acked, _ := os.ReadFile(filepath.Join(dir, ackedFile))
	w.seq, _ = strconv.ParseInt(string(acked), 10, 64)
	entries, err := Read(dir, 0)
	for _, entry := range entries {
		w.keep(entry)
	}
	return w, err
}

func path(dir string, seq int64) string { return filepath.Join(dir, strconv.FormatInt(seq, 10)) }

// Append numbers and stores an entry. A status line replaces one of the same leg just before it.
func (w *Writer) Append(entry Entry) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	entry.Seq, entry.At = w.seq+1, clock.Now()
	head, err := json.Marshal(entry)
	if err != nil {
		return err
	}
	if err := w.write(path(w.dir, entry.Seq), slices.Concat(head, []byte("\n"), entry.Payload)); err != nil {
		return fmt.Errorf("write the journal: %w", err)
	}
	if last := len(w.kept) - 1; last >= 0 && entry.Kind == StatusLine && w.kept[last].kind == StatusLine && w.kept[last].leg == entry.Leg {
		w.drop(w.kept[last])
		w.kept = w.kept[:last]
	}
	w.keep(entry)
	if w.size > w.limit {
		w.dropAll(func(k kept) bool { return w.size > w.limit && k.kind.Reported() && k.seq != entry.Seq })
	}
	return nil
}

// write does not sync: a client waits for it, and no holder outlives a crash of the machine.
func (w *Writer) write(path string, content []byte) error {
	temp := filepath.Join(w.dir, "next")
	if err := os.WriteFile(temp, content, 0o600); err != nil {
		return err
	}
	return files.Rename(temp, path)
}

func (w *Writer) keep(entry Entry) {
	size := len(entry.Payload) + blockSize
	w.kept, w.size, w.seq = append(w.kept, kept{entry.Seq, entry.Leg, entry.Kind, size}), w.size+size, max(w.seq, entry.Seq)
}

func (w *Writer) drop(k kept) {
	_ = os.Remove(path(w.dir, k.seq))
	w.size -= k.size
}

func (w *Writer) dropAll(unwanted func(kept) bool) {
	w.kept = slices.DeleteFunc(w.kept, func(k kept) bool {
		if !unwanted(k) {
			return false
		}
		w.drop(k)
		return true
	})
}

// Ack drops the entries up to and including seq.
func (w *Writer) Ack(seq int64) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	// With no entry left, the next holder in this folder learns from this file where to count from.
	if seq >= w.seq {
		if err := w.write(filepath.Join(w.dir, ackedFile), strconv.AppendInt(nil, w.seq, 10)); err != nil {
			return err
		}
	}
	w.dropAll(func(k kept) bool { return k.seq <= seq })
	return nil
}

// Read returns the entries after a number, in order. One that a crash left damaged is passed over.
func Read(dir string, after int64) ([]Entry, error) {
	// A listing made while entries arrive can hold one and miss an earlier one. A second has all up to the first's last.
	first, err := list(dir, after)
	if len(first) == 0 {
		return nil, err
	}
	numbers, err := list(dir, after)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	for _, seq := range numbers {
		if seq > first[len(first)-1] {
			break
		}
		content, err := os.ReadFile(path(dir, seq))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		var entry Entry
		if head, payload, whole := bytes.Cut(content, []byte("\n")); whole && json.Unmarshal(head, &entry) == nil {
			if len(payload) > 0 {
				entry.Payload = payload
			}
			entries = append(entries, entry)
		}
	}
	return entries, nil
}

func list(dir string, after int64) ([]int64, error) {
	files, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var numbers []int64
	for _, file := range files {
		if seq, err := strconv.ParseInt(file.Name(), 10, 64); err == nil && seq > after {
			numbers = append(numbers, seq)
		}
	}
	slices.Sort(numbers)
	return numbers, err
}
