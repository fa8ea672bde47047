package terminal

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"time"

	"github.com/gofrs/flock"

	"belay/backend/environ"
	"belay/backend/fault"
	"belay/backend/files"
	"belay/backend/terminal/socket"
)

// Piped is the one program of a holder that has pipes in place of a terminal.
type Piped struct {
	Program string // absolute
	Args    []string
	Env     environ.Env // the complete environment
	Dir     string
	Input   string // all of its standard input
	// It is stopped after Time, after Output bytes, or after Idle with no output and no change in a Watched folder.
	Time, Idle time.Duration
	Output     int64
	Watched    []string
	// Caller is the environment that Env was built from. The holder keeps it, in memory, for the next daemon.
	Caller environ.Env
}

// PipedState is how far a piped program has got.
type PipedState string

// The states.
const (
	PipedNotStarted PipedState = ""
	PipedRunning    PipedState = "running"
	PipedExited     PipedState = "exited"
	PipedLost       PipedState = "lost"
)

// Stop is why a piped program did not exit by itself.
type Stop string

// The reasons.
const (
	StopLaunch Stop = "launch"
	StopAsked  Stop = "asked"
	StopTime   Stop = "time"
	StopIdle   Stop = "idle"
	StopOutput Stop = "output"
)

// PipedStatus is what a holder records of its program.
type PipedStatus struct {
	State PipedState
	// Code is the exit status, or 128 plus the signal.
	Code int
	Stop Stop
	// Why is Stop in words.
	Why                string
	StartedAt, EndedAt time.Time
	PID, HolderPID     int
}

// Line is a line of a piped program's output, without its ending.
type Line struct {
	At     time.Time
	Stderr bool
	Text   []byte
}

const (
	statusFile = "status.json"
	// outputFile has a record for each line: 1 or 2 for its stream, the time in milliseconds, a space and the text.
	outputFile = "output"
	// askToEnd is sent in place of the offset that a caller waits on.
	askToEnd  = -1
	askCaller = -2
	whyAsked  = "it was ended"
	pipedPace = 200 * time.Millisecond
)

// StartPiped runs a program under a new holder, unless this folder has ever had one.
func (h Holder) StartPiped(ctx context.Context, belayProgram string, program Piped) error {
	process, err := load(ctx, belayProgram, h.Dir)
	if err == nil {
		err = process.configure(context.WithoutCancel(ctx), Config{Dir: h.Dir, Piped: &program})
	}
	if status, _ := h.readStatus(); err != nil && status.State == PipedNotStarted {
		return fmt.Errorf("start the run's holder: %w", err)
	}
	return nil
}

func (h Holder) readStatus() (status PipedStatus, err error) {
	record, err := os.ReadFile(h.file(statusFile))
	if errors.Is(err, fs.ErrNotExist) {
		return status, nil
	} else if err == nil {
		err = json.Unmarshal(record, &status)
	}
	return status, err
}

func (h Holder) writeStatus(status PipedStatus) error {
	record, err := json.Marshal(status)
	if err != nil {
		return err
	}
	return files.Replace(h.file(statusFile), record)
}

// PipedStatus reads the program's status. If its holder was killed, it first ends what is left of the program.
func (h Holder) PipedStatus() (PipedStatus, error) {
	status, err := h.readStatus()
	if err != nil || status.State != PipedRunning {
		return status, err
	}
	lock := flock.New(h.file(lockFile))
	defer lock.Close()
	if free, err := lock.TryLock(); err != nil || !free {
		return status, err
	}
	if status, err = h.readStatus(); err != nil || status.State != PipedRunning { // It may have just exited.
		return status, err
	}
	if err := h.sweep(); err != nil {
		return status, err
	}
	status.State, status.Code, status.EndedAt = PipedLost, 1, status.StartedAt
	if output, err := os.Stat(h.file(outputFile)); err == nil {
		status.EndedAt = output.ModTime()
	}
	return status, h.writeStatus(status)
}

// PipedLines calls each with the lines from an offset on, and returns the offset after the last.
func (h Holder) PipedLines(offset int64, each func(Line)) (int64, error) {
	offset, err := files.Lines(h.file(outputFile), offset, func(record []byte) {
		if head, text, whole := bytes.Cut(record[:len(record)-1], []byte(" ")); whole && len(head) > 1 {
			at, _ := strconv.ParseInt(string(head[1:]), 10, 64)
			each(Line{At: time.UnixMilli(at), Stderr: head[0] == '2', Text: text})
		}
	})
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return offset, err
}

// DropPipedLines deletes the output of a program that is over.
func (h Holder) DropPipedLines() { _ = os.Remove(h.file(outputFile)) }

// AwaitPiped returns once there is output past an offset or the holder is gone, and a few times a second at most.
func (h Holder) AwaitPiped(ctx context.Context, offset int64) error {
	pace := time.After(pipedPace)
	if h.askPiped(ctx, offset); ctx.Err() == nil {
		if status, err := h.readStatus(); err != nil || status.State != PipedRunning {
			return err
		}
	}
	select {
	case <-ctx.Done():
	case <-pace:
	}
	return ctx.Err()
}

// askPiped returns when the holder hangs up, which is its only answer, or cannot be reached.
func (h Holder) askPiped(ctx context.Context, offset int64) {
	conn, err := socket.Dial(ctx, h.Address())
	if err != nil {
		return
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	if binary.Write(conn, binary.BigEndian, offset) == nil {
		_, _ = io.Copy(io.Discard, conn)
	}
}

// PipedCaller is Piped.Caller while the holder runs, and otherwise nil.
func (h Holder) PipedCaller(ctx context.Context) (env environ.Env) {
	conn, err := socket.Dial(ctx, h.Address())
	if err != nil {
		return nil
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(10 * time.Second))
	if binary.Write(conn, binary.BigEndian, int64(askCaller)) != nil || json.NewDecoder(conn).Decode(&env) != nil {
		return nil
	}
	return env
}

// EndPiped returns once the program's whole tree is gone. A program that has not started never will.
func (h Holder) EndPiped(ctx context.Context) error {
	if err := os.MkdirAll(h.Dir, 0o700); err != nil {
		return err
	}
	for ctx.Err() == nil {
		status, err := h.PipedStatus()
		switch {
		case err != nil:
			return err
		case status.State == PipedNotStarted:
			if err := h.forestall(); fault.KindOf(err) != fault.Refused {
				return err
			}
		case status.State != PipedRunning:
			return h.Sweep() // The holder may have failed to end some process.
		default:
			h.askPiped(ctx, askToEnd)
			time.Sleep(10 * time.Millisecond)
		}
	}
	return ctx.Err()
}

func (h Holder) forestall() error {
	lock, err := h.lock()
	if err != nil {
		return err
	}
	defer lock.Close()
	if status, err := h.readStatus(); err != nil || status.State != PipedNotStarted {
		return errors.Join(err, h.sweep())
	}
	now := time.Now()
	return h.writeStatus(PipedStatus{State: PipedExited, Code: 1, Stop: StopAsked, Why: whyAsked, StartedAt: now, EndedAt: now})
}
