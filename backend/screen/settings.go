package screen

import (
	"bytes"
	"math/bits"

	"github.com/charmbracelet/x/ansi"
)

// DEC private modes.
const (
	modeANSI        = 2
	modeColumns     = 3
	modeOrigin      = 6
	modeWrap        = 7
	modeRepeatKeys  = 8
	modeCursor      = 25
	modeFocus       = 1004
	modeMouseSGR    = 1006
	modeMouseRxvt   = 1015
	modeSaveCursor  = 1048
	modeAltAndSave  = 1049
	modePaste       = 2004
	modeSynchronise = 2026
	lastMode        = 9999

	maxKittyDepth = 16
)

// settings is all that a program can change in a terminal, other than the picture. The zero value is the usual state.
type settings struct {
	flipped     modeSet // DEC modes that are not at their default
	alt         int     // the mode that opened the alternate screen, or 0
	mainKeys    kittyKeys
	altKeys     kittyKeys
	otherKeys   int // xterm's modifyOtherKeys
	cursorShape int
	top, bottom int // scrolling margins from 1, or 0
	pen         pen
	mainPen     pen // the one to go back to from the alternate screen
	charsets    charsets
	saved       savedSettings
	colors      [3]string // OSC 10, 11 and 12

	keypad, insert, link, progress bool
}

// modeSet has a bit for each mode, since some are asked about for every character.
type modeSet [lastMode/64 + 1]uint64

func (m *modeSet) has(mode int) bool { return m[mode/64]&(1<<(mode%64)) != 0 }

func (m *modeSet) set(mode int, member bool) {
	if m.has(mode) != member {
		m[mode/64] ^= 1 << (mode % 64)
	}
}

func (m *modeSet) all() (modes []int) {
	for i, word := range m {
		for ; word != 0; word &= word - 1 {
			modes = append(modes, i*64+bits.TrailingZeros64(word))
		}
	}
	return modes
}

// savedSettings are those that go with a saved cursor.
type savedSettings struct {
	pen      pen
	charsets charsets
	origin   bool
}

// charsets tells which of the two character sets draw lines, and whether the second is in use.
type charsets struct{ first, second, shifted bool }

func (c charsets) drawing() bool { return c.shifted && c.second || !c.shifted && c.first }

// kittyKeys is one screen's state in the kitty keyboard protocol.
type kittyKeys struct {
	flags  int
	pushed []int
}

func onByDefault(mode int) bool {
	return mode == modeWrap || mode == modeCursor || mode == modeANSI || mode == modeRepeatKeys
}

func altMode(mode int) bool { return mode == 47 || mode == 1047 || mode == modeAltAndSave }

func (s *settings) on(mode int) bool { return s.flipped.has(mode) != onByDefault(mode) }

func (s *settings) keys() *kittyKeys {
	if s.alt != 0 {
		return &s.altKeys
	}
	return &s.mainKeys
}

func (s *settings) control(b byte) {
	if b == ansi.SO || b == ansi.SI {
		s.charsets.shifted = b == ansi.SO
	}
}

func (s *settings) csi(c *command) {
	first, keys := c.param(0, 0), s.keys()
	switch string(c.name) {
	case "m":
		s.pen.apply(c)
	case "?h", "?l":
		for _, mode := range c.params {
			s.setMode(mode, c.final() == 'h')
		}
	case "h", "l":
		if first == 4 {
			s.insert = c.final() == 'h'
		}
	case "r":
		top, bottom := max(first, 1), c.param(1, 0)
		if top == 1 && bottom == 0 {
			s.top, s.bottom = 0, 0
		} else if bottom == 0 || top < bottom {
			s.top, s.bottom = top, bottom
		}
	case "s":
		s.save()
	case "u":
		s.restore()
	case " q":
		s.cursorShape = first
	case ">m":
		if first == 4 || len(c.params) == 0 {
			s.otherKeys = c.param(1, 0)
		}
	case ">u":
		if len(keys.pushed) == maxKittyDepth {
			keys.pushed = keys.pushed[1:]
		}
		keys.pushed, keys.flags = append(keys.pushed, keys.flags), first
	case "<u":
		if depth := len(keys.pushed) - max(first, 1); depth >= 0 {
			keys.flags, keys.pushed = keys.pushed[depth], keys.pushed[:depth]
		} else {
			*keys = kittyKeys{}
		}
	case "=u":
		switch c.param(1, 1) {
		case 1:
			keys.flags = first
		case 2:
			keys.flags |= first
		case 3:
			keys.flags &^= first
		}
	}
}

func (s *settings) save() { s.saved = savedSettings{s.pen, s.charsets, s.on(modeOrigin)} }

func (s *settings) restore() {
	s.pen, s.charsets = s.saved.pen, s.saved.charsets
	s.setMode(modeOrigin, s.saved.origin)
}

func (s *settings) setMode(mode int, on bool) {
	switch {
	case altMode(mode) && on:
		if s.alt == 0 {
			s.alt, s.mainPen = mode, s.pen
		}
	case altMode(mode):
		if s.alt != 0 && mode == modeAltAndSave {
			s.pen = s.mainPen
		}
		s.alt = 0
	case mode >= 1 && mode <= lastMode && mode != modeColumns && mode != modeSaveCursor:
		s.flipped.set(mode, on != onByDefault(mode))
	}
}

func (s *settings) esc(name []byte) {
	switch string(name) {
	case "=", ">":
		s.keypad = name[0] == '='
	case "(0", "(B", "(A":
		s.charsets.first = name[1] == '0'
	case ")0", ")B", ")A":
		s.charsets.second = name[1] == '0'
	case "7":
		s.save()
	case "8":
		s.restore()
	case "c":
		*s = settings{}
	}
}

func (s *settings) osc(number int, payload []byte) {
	switch number {
	case 8:
		_, target, _ := bytes.Cut(payload, []byte(";"))
		s.link = len(target) > 0
	case 9:
		if state, found := bytes.CutPrefix(payload, []byte("4;")); found {
			s.progress = !bytes.HasPrefix(state, []byte("0"))
		}
	case 10, 11, 12:
		if !isQuery(payload) {
			s.colors[number-10] = printable(s.colors[number-10], payload)
		}
	case 110, 111, 112:
		s.colors[number-110] = ""
	}
}

func isQuery(payload []byte) bool {
	return string(payload) == "?" || bytes.HasSuffix(payload, []byte(";?"))
}
