package headless

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"belay/backend/api/wire"
	"belay/backend/client"
	"belay/backend/environ"
	"belay/backend/fault"
	"belay/backend/terminal"
)

// The roles of a log's entries, beside those of a client.Turn.
const (
	RoleOutput = "output"
	RoleStderr = "stderr"
)

const (
	entryLimit = 8 << 10
	pageLimit  = 128 << 10
	logLimit   = 8 << 20
)

// logWriter gathers one pass's entries.
type logWriter struct {
	env   environ.Env
	size  int64 // of the log before this pass
	added bytes.Buffer
	open  wire.RunLogEntry
	text  strings.Builder // of the open entry
}

func (w *logWriter) full() bool { return w.size+int64(w.added.Len()) >= logLimit }

// add joins raw lines that follow each other, so that a secret of several lines is seen whole.
func (w *logWriter) add(at time.Time, turn client.Turn) {
	raw := turn.Role == RoleOutput || turn.Role == RoleStderr
	if !raw || turn.Role != w.open.Role || w.text.Len()+len(turn.Text) >= entryLimit {
		w.flush()
		w.open = wire.RunLogEntry{At: at.UTC(), Role: turn.Role}
	}
	if !w.full() {
		w.text.WriteString(turn.Text + "\n")
	}
}

func (w *logWriter) flush() {
	w.open.Text = clean(strings.Trim(w.text.String(), "\n"), w.env, entryLimit)
	if w.text.Reset(); strings.TrimSpace(w.open.Text) == "" {
		return
	}
	encoder := json.NewEncoder(&w.added)
	if _ = encoder.Encode(w.open); w.full() { // A buffer takes anything.
		_ = encoder.Encode(wire.RunLogEntry{At: w.open.At, Role: RoleStderr, Text: "[The log is full, and the rest is left out.]"})
	}
}

// save overwrites whatever a killed daemon wrote after the size that it stored.
func (w *logWriter) save(path string) (size int64, err error) {
	w.flush()
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return w.size, err
	}
	_, err = file.WriteAt(w.added.Bytes(), w.size)
	return w.size + int64(w.added.Len()), errors.Join(err, file.Sync(), file.Close())
}

// Log reads a page of a run's log, from 0 or from an earlier page's Next. With follow, it waits until there is an
// entry or the run is over.
func (s *Service) Log(ctx context.Context, dir string, after int64, follow bool) (wire.RunLog, error) {
	for {
		page := wire.RunLog{Entries: []wire.RunLogEntry{}, Next: after}
		run, read, err := s.look(ctx, dir)
		if err == nil && (after < 0 || after > read.LogSize) {
			err = errNoSuchPlace(after)
		} else if err == nil && after < read.LogSize {
			err = readPage(filepath.Join(dir, logFile), read.LogSize, &page)
		}
		page.More = page.Next < read.LogSize
		page.Over = run.Over() && !page.More
		if err != nil || !follow || len(page.Entries) > 0 || run.State != Running {
			return page, err
		}
		if err := (terminal.Holder{Dir: dir}).AwaitPiped(ctx, read.Offset); err != nil {
			return page, err
		}
	}
}

func errNoSuchPlace(offset int64) error {
	return fault.New(fault.Usage, "no entry of the log starts at %d; start at 0, or at a page's next", offset)
}

func readPage(path string, size int64, page *wire.RunLog) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	lines := bufio.NewReader(io.NewSectionReader(file, page.Next, size-page.Next))
	for end := min(size, page.Next+pageLimit); page.Next < end; {
		var entry wire.RunLogEntry
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return err
		} else if json.Unmarshal(line, &entry) != nil {
			return errNoSuchPlace(page.Next)
		}
		page.Entries, page.Next = append(page.Entries, entry), page.Next+int64(len(line))
	}
	return nil
}
