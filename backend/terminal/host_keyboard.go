package terminal

import (
	"bytes"
	"io"
	"time"

	"belay/backend/fault"
	"belay/backend/terminal/keys"
)

const (
	ctrlC = 0x03
	// keyboardQueue is how many writes may wait for a program that is not reading.
	keyboardQueue = 64
)

// keyboard is the one way into a program, so that writes never mix and nothing else waits when it does not read.
type keyboard struct {
	queue     chan []byte
	unplugged chan struct{}
	idle      chan struct{}
}

func newKeyboard(program io.Writer) *keyboard {
	k := &keyboard{make(chan []byte, keyboardQueue), make(chan struct{}), make(chan struct{})}
	go func() {
		defer close(k.idle)
		for {
			select {
			case data := <-k.queue:
				_, _ = program.Write(data)
			case <-k.unplugged:
				return
			}
		}
	}()
	return k
}

// press waits for room in the queue.
func (k *keyboard) press(data []byte) {
	select {
	case k.queue <- data:
	case <-k.unplugged:
	}
}

// offer drops what there is no room for.
func (k *keyboard) offer(data []byte) {
	if k == nil || len(data) == 0 {
		return
	}
	select {
	case k.queue <- data:
	default:
	}
}

// unplug makes sure that nothing meant for one program reaches the next. Writes must already be failing.
func (k *keyboard) unplug() {
	if k != nil {
		close(k.unplugged)
		<-k.idle
	}
}

// input takes a piece of what a viewer's terminal sent.
func (h *host) input(from *viewer, piece keys.Piece) {
	if piece.Kind == keys.Typed || piece.Kind == keys.Detach {
		_ = h.typed(from, piece.Data)
		return
	}
	h.mu.Lock()
	keyboard, wanted := h.keyboard, piece.Kind == keys.Passive || from == h.lead()
	h.mu.Unlock()
	if wanted {
		keyboard.offer(piece.Data)
	}
}

// typed takes keys from a viewer, or from Write if from is nil. All typing passes through here.
func (h *host) typed(from *viewer, data []byte) error {
	h.mu.Lock()
	h.lastTyped, h.typist = time.Now(), from
	h.promote(from)
	h.resume()
	keyboard := h.keyboard
	code, quits := h.quits(data)
	h.mu.Unlock()
	switch {
	case quits:
		h.interrupt(keyboard, code)
	case keyboard == nil:
		return fault.New(fault.Refused, "no program is running in this terminal just now")
	case from != nil:
		keyboard.press(data)
	case len(keyboard.queue) == keyboardQueue:
		return fault.New(fault.Refused, "the program is not reading its keyboard")
	default:
		keyboard.press(data)
	}
	return nil
}

// quits tells whether some typing closes the holder, and with which code. It needs mu.
func (h *host) quits(data []byte) (code int, quits bool) {
	const interrupted = 130
	if notice := h.notice; notice != nil && notice.armed {
		switch keys.First(data) {
		case keys.CtrlC:
			return notice.ExitCode, true
		case keys.OtherKey: // From now on Ctrl+C may be meant to clear a draft.
			notice.armed = h.keyboard == nil
			h.coverAll()
		case keys.NoKey:
		}
	}
	if h.keyboard == nil && (bytes.IndexByte(data, ctrlC) >= 0 || keys.First(data) == keys.CtrlC) {
		return h.closingCode(interrupted), true
	}
	return 0, false
}

// suspended hands the person who pressed Ctrl+Z back to their shell. With no shell to go to, the program carries on.
func (h *host) suspended() {
	h.device.Drain()
	h.mu.Lock()
	defer h.mu.Unlock()
	h.stopped = true
	if v := h.typist; v != nil && v.Console && !v.away {
		v.console.pause()
		h.uncover(v)
		v.send(tagSuspend, nil)
		v.away = true
		return
	}
	h.resume()
}

// resume needs mu.
func (h *host) resume() {
	if h.stopped {
		h.stopped = false
		h.device.Resume()
	}
}
