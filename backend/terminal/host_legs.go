package terminal

import (
	"errors"
	"fmt"
	"os"
	"time"

	"belay/backend/fault"
	"belay/backend/files"
	"belay/backend/proc"
	"belay/backend/terminal/keys"
	"belay/backend/terminal/pty"
)

const (
	awaitViewer = 10 * time.Second
	// cannotRun is the code of a program that did not start, as in a shell.
	cannotRun = 127
)

// leg is guarded by host.life.
type leg struct {
	Leg
	path     string
	firstPID int // what StartLeg returned
	firstErr error
	program  *pty.Program // set under host.mu too
	tree     *proc.Tree   // nil once it is gone
	screen   []byte       // as it was before the end
	over     bool
	ended    bool // EndLeg or Close was called on it
	code     int
}

func (l *leg) waiting() bool { return l != nil && !l.over && l.program == nil }

// live takes the life lock, unless the holder has closed.
func (h *host) live() bool {
	h.life.Lock()
	select {
	case <-h.closed:
		h.life.Unlock()
		return false
	default:
		return true
	}
}

func (h *host) startLeg(spec Leg) (int, error) {
	if !h.live() {
		return 0, ErrGone
	}
	defer h.life.Unlock()
	if known := h.legs[spec.ID]; known != nil {
		return known.firstPID, known.firstErr
	}
	if last := h.current; last != nil && (!last.over || last.tree != nil) {
		return 0, fault.New(fault.Refused, "leg %s is still running; end it first", last.ID)
	}
	logFailure(h.setNotice(Notice{}))
	l := &leg{Leg: spec}
	h.legs[l.ID] = l
	if l.firstErr = h.begin(l); l.firstErr != nil {
		l.over, l.ended, l.screen = true, true, h.snapshot()
	} else if l.program != nil {
		l.firstPID = l.program.PID
	}
	return l.firstPID, l.firstErr
}

func (h *host) begin(l *leg) (err error) {
	if folder, err := os.Stat(l.Dir); err != nil || !folder.IsDir() {
		return fmt.Errorf("%s cannot run in %q, which is not a folder", l.Program, l.Dir)
	}
	if l.path, err = l.Env.LookPath(l.Program, l.Dir); err != nil {
		return err
	}
	h.mu.Lock()
	h.current = l
	wait := l.AwaitViewer && len(h.viewers) == 0
	h.mu.Unlock()
	if !wait {
		return h.launch(l)
	}
	time.AfterFunc(awaitViewer, func() {
		if h.live() {
			defer h.life.Unlock()
			if h.current == l {
				h.launchWaiting()
			}
		}
	})
	return nil
}

// launchWaiting starts the current leg if it awaits a viewer. It needs life.
func (h *host) launchWaiting() {
	l := h.current
	if !l.waiting() {
		return
	}
	if err := h.launch(l); err != nil {
		logFailure(h.say("belay: " + err.Error()))
		l.code = cannotRun
		h.exited(l)
	}
}

func (h *host) launch(l *leg) error {
	tree, err := proc.NewTree()
	if err != nil {
		return err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.screen().Forget()
	h.printLine(l.Banner)
	h.recordTree(tree) // Its mark finds the program, should this process die at once.
	l.program, err = h.device.Start(pty.Command{
		Path: l.path, Args: append([]string{l.Program}, l.Args...), Env: tree.Env(l.Env), Dir: l.Dir,
		Started: tree.Root, Stopped: h.suspended,
	})
	if err != nil {
		h.forgetTree()
		return fmt.Errorf("run %s: %w", l.Program, err)
	}
	l.tree, h.keyboard, h.drawn = tree, newKeyboard(h.device), true
	h.recordTree(tree)
	h.record(Entry{Leg: l.ID, Kind: Started, PID: l.program.PID})
	go func() {
		if <-l.program.Exited; h.live() {
			defer h.life.Unlock()
			if !l.over {
				h.exited(l)
			}
		}
	}()
	return nil
}

// exited deals with a leg that stopped by itself. It needs life.
func (h *host) exited(l *leg) {
	logFailure(h.finish(l))
	if !l.Probation {
		h.shutAfter(l)
	}
}

// shutAfter closes the holder because a leg's program has exited. It needs life.
func (h *host) shutAfter(l *leg) {
	h.mu.Lock()
	code := h.closingCode(l.code)
	h.mu.Unlock()
	h.shut(code, l.screen, false)
}

// finish ends a leg's tree, records its exit and resets the terminal. It needs life, and can be repeated.
func (h *host) finish(l *leg) (err error) {
	if h.device.Drain(); l.screen == nil {
		l.screen = h.snapshot()
	}
	if l.tree != nil {
		if err = l.tree.End(); err == nil {
			l.tree = nil
			h.mu.Lock()
			h.forgetTree()
			h.mu.Unlock()
			<-l.program.Exited
		}
	}
	if l.over {
		return err
	}
	l.over = true
	entry := Entry{Leg: l.ID, Kind: Exited, Ended: l.ended}
	if l.program != nil {
		h.device.Finish()
		entry.PID = l.program.PID
		select {
		case <-l.program.Exited:
			l.code = l.program.Code
		default:
			l.code = 1
		}
	}
	entry.Code = l.code
	h.mu.Lock()
	defer h.mu.Unlock()
	h.takeUnanswered() // The next program did not ask.
	h.keyboard.unplug()
	h.keyboard, h.stopped, h.progress = nil, false, keys.Progress{}
	h.endLease()
	h.show(h.screen().Undo())
	h.coverAll()
	h.record(entry)
	return err
}

func (h *host) endLeg(id string) ([]byte, error) {
	if !h.live() {
		return nil, ErrGone
	}
	defer h.life.Unlock()
	l, err := h.legNamed(id)
	if err != nil {
		return nil, err
	}
	l.ended = true
	err = h.finish(l)
	return l.screen, err
}

func (h *host) legNamed(id string) (*leg, error) {
	if l := h.legs[id]; l != nil {
		return l, nil
	}
	return nil, fault.New(fault.NotFound, "this terminal has had no leg %s", id)
}

func (h *host) confirm(id string) error {
	if !h.live() {
		return ErrGone
	}
	defer h.life.Unlock()
	l, err := h.legNamed(id)
	if err != nil {
		return err
	}
	l.Probation = false
	if l == h.current && l.over && !l.ended {
		h.shutAfter(l)
	}
	return nil
}

func (h *host) close(code int) error {
	if !h.live() {
		return ErrGone
	}
	defer h.life.Unlock()
	return h.closeAlive(code)
}

func (h *host) closeAlive(code int) (err error) {
	h.device.Drain()
	last := h.snapshot()
	if l := h.current; l != nil {
		l.ended = true
		err = h.finish(l)
	}
	h.shut(code, last, true)
	return err
}

// interrupt is a Ctrl+C that closes the holder. It comes too late if a program has started since, other than the
// one that it was pressed on.
func (h *host) interrupt(pressedOn *keyboard, code int) {
	if !h.live() {
		return
	}
	defer h.life.Unlock()
	if h.keyboard == nil || h.keyboard == pressedOn {
		logFailure(h.closeAlive(code))
	}
}

// shut leaves the folder ready for another holder and tells the viewers. It needs life.
func (h *host) shut(code int, lastScreen []byte, ended bool) {
	logFailure(files.Replace(h.file(screenFile), lastScreen))
	h.reporting.Lock()
	defer h.reporting.Unlock()
	h.mu.Lock()
	defer h.mu.Unlock()
	h.post(Notice{})
	entry := Entry{Kind: Closed, Code: code, Ended: ended}
	if h.current != nil {
		entry.Leg = h.current.ID
	}
	h.record(entry)
	logFailure(errors.Join(h.journal.Close(), h.listener.Close(), h.claim.Close()))
	h.exit = &code
	for _, v := range h.viewers {
		v.console.hurry()
		nudge(v.wake)
	}
	close(h.closed)
}
