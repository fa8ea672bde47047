// Package terminal is the holder, the process that owns one agent's pseudo-terminal, screen and keyboard, and the
// ways to reach it. It knows no client. Holder, Viewer, Attach and Report are the outside; host is the inside.
package terminal

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"belay/backend/environ"
	"belay/backend/fault"
	"belay/backend/screen"
	"belay/backend/terminal/journal"
	"belay/backend/terminal/socket"
)

// ErrGone means that no holder is there.
var ErrGone = errors.New("the agent's terminal is gone")

// MaxWrite is the most that one Write may type.
const MaxWrite = 1 << 20

// What a holder keeps in its folder.
const (
	journalFolder = "journal"
	lockFile      = "holder.lock"
	logFile       = "holder.log"
	screenFile    = "screen.json"
	treeFile      = "tree.json"
)

// Holder names a holder by its agent's state folder. Each call makes its own connection.
type Holder struct{ Dir string }

// Info describes a holder.
type Info struct {
	PID int
	Env environ.Env
	// Leg is the latest leg. LegPID is 0 while its program does not run.
	Leg       string
	LegPID    int
	LastTyped time.Time
	Viewers   int
	// Watched is whether a person is looking at an attached terminal.
	Watched bool
	// Notice is the line over the top row as it stands, or "".
	Notice string
}

// Leg is a program for a holder to run.
type Leg struct {
	ID, Program string
	Args        []string
	Env         environ.Env // the complete environment
	Dir         string
	Banner      string // one plain line, shown before the program
	// AwaitViewer puts off the start until a viewer attaches or ten seconds pass, so that it sees every byte.
	AwaitViewer bool
	// Probation keeps the holder open if the program exits before Confirm.
	Probation bool
}

// Entry is one record of a holder's journal.
type Entry = journal.Entry

// Kind says what an Entry records.
type Kind = journal.Kind

// The kinds of Entry.
const (
	Hook       = journal.Hook
	StatusLine = journal.StatusLine
	Started    = journal.Started
	Exited     = journal.Exited
	Closed     = journal.Closed
)

// Address is what Report, Open and Attach connect to.
func (h Holder) Address() string { return socket.Address(h.Dir) }

func (h Holder) file(name string) string { return filepath.Join(h.Dir, name) }

func (h Holder) do(ctx context.Context, req request) error {
	_, err := call(ctx, h.Address(), req)
	return err
}

// Info asks the holder about itself.
func (h Holder) Info(ctx context.Context) (Info, error) {
	res, err := call(ctx, h.Address(), request{Op: opInfo})
	return res.Info, err
}

// Gone tells whether nothing listens. It waits for no answer, so a holder that has been stopped does not hold it up.
func (h Holder) Gone(ctx context.Context) bool {
	conn, err := socket.Dial(ctx, h.Address())
	if err == nil {
		_ = conn.Close()
	}
	return errors.Is(err, socket.ErrNobody)
}

// StartLeg runs a leg, once: a repeat of its ID returns the first result. The pid is 0 if it awaits a viewer.
func (h Holder) StartLeg(ctx context.Context, leg Leg) (pid int, err error) {
	res, err := call(ctx, h.Address(), request{Op: opStart, Leg: leg})
	return res.PID, err
}

// Confirm ends a leg's probation. If its program has already exited by itself, the holder closes with that code.
func (h Holder) Confirm(ctx context.Context, legID string) error {
	return h.do(ctx, request{Op: opConfirm, Leg: Leg{ID: legID}})
}

// EndLeg returns the screen as it was before the leg ended, once its whole process tree is gone. It can be repeated.
func (h Holder) EndLeg(ctx context.Context, id string) (screen.Snapshot, error) {
	res, err := call(ctx, h.Address(), request{Op: opEnd, Leg: Leg{ID: id}})
	return decodeScreen(res.Screen, err)
}

// Say prints a plain line. It is refused while a program has the screen.
func (h Holder) Say(ctx context.Context, line string) error {
	return h.do(ctx, request{Op: opSay, Data: []byte(line)})
}

// Close ends the leg's process tree and then the holder. Its viewers are told the code.
func (h Holder) Close(ctx context.Context, code int) error {
	return h.do(ctx, request{Op: opClose, Number: int64(code)})
}

// Snapshot returns the screen, or the last one of a holder that has closed.
func (h Holder) Snapshot(ctx context.Context) (screen.Snapshot, error) {
	res, err := call(ctx, h.Address(), request{Op: opSnapshot})
	if errors.Is(err, ErrGone) {
		if res.Screen, err = os.ReadFile(h.file(screenFile)); errors.Is(err, fs.ErrNotExist) {
			err = ErrGone
		}
	}
	return decodeScreen(res.Screen, err)
}

func decodeScreen(encoded []byte, err error) (screen.Snapshot, error) {
	var snapshot screen.Snapshot
	if err == nil {
		err = json.Unmarshal(encoded, &snapshot)
	}
	return snapshot, err
}

// Write types data on the keyboard. It is refused while no program runs.
func (h Holder) Write(ctx context.Context, data []byte) error {
	if len(data) > MaxWrite {
		return fault.New(fault.Usage, "%d bytes are too many to type at once; the limit is %d", len(data), MaxWrite)
	}
	return h.do(ctx, request{Op: opWrite, Data: data})
}

// Journal returns the entries after a number. It reads them from disk, so it needs no holder.
func (h Holder) Journal(after int64) ([]Entry, error) {
	return journal.Read(h.file(journalFolder), after)
}

// Ack lets the holder drop the entries up to and including seq.
func (h Holder) Ack(ctx context.Context, seq int64) error {
	return h.do(ctx, request{Op: opAck, Number: seq})
}
