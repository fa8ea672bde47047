package screen

import (
	"bytes"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

// This file says what each control and sequence does to the picture.

const (
	maxSignals = 64
	maxLink    = 2048
)

func (e *Emulator) control(b byte) {
	switch b {
	case ansi.BS:
		e.grid.x = max(e.grid.x-1, 0)
	case ansi.HT:
		e.tabForward(1)
	case ansi.LF, ansi.VT, ansi.FF:
		e.lineFeed(e.state.pen.bg)
	case ansi.CR:
		e.grid.x = 0
	default:
		e.state.control(b)
		return
	}
	e.last = 0
}

func (e *Emulator) csi(c *command) {
	switch string(c.name) {
	case "m":
		e.state.pen.apply(c)
	case "b":
		e.repeat(c.count(0))
	case "?h", "?l":
		for _, mode := range c.params {
			e.setMode(mode, c.final() == 'h')
		}
	default:
		if len(c.name) == 1 && (e.move(c) || e.edit(c)) {
			e.last = 0
			return
		}
		e.state.csi(c)
		e.answer(c)
	}
}

// move tells whether a command is one that moves the cursor, and obeys it.
func (e *Emulator) move(c *command) bool {
	g, count := &e.grid, c.count(0)
	switch c.final() {
	case 'A':
		e.up(count)
	case 'B', 'e':
		e.down(count)
	case 'C', 'a':
		e.place(position{g.x + count, g.y})
	case 'D':
		e.place(position{g.x - count, g.y})
	case 'E':
		g.x = 0
		e.down(count)
	case 'F':
		g.x = 0
		e.up(count)
	case 'G', '`':
		e.place(position{count - 1, g.y})
	case 'H', 'f':
		e.place(position{c.count(1) - 1, e.origin() + count - 1})
	case 'd':
		x := g.x // A wrap that is due stays so.
		e.place(position{0, e.origin() + count - 1})
		g.x = x
	case 'I':
		e.tabForward(count)
	case 'Z':
		e.tabBack(count)
	case 'g':
		e.clearTabs(c.param(0, 0))
	case 'r':
		e.setMargins(count, c.param(1, 0))
	case 's':
		e.saveCursor()
	case 'u':
		e.restoreCursor()
	default:
		return false
	}
	return true
}

// edit tells whether a command is one that changes cells, and obeys it.
func (e *Emulator) edit(c *command) bool {
	g, count, bg := &e.grid, c.count(0), e.state.pen.bg
	switch c.final() {
	case '@':
		g.line().insert(g.x, count, e.cols, bg)
	case 'P':
		g.line().remove(g.x, count, e.cols, bg)
	case 'X':
		e.eraseCells(g.x, min(g.x+count, e.cols))
	case 'K':
		e.eraseInLine(c.param(0, 0))
	case 'J':
		e.eraseInScreen(c.param(0, 0))
	case 'L':
		e.insertRows(g.y, count, bg)
	case 'M':
		e.removeRows(g.y, count, bg)
	case 'S':
		e.scrollUp(count, bg)
	case 'T':
		top, _ := e.margins()
		e.insertRows(top, count, bg)
	default:
		return false
	}
	return true
}

func (e *Emulator) setMode(mode int, on bool) {
	e.state.setMode(mode, on)
	switch {
	case altMode(mode):
		e.switchScreen(mode)
	case mode == modeOrigin:
		e.place(position{})
	case mode == modeWrap && !on:
		e.grid.position = e.cursor()
	default:
		return
	}
	e.last = 0
}

func (e *Emulator) saveCursor() {
	e.state.save()
	e.savedAt = e.cursor()
}

func (e *Emulator) restoreCursor() {
	e.state.restore()
	e.place(e.savedAt)
}

func (e *Emulator) esc(name []byte) {
	switch string(name) {
	case "7":
		e.saveCursor()
	case "8":
		e.restoreCursor()
	case "D":
		e.lineFeed(e.state.pen.bg)
	case "E":
		e.grid.x = 0
		e.lineFeed(e.state.pen.bg)
	case "M":
		e.reverseLineFeed()
	case "H":
		e.setTab(true)
	case "c":
		e.state.esc(name)
		e.eraseRows(e.grid.rows, 0)
		e.history.seal()
		e.grid.position, e.savedAt, e.behind, e.tabs, e.link = position{}, position{}, grid{}, tabStops{}, 0
	default:
		e.state.esc(name)
		return
	}
	e.last = 0
}

func (e *Emulator) osc(number int, payload []byte) {
	e.state.osc(number, payload)
	switch {
	case number == 0 || number == 2:
		e.title = printable(e.title, payload)
	case number == 8:
		if e.link = 0; e.state.link && len(payload) <= maxLink {
			e.link = e.intern(bytes.Map(dropControl, payload))
		}
	case isQuery(payload):
		e.answerColor(number)
	case number == 1 || number == 52: // an icon's name, and the clipboard
	case e.signals == nil:
		e.signals = map[int]string{number: printable("", payload)}
	default:
		if old, known := e.signals[number]; known || len(e.signals) < maxSignals {
			e.signals[number] = printable(old, payload)
		}
	}
}

// printable returns text without its controls. Programs repeat themselves, so the old value often serves.
func printable(old string, text []byte) string {
	if old == string(text) {
		return old
	}
	return string(bytes.Map(dropControl, text))
}

func dropControl(r rune) rune {
	if unicode.IsControl(r) {
		return -1
	}
	return r
}
