package journal

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"belay/backend/clock"
	"belay/backend/files"
)

const (
	ackedFile = "acked"
	// reserveFile keeps room on the disk for the last entries, without which an agent that ended would count as lost.
	reserveFile = "reserve"
	reserveSize = 16 * blockSize
	blockSize   = 4096
	// maxWaiting is how much is kept in memory while the disk takes nothing.
	maxWaiting = 4 << 20
)

// Writer is the holder's side. It is safe for concurrent use.
type Writer struct {
	dir string

	mu      sync.Mutex
	seq     int64
	stored  shelf
	waiting shelf // all newer than those stored
}

// record is what a Writer remembers of an entry. Only one that waits has its content.
type record struct {
	seq     int64
	leg     string
	kind    Kind
	size    int
	content []byte
}

// shelf holds records in order. Past its limit, the oldest reports make way for the newest record.
type shelf struct {
	records     []record
	size, limit int
	discard     func(record)
}

// add also lets a status line replace one of the same leg just before it.
func (s *shelf) add(r record) {
	if last := len(s.records) - 1; last >= 0 && r.kind == StatusLine && s.records[last].kind == StatusLine && s.records[last].leg == r.leg {
		s.drop(s.records[last])
		s.records = s.records[:last]
	}
	if s.size += r.size; s.size > s.limit {
		s.dropAll(func(old record) bool { return s.size > s.limit && old.kind.Reported() })
	}
	s.records = append(s.records, r)
}

func (s *shelf) drop(r record) {
	s.discard(r)
	s.size -= r.size
}

func (s *shelf) dropAll(unwanted func(record) bool) {
	s.records = slices.DeleteFunc(s.records, func(r record) bool {
		if !unwanted(r) {
			return false
		}
		s.drop(r)
		return true
	})
}

// Open continues the journal in dir. Past limit bytes, the oldest reported entries make way for new ones.
func Open(dir string, limit int) (*Writer, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	w := &Writer{dir: dir, waiting: shelf{limit: maxWaiting, discard: func(record) {}}}
	w.stored = shelf{limit: limit, discard: func(r record) { _ = os.Remove(path(dir, r.seq)) }}
	acked, _ := os.ReadFile(filepath.Join(dir, ackedFile))
	if seq, err := strconv.ParseInt(string(acked), 10, 63); err == nil {
		w.seq = max(seq, 0)
	}
	numbers, err := list(dir, 0)
	if err != nil {
		return nil, err
	}
	for _, seq := range numbers { // A damaged entry keeps its number, since it may have been read while it was whole.
		content, _ := os.ReadFile(path(dir, seq))
		entry, _ := decode(content)
		w.stored.add(record{seq: seq, leg: entry.Leg, kind: entry.Kind, size: len(entry.Payload) + blockSize})
		w.seq = max(w.seq, seq)
	}
	_ = os.WriteFile(filepath.Join(dir, reserveFile), make([]byte, reserveSize), 0o600) // A holder starts without it too.
	return w, nil
}

// Append numbers and stores an entry. After an error it waits in memory, for Flush or the next Append.
func (w *Writer) Append(entry Entry) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	entry.Seq, entry.At = w.seq+1, clock.Now()
	content, err := encode(entry)
	if err != nil {
		return err
	}
	w.seq = entry.Seq
	_ = w.flushLocked() // If there is room again, nothing that waits need make way.
	w.waiting.add(record{entry.Seq, entry.Leg, entry.Kind, len(entry.Payload) + blockSize, content})
	return w.flushLocked()
}

// Flush stores the entries that wait.
func (w *Writer) Flush() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.flushLocked()
}

func (w *Writer) flushLocked() (err error) {
	w.waiting.dropAll(func(r record) bool {
		if err != nil {
			return false
		}
		if err = w.write(path(w.dir, r.seq), r.content); err == nil {
			r.content = nil
			w.stored.add(r)
		}
		return err == nil
	})
	return err
}

// Close is the last chance for what waits. On a full disk, the holder's own entries get the reserve.
func (w *Writer) Close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.flushLocked() != nil {
		w.waiting.dropAll(func(r record) bool { return r.kind.Reported() })
	}
	_ = os.Remove(filepath.Join(w.dir, reserveFile))
	return w.flushLocked()
}

// write does not sync: a client waits for it, and no holder outlives a crash of the machine.
func (w *Writer) write(path string, content []byte) error {
	temp := filepath.Join(w.dir, "next")
	if err := os.WriteFile(temp, content, 0o600); err != nil {
		_ = os.Remove(temp)
		return fmt.Errorf("write the journal: %w", err)
	}
	return files.Rename(temp, path)
}

// Ack drops the entries up to and including seq.
func (w *Writer) Ack(seq int64) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	records := w.stored.records
	if len(records) == 0 {
		return nil
	}
	last := records[len(records)-1].seq
	if w.stored.dropAll(func(r record) bool { return r.seq <= min(seq, last-1) }); seq < last {
		return nil
	}
	// With no entry left, the next holder in this folder learns from this file where to count from.
	if err := w.write(filepath.Join(w.dir, ackedFile), strconv.AppendInt(nil, last, 10)); err != nil {
		return err
	}
	w.stored.dropAll(func(record) bool { return true })
	return nil
}
