package terminal

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	words "belay/backend/plain"
	"belay/backend/proc"
	"belay/backend/terminal/socket"
)

// lineLimit is where a line is cut.
const lineLimit = 8 << 20

// pipedHost is a holder of one Piped program, seen from inside.
type pipedHost struct {
	Holder
	program Piped
	output  *os.File
	stops   chan stopping
	readers sync.WaitGroup

	mu             sync.Mutex
	printed, saved int64
	active         time.Time
	grown          chan struct{} // closed when output is next saved
}

type stopping struct {
	stop Stop
	why  string
}

func holdPiped(holder Holder, program Piped, terminated <-chan os.Signal) error {
	claim, err := holder.lock()
	if err != nil {
		return answerSpawn(err)
	}
	defer claim.Close()
	status, err := holder.readStatus()
	if err != nil || status.State != PipedNotStarted {
		return answerSpawn(err)
	}
	h := &pipedHost{Holder: holder, program: program, stops: make(chan stopping, 1), active: time.Now(), grown: make(chan struct{})}
	listener, err := socket.Listen(h.Address())
	if err != nil {
		return answerSpawn(err)
	}
	defer listener.Close()
	if h.output, err = os.OpenFile(h.file(outputFile), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600); err != nil {
		return answerSpawn(err)
	}
	// The status is on disk before the program exists, so that nothing can make it run twice.
	status = PipedStatus{State: PipedRunning, StartedAt: time.Now(), HolderPID: os.Getpid()}
	if err := errors.Join(os.Chdir(filepath.VolumeName(h.Dir)+string(filepath.Separator)), h.writeStatus(status)); err != nil {
		return answerSpawn(err)
	}
	go h.accept(listener)
	tree, exited, err := h.launch()
	if err != nil {
		status.State, status.Code, status.EndedAt = PipedExited, cannotRun, time.Now()
		status.Stop, status.Why = StopLaunch, "it did not start: "+err.Error()
		return answerSpawn(h.writeStatus(status))
	}
	status.PID = tree.PID
	logFailure(errors.Join(h.writeTree(tree), h.writeStatus(status), answerSpawn(nil)))
	h.supervise(&status, tree, exited, terminated)
	return errors.Join(h.output.Sync(), h.writeStatus(status))
}

func (h *pipedHost) launch() (tree *proc.Tree, exited <-chan int, err error) {
	if folder, err := os.Stat(h.program.Dir); err != nil || !folder.IsDir() {
		return nil, nil, fmt.Errorf("%q is not a folder", h.program.Dir)
	}
	if tree, err = proc.NewTree(); err != nil {
		return nil, nil, err
	}
	cmd := exec.Command(h.program.Program, h.program.Args...)
	if cmd.Dir, cmd.Env = h.program.Dir, tree.Env(h.program.Env); h.program.Input != "" {
		cmd.Stdin = strings.NewReader(h.program.Input)
	}
	for stream, to := range map[byte]*io.Writer{'1': &cmd.Stdout, '2': &cmd.Stderr} {
		reader, writer, err := os.Pipe()
		if err != nil {
			return nil, nil, err
		}
		defer writer.Close()
		*to = writer
		h.readers.Go(func() { h.copy(stream, reader) })
	}
	if err = h.writeTree(tree); err == nil { // Its mark finds the program, should this process die at once.
		exited, err = tree.Start(cmd)
	}
	return tree, exited, err
}

// supervise returns once the program has exited or was stopped, its tree is gone, and its output is saved.
func (h *pipedHost) supervise(status *PipedStatus, tree *proc.Tree, exited <-chan int, terminated <-chan os.Signal) {
	time.AfterFunc(h.program.Time, func() { h.stop(StopTime, "it ran past its limit of "+words.Span(h.program.Time)) })
	go h.watchIdle()
	status.State, status.Code = PipedExited, 1
	select {
	case status.Code = <-exited:
	case cause := <-h.stops:
		status.Stop, status.Why = cause.stop, cause.why
	case <-terminated: // The machine is going down.
		status.State = PipedLost
	}
	err := tree.End()
	if logFailure(err); err == nil {
		_ = os.Remove(h.file(treeFile))
		if status.Stop != "" {
			status.Code = <-exited
		}
	}
	drained := make(chan struct{})
	go func() { h.readers.Wait(); close(drained) }()
	select {
	case <-drained:
	case <-time.After(2 * time.Second): // A process outside the tree was handed a pipe.
	}
	select {
	case cause := <-h.stops:
		if status.Stop == "" && cause.stop == StopOutput { // What it printed last was not kept.
			status.Stop, status.Why = cause.stop, cause.why
		}
	default:
	}
	status.EndedAt = time.Now()
}

func (h *pipedHost) stop(stop Stop, why string) {
	select {
	case h.stops <- stopping{stop, why}:
	default:
	}
}

// copy saves a stream line by line, in one write for each read.
func (h *pipedHost) copy(stream byte, from io.Reader) {
	var line, records []byte
	for buffer := make([]byte, bufio.MaxScanTokenSize); ; records = records[:0] {
		n, err := from.Read(buffer)
		head := fmt.Appendf(nil, "%c%d ", stream, time.Now().UnixMilli())
		finish := func() {
			text := bytes.TrimPrefix(bytes.TrimRight(line, "\r\n"), []byte("\ufeff"))
			records, line = append(append(append(records, head...), text...), '\n'), line[:0]
		}
		for part := range bytes.Lines(buffer[:n]) {
			if line = append(line, part[:min(len(part), lineLimit-len(line))]...); part[len(part)-1] == '\n' {
				finish()
			}
		}
		if err != nil && len(line) > 0 {
			finish()
		}
		if h.save(records, n); err != nil {
			return
		}
	}
}

func (h *pipedHost) save(records []byte, printed int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.printed, h.active = h.printed+int64(printed), time.Now()
	if max(h.printed, h.saved+int64(len(records))) > h.program.Output {
		h.printed = h.program.Output + 1 // Nothing after a gap is kept.
		h.stop(StopOutput, fmt.Sprintf("it printed more than %d MiB", h.program.Output>>20))
	} else if _, err := h.output.Write(records); err != nil {
		h.printed = h.program.Output + 1
		h.stop(StopOutput, "its output could not be saved: "+err.Error())
	} else if len(records) > 0 {
		h.saved += int64(len(records))
		close(h.grown)
		h.grown = make(chan struct{})
	}
}

// watchIdle looks at the files only when the output has been silent for the whole limit.
func (h *pipedHost) watchIdle() {
	var changed, seen time.Time
	for {
		h.mu.Lock()
		wait := h.program.Idle - min(time.Since(h.active), time.Since(changed))
		h.mu.Unlock()
		if wait > 0 {
			time.Sleep(wait)
		} else if latest := lastChange(h.program.Watched); latest.After(seen) {
			seen, changed = latest, time.Now().Add(-time.Since(latest)) // The monotonic clock leaves out a laptop's sleep.
		} else {
			h.stop(StopIdle, "it printed nothing and changed no file for "+words.Span(h.program.Idle))
			return
		}
	}
}

func lastChange(folders []string) (latest time.Time) {
	for _, folder := range folders {
		_ = fs.WalkDir(os.DirFS(folder), ".", func(_ string, entry fs.DirEntry, err error) error {
			if err == nil {
				if info, err := entry.Info(); err == nil && info.ModTime().After(latest) && info.ModTime().Before(time.Now()) {
					latest = info.ModTime()
				}
			}
			return nil
		})
	}
	return latest
}

// accept keeps each caller's connection until the output has passed its offset, or this process exits.
func (h *pipedHost) accept(listener net.Listener) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		go func() {
			defer conn.Close()
			var offset int64
			if binary.Read(conn, binary.BigEndian, &offset) != nil {
				return
			} else if offset == askCaller {
				logFailure(json.NewEncoder(conn).Encode(h.program.Caller))
				return
			}
			h.mu.Lock()
			saved, grown := h.saved, h.grown
			h.mu.Unlock()
			if offset == askToEnd {
				h.stop(StopAsked, whyAsked)
				grown = nil
			} else if saved > offset {
				return
			}
			gone := make(chan struct{})
			go func() { _, _ = io.Copy(io.Discard, conn); close(gone) }()
			select {
			case <-grown:
			case <-gone:
			}
		}()
	}
}
