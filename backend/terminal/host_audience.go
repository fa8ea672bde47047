package terminal

import (
	"runtime"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"belay/backend/clock"
	"belay/backend/fault"
	"belay/backend/screen"
)

// audience is guarded by host.mu.
type audience struct {
	viewers []*viewer // the last to type first, and then in order of arrival
	typist  *viewer
	stopped bool // the program is suspended
	// Until a program has drawn, a new viewer is sent the lines said so far and keeps what it was showing.
	drawn bool
	said  []byte
	exit  *int // set under host.reporting too
}

// lead is the viewer that sets the size and answers queries, or nil.
func (a *audience) lead() *viewer {
	for _, v := range a.viewers {
		if !v.Mute && !v.away {
			return v
		}
	}
	return nil
}

// watched leaves the board's viewers out: they may be anyone's, and the board speaks for itself.
func (a *audience) watched(now time.Time) bool {
	return slices.ContainsFunc(a.viewers, func(v *viewer) bool { return v.Console && !v.away && v.person.looking(now) })
}

// output takes what the program wrote.
func (h *host) output(data []byte) {
	h.mu.Lock()
	h.show(data)
	h.lastOutput = clock.Now()
	urgent := h.answering || len(h.undrawn) >= maxUndrawn
	h.mu.Unlock()
	runtime.Gosched() // The viewers' writers go first.
	if urgent {
		h.drawNow()
	}
	h.pace()
}

// show needs mu.
func (h *host) show(data []byte) {
	if len(data) == 0 {
		return
	}
	defer h.changed()
	if h.notice != nil {
		h.showUnderNotice(data)
		return
	}
	if len(h.viewers) > 0 {
		data = slices.Clone(data)
	}
	for _, v := range h.viewers {
		v.send(tagOutput, data)
	}
	h.draw(data)
}

func (h *host) say(line string) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.keyboard != nil {
		return fault.New(fault.Refused, "a program is using this terminal")
	}
	h.printLine(line)
	return nil
}

// printLine needs mu.
func (h *host) printLine(line string) {
	text := ""
	if h.screen().Snapshot().Cursor.X > 0 {
		text = "\r\n"
	}
	if h.drawn {
		text += ansi.EraseScreenBelow // The last program may have drawn under its cursor.
	}
	if line != "" {
		text += plain(line) + "\r\n"
	}
	if h.show([]byte(text)); !h.drawn {
		h.said = append(h.said, text...)
	}
}

// plain makes text safe to print as one line.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			return ' '
		}
		return r
	}, ansi.Strip(strings.ToValidUTF8(text, "\uFFFD")))
}

// promote gives the lead to a viewer that has typed. It needs mu.
func (h *host) promote(v *viewer) {
	if v != nil && v.silent {
		h.screen()
		v.silent = v.overdue > 0
	}
	if at := slices.Index(h.viewers, v); at > 0 && !v.Mute {
		h.screen() // The queries so far were put to the lead as it was.
		h.viewers = slices.Insert(slices.Delete(h.viewers, at, at+1), 0, v)
		h.followLead()
	}
}

// followLead takes the size of a new lead, whose console has been showing a picture of another size. It needs mu.
func (h *host) followLead() {
	if lead := h.lead(); h.fit() && lead.Console && h.drawn {
		lead.send(tagRedraw, h.screen().Repaint())
		lead.covered = nil
		h.cover(lead)
	}
}

// fit takes the lead's size, and tells whether that was a change. It needs mu.
func (h *host) fit() bool {
	lead := h.lead()
	if lead == nil || lead.Cols <= 0 || lead.Rows <= 0 {
		return false
	}
	cols, rows := screen.Fit(lead.Cols, lead.Rows)
	if oldCols, oldRows := h.emulator.Size(); cols == oldCols && rows == oldRows {
		return false
	}
	for _, v := range h.viewers {
		if !v.Console { // It is about to be resized, which may scroll its top row away.
			h.uncover(v)
		}
	}
	h.screen().Resize(cols, rows)
	logFailure(h.device.Resize(cols, rows))
	for _, v := range h.viewers {
		v.send(tagSize, packNumbers(cols, rows))
		v.aligned = false
	}
	h.coverAll()
	h.changed()
	return true
}

// redraw brings a viewer up to date. It needs mu.
func (h *host) redraw(v *viewer) {
	v.stale, v.aligned, v.covered = false, h.notice != nil, nil
	v.send(tagSize, packNumbers(h.emulator.Size()))
	if h.drawn {
		_, rows := h.sizeOf(v)
		v.send(tagRedraw, h.screen().Redraw(rows))
	} else {
		v.send(tagRedraw, h.said)
	}
	v.overdue = 0 // It may never have had those queries.
	h.cover(v)
}

// sizeOf is the size of what a viewer draws on. It needs mu.
func (h *host) sizeOf(v *viewer) (cols, rows int) {
	if v.Console && v.Cols > 0 && v.Rows > 0 {
		return screen.Fit(v.Cols, v.Rows)
	}
	return h.emulator.Size()
}

func (h *host) leave(v *viewer) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.screen() // The queries so far were put to the lead as it was.
	h.viewers = slices.DeleteFunc(h.viewers, func(other *viewer) bool { return other == v })
	v.backlog.clear()
	if h.typist == v {
		h.typist = nil
		h.resume()
	}
	h.followLead()
}
