package terminal

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"belay/backend/clock"
	"belay/backend/screen"
)

// posted is the notice in force. It is guarded by host.mu.
type posted struct {
	Notice
	armed bool // Ctrl+C quits, even while a program runs
	tick  *time.Timer
}

func (h *host) setNotice(notice Notice) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.exit != nil {
		return ErrGone
	}
	h.post(notice)
	return nil
}

// post needs mu, as does all that follows.
func (h *host) post(notice Notice) {
	before := h.notice
	if before == nil && !notice.set() {
		return
	}
	defer h.changed()
	if before != nil && before.tick != nil {
		before.tick.Stop()
	}
	if !notice.set() {
		h.notice = nil
		for _, v := range h.viewers {
			h.uncover(v)
			v.aligned = false
		}
		return
	}
	notice.Text = ansi.Truncate(strings.TrimSpace(plain(notice.Text)), screen.MaxCols, "")
	h.notice, h.drawn = &posted{Notice: notice, armed: notice.Quit}, true
	if h.countDown(h.notice); notice.Lasts > 0 {
		h.expire(h.notice)
	}
}

func (h *host) expire(notice *posted) {
	time.AfterFunc(notice.Lasts, func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		if h.notice == notice {
			h.post(Notice{})
		}
	})
}

// countDown draws a notice now and whenever its seconds change. It reads the wall clock each time, since timers
// stand still while the machine sleeps.
func (h *host) countDown(notice *posted) {
	left := clock.Until(notice.Until)
	if h.coverAll(); notice.Until.IsZero() {
		return
	}
	wait := time.Second
	if left > 0 {
		wait = left%time.Second + time.Millisecond
	}
	notice.tick = time.AfterFunc(wait, func() {
		defer h.stir()
		h.mu.Lock()
		defer h.mu.Unlock()
		if h.notice == notice {
			h.countDown(notice)
		}
	})
}

func (h *host) noticeLine(cols int) string {
	if h.notice == nil {
		return ""
	}
	return h.notice.line(clock.Now(), h.notice.armed || h.keyboard == nil, cols)
}

// closingCode is the code for a holder that would otherwise close with own.
func (h *host) closingCode(own int) int {
	if h.notice == nil {
		return own
	}
	return cmp.Or(h.notice.ExitCode, own)
}

// showUnderNotice lifts the notice for the length of some output, so that it is never scrolled or saved with the
// program's rows. All is sent as one piece, which keeps it from flickering.
func (h *host) showUnderNotice(data []byte) {
	lifts := make([][]byte, len(h.viewers))
	for i, v := range h.viewers {
		lifts[i] = h.lift(v)
	}
	h.draw(data)
	for i, v := range h.viewers {
		v.send(tagOutput, slices.Concat(lifts[i], data, h.lay(v)))
	}
	h.coverAll()
}

func (h *host) coverAll() {
	for _, v := range h.viewers {
		h.cover(v)
	}
}

// cover brings a viewer's notice up to date.
func (h *host) cover(v *viewer) {
	if h.notice == nil || !h.screen().Settled() {
		return
	}
	if !v.aligned {
		_, rows := h.sizeOf(v)
		v.send(tagRedraw, h.screen().Align(rows))
		v.aligned, v.covered = true, nil
	}
	if out := h.lay(v); out != nil {
		v.send(tagOutput, out)
	}
}

func (h *host) uncover(v *viewer) {
	if out := h.lift(v); out != nil {
		v.send(tagOutput, out)
	}
}

// lay returns the output that draws the notice, if that is needed and safe.
func (h *host) lay(v *viewer) []byte {
	cols, _ := h.sizeOf(v)
	line := h.noticeLine(cols)
	if !v.aligned || !h.screen().Settled() || v.covered != nil && *v.covered == line {
		return nil
	}
	v.covered = &line
	return h.screen().Cover(line, cols)
}

// lift returns the output that puts the program's row back, if it is covered.
func (h *host) lift(v *viewer) []byte {
	if v.covered == nil {
		return nil
	}
	v.covered = nil
	cols, _ := h.sizeOf(v)
	return h.screen().Uncover(cols)
}
