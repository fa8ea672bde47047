package terminal

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"belay/backend/clock"
	"belay/backend/fault"
	"belay/backend/screen"
	"belay/backend/terminal/journal"
	"belay/backend/terminal/pty"
	"belay/backend/terminal/quick"
	"belay/backend/terminal/socket"
)

const (
	watchEvery = 100 * time.Millisecond
	// farewell is how long a closed holder waits for slow viewers to take its last output.
	farewell = 10 * time.Second
)

// programTerminal is a pty.Device, of which a process can have only one.
type programTerminal interface {
	io.Writer
	Start(pty.Command) (*pty.Program, error)
	Resize(cols, rows int) error
	Unread() bool
	Resume()
	Drain()
	Finish()
}

// host is the holder process seen from inside.
type host struct {
	Holder
	config   Config
	claim    *flock.Flock
	listener net.Listener
	journal  *journal.Writer
	device   programTerminal
	stir     func() // see rest
	closed   chan struct{}

	// life is held for the whole of starting a leg, ending one or closing. It comes before mu.
	life sync.Mutex
	legs map[string]*leg

	// reporting keeps reports out of a journal that has closed. It comes between life and mu.
	reporting sync.Mutex

	// mu is never held while waiting on a program or a viewer.
	mu       sync.Mutex
	current  *leg      // changed under both locks
	keyboard *keyboard // likewise; nil while no program runs
	audience
	picture
	queries
	notice *posted // nil while there is none
	typing
	unstored   unstored
	lastOutput time.Time
	changes    beacon // of the screen or the journal
	records    beacon // of the journal
}

// RunHolder is the holder process. It reads its Config from standard input and returns when it has closed.
func RunHolder() error {
	terminated := make(chan os.Signal, 1)
	signal.Notify(terminated, syscall.SIGTERM)
	// Whoever waits for the word below may have died, which is no reason to.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	var config Config
	if err := gob.NewDecoder(os.Stdin).Decode(&config); err != nil {
		return answerSpawn(fmt.Errorf("only Belay itself can start a holder: %w", err))
	} else if config.Piped != nil {
		return holdPiped(Holder{config.Dir}, *config.Piped, terminated)
	}
	h, err := openHost(config)
	if answerSpawn(err) != nil {
		return err
	}
	unmapProgram()
	go func() {
		<-terminated
		logFailure(h.close(128 + int(syscall.SIGTERM)))
	}()
	h.accept()
	return nil
}

// answerSpawn tells whoever started the holder how that went, and returns err.
func answerSpawn(err error) error {
	if err != nil {
		_, _ = fmt.Fprint(os.Stdout, err)
		return err
	}
	_, _ = fmt.Fprint(os.Stdout, readyWord)
	_ = os.Stdout.Close()
	return nil
}

// openHost makes this process the holder of a folder.
func openHost(config Config) (*host, error) {
	h, err := newHost(config, new(rest).stir)
	if err != nil {
		return nil, err
	}
	// A holder must not keep the folder of whoever started it busy.
	if err := os.Chdir(filepath.VolumeName(h.Dir) + string(filepath.Separator)); err != nil {
		return nil, err
	}
	if h.device, err = pty.Open(config.Cols, config.Rows, h.output); err != nil {
		return nil, err
	}
	h.listener, err = socket.Listen(h.Address())
	return h, err
}

// newHost returns a host that still lacks its device and its listener.
func newHost(config Config, stir func()) (h *host, err error) {
	h = &host{Holder: Holder{config.Dir}, config: config, stir: stir, legs: map[string]*leg{}, closed: make(chan struct{})}
	if h.claim, err = h.lock(); err != nil {
		return nil, err
	}
	if err := h.sweep(); err != nil {
		return nil, err
	}
	_ = os.Remove(h.file(screenFile))
	h.emulator = screen.New(config.Cols, config.Rows)
	h.drawDue = time.AfterFunc(drawAfter, h.drawNow)
	h.journal, err = journal.Open(h.file(journalFolder), journalLimit)
	return h, err
}

func logFailure(err error) {
	if err != nil && !errors.Is(err, ErrGone) {
		log.Print(err)
	}
}

func (h *host) accept() {
	var open sync.WaitGroup
	for {
		conn, err := h.listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			break
		}
		if err != nil {
			time.Sleep(watchEvery) // Out of descriptors, perhaps. The agent must not die of that.
			continue
		}
		open.Go(func() { h.serve(socket.Wrap(conn)) })
	}
	<-h.closed
	served := make(chan struct{})
	go func() {
		open.Wait()
		close(served)
	}()
	select {
	case <-served:
	case <-time.After(farewell):
	}
}

var quickKinds = map[byte]Kind{quick.HookTag: Hook, quick.StatusLineTag: StatusLine}

func (h *host) serve(conn *socket.Conn) {
	defer conn.Close()
	defer h.stir()
	var req request
	tag, body, err := conn.Receive()
	if err != nil {
		return
	} else if kind, isReport := quickKinds[tag]; isReport {
		leg, payload, _ := bytes.Cut(body, []byte{0})
		logFailure(h.report(Entry{Leg: string(leg), Kind: kind, Payload: payload}))
		return
	} else if err := decode(tag, body, &req); err != nil {
		_ = send(conn, failure(err))
		return
	}
	switch req.Op {
	case opWatch:
		h.watch(conn)
	case opTake:
		h.lend(conn, time.Duration(req.Number))
	case opView:
		h.view(conn, req.View)
	default:
		res, err := h.perform(req)
		if err != nil {
			res = failure(err)
		}
		_ = send(conn, res)
	}
}

func (h *host) perform(req request) (res response, err error) {
	switch req.Op {
	case opInfo:
		res.Info = h.info()
	case opStart:
		res.PID, err = h.startLeg(req.Leg)
	case opConfirm:
		err = h.confirm(req.Leg.ID)
	case opEnd:
		res.Screen, err = h.endLeg(req.Leg.ID)
	case opSay:
		err = h.say(string(req.Data))
	case opClose:
		err = h.close(int(req.Number))
	case opSnapshot:
		res.Screen = h.snapshot()
	case opWrite:
		err = h.typed(nil, req.Data)
	case opLook:
		return h.look(req.Number, req.Seen)
	case opGuarded:
		err = h.writeGuarded(req)
	case opWrote:
		res.Written = h.wrote(req.Guard.ID)
	case opNotice:
		err = h.setNotice(req.Notice)
	case opAck:
		err = h.journal.Ack(req.Number)
	case opReport:
		err = h.report(Entry{Leg: req.Leg.ID, Kind: req.Kind, Payload: req.Data})
	default:
		err = fault.New(fault.Refused, "this terminal was started by an older Belay, which has no %q; start the agent again", req.Op)
	}
	return res, err
}

func (h *host) info() Info {
	h.mu.Lock()
	defer h.mu.Unlock()
	cols, _ := h.emulator.Size()
	info := Info{PID: os.Getpid(), Env: h.config.Env, LastTyped: h.lastTyped, Viewers: len(h.viewers), Notice: h.noticeLine(cols)}
	info.Watched = h.watched(clock.Now())
	if h.current != nil {
		info.Leg = h.current.ID
	}
	if h.keyboard != nil {
		info.LegPID = h.current.program.PID
	}
	return info
}

func (h *host) snapshot() []byte {
	h.mu.Lock()
	snapshot := h.screen().Snapshot()
	h.mu.Unlock()
	encoded, err := json.Marshal(snapshot)
	logFailure(err)
	return encoded
}

func nudge(waiter chan<- struct{}) {
	select {
	case waiter <- struct{}{}:
	default:
	}
}
