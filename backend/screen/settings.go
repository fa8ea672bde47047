package screen

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

// DEC private modes.
const (
	modeColumns     = 3
	modeOrigin      = 6
	modeWrap        = 7
	modeCursor      = 25
	modeFocus       = 1004
	modeSaveCursor  = 1048
	modeAltAndSave  = 1049
	modePaste       = 2004
	modeSynchronise = 2026
	lastMode        = 9999

	maxKittyDepth = 16
)

// settings is all that a program can change in a terminal, other than the picture. The zero value is the usual state.
type settings struct {
	flipped       map[int]bool // DEC modes that are not at their default
	alt           int          // the mode that opened the alternate screen, or 0
	mainKeys      kittyKeys
	altKeys       kittyKeys
	otherKeys     int // xterm's modifyOtherKeys
	cursorShape   int
	top, bottom   int // scrolling margins from 1, or 0
	pen, savedPen uv.Style
	colors        [3]string // OSC 10, 11 and 12

	keypad, insert, lineDrawing, link, progress bool
	savedOrigin, savedLineDrawing               bool
}

// kittyKeys is one screen's state in the kitty keyboard protocol.
type kittyKeys struct {
	flags  int
	pushed []int
}

func onByDefault(mode int) bool { return mode == modeWrap || mode == modeCursor }

func altMode(mode int) bool { return mode == 47 || mode == 1047 || mode == modeAltAndSave }

func (s *settings) on(mode int) bool { return s.flipped[mode] != onByDefault(mode) }

func (s *settings) keys() *kittyKeys {
	if s.alt != 0 {
		return &s.altKeys
	}
	return &s.mainKeys
}

func param(params ansi.Params, i, fallback int) int {
	n, _, _ := params.Param(i, fallback)
	return n
}

// name is a sequence without its parameters, such as "?h".
func name(cmd ansi.Cmd) string {
	letters := make([]byte, 0, 3)
	for _, b := range [...]byte{cmd.Prefix(), cmd.Intermediate(), cmd.Final()} {
		if b != 0 {
			letters = append(letters, b)
		}
	}
	return string(letters)
}

func (s *settings) csi(cmd ansi.Cmd, params ansi.Params) {
	first, keys := param(params, 0, 0), s.keys()
	switch name(cmd) {
	case "m":
		uv.ReadStyle(params, &s.pen)
	case "?h", "?l":
		for _, mode := range params {
			s.setMode(mode.Param(0), cmd.Final() == 'h')
		}
	case "h", "l":
		if first == 4 {
			s.insert = cmd.Final() == 'h'
		}
	case "r":
		top, bottom := max(first, 1), param(params, 1, 0)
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
		if first == 4 || len(params) == 0 {
			s.otherKeys = param(params, 1, 0)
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
		switch param(params, 1, 1) {
		case 1:
			keys.flags = first
		case 2:
			keys.flags |= first
		case 3:
			keys.flags &^= first
		}
	}
}

// save keeps the settings that go with a saved cursor.
func (s *settings) save() {
	s.savedPen, s.savedOrigin, s.savedLineDrawing = s.pen, s.on(modeOrigin), s.lineDrawing
}

func (s *settings) restore() {
	s.pen, s.lineDrawing = s.savedPen, s.savedLineDrawing
	s.setMode(modeOrigin, s.savedOrigin)
}

func (s *settings) setMode(mode int, on bool) {
	switch {
	case altMode(mode) && on:
		if s.alt == 0 {
			s.alt = mode
		}
	case altMode(mode):
		s.alt = 0
	case mode < 1 || mode > lastMode || mode == modeColumns || mode == modeSaveCursor:
	case on == onByDefault(mode):
		delete(s.flipped, mode)
	default:
		if s.flipped == nil {
			s.flipped = map[int]bool{}
		}
		s.flipped[mode] = true
	}
}

func (s *settings) esc(cmd ansi.Cmd) {
	switch name(cmd) {
	case "=", ">":
		s.keypad = cmd.Final() == '='
	case "(0", "(B":
		s.lineDrawing = cmd.Final() == '0'
	case "7":
		s.save()
	case "8":
		s.restore()
	case "c":
		*s = settings{}
	}
}

func (s *settings) osc(number int, data []byte) {
	_, payload, _ := bytes.Cut(data, []byte(";"))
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
			s.colors[number-10] = string(payload)
		}
	case 110, 111, 112:
		s.colors[number-110] = ""
	}
}

func isQuery(payload []byte) bool {
	return string(payload) == "?" || bytes.HasSuffix(payload, []byte(";?"))
}

func appendMode(out []byte, mode int, on bool) []byte {
	if on {
		return fmt.Appendf(out, "\x1b[?%dh", mode)
	}
	return fmt.Appendf(out, "\x1b[?%dl", mode)
}

func appendIf(out []byte, needed bool, sequence string) []byte {
	if needed {
		return append(out, sequence...)
	}
	return out
}

// undo leaves the cursor where it is: the user's terminal may have it on another row than any emulator does.
func (s *settings) undo(out []byte) []byte {
	if s.alt != 0 {
		out = appendMode(s.altKeys.undo(out), s.alt, false)
	}
	out = s.mainKeys.undo(out)
	out = appendIf(out, s.top != 0, "\x1b7\x1b[r\x1b8")
	for _, mode := range slices.Sorted(maps.Keys(s.flipped)) {
		out = appendMode(out, mode, onByDefault(mode))
	}
	for i, color := range s.colors {
		out = appendIf(out, color != "", fmt.Sprintf("\x1b]%d\a", 110+i))
	}
	out = appendIf(out, s.otherKeys != 0, "\x1b[>4m")
	out = appendIf(out, s.cursorShape != 0, "\x1b[0 q")
	out = appendIf(out, s.keypad, "\x1b>")
	out = appendIf(out, s.insert, "\x1b[4l")
	out = appendIf(out, s.lineDrawing, "\x1b(B")
	out = appendIf(out, s.link, ansi.ResetHyperlink())
	out = appendIf(out, s.progress, "\x1b]9;4;0\a")
	return appendIf(out, s.alt != 0 || !s.pen.IsZero(), ansi.ResetStyle)
}

// redo brings a terminal in the usual state, already on the right screen, to these settings. It moves the cursor.
func (s *settings) redo(out []byte) []byte {
	out = s.keys().redo(out)
	out = appendIf(out, s.top != 0, ansi.SetTopBottomMargins(s.top, s.bottom))
	for _, mode := range slices.Sorted(maps.Keys(s.flipped)) {
		out = appendMode(out, mode, s.on(mode))
	}
	for i, color := range s.colors {
		out = appendIf(out, color != "", fmt.Sprintf("\x1b]%d;%s\a", 10+i, color))
	}
	out = appendIf(out, s.otherKeys != 0, fmt.Sprintf("\x1b[>4;%dm", s.otherKeys))
	out = appendIf(out, s.cursorShape != 0, ansi.SetCursorStyle(s.cursorShape))
	out = appendIf(out, s.keypad, "\x1b=")
	out = appendIf(out, s.insert, "\x1b[4h")
	return appendIf(out, s.lineDrawing, "\x1b(0")
}

func (k *kittyKeys) undo(out []byte) []byte {
	if len(k.pushed) == 0 {
		return appendIf(out, k.flags != 0, "\x1b[=0;1u")
	}
	out = fmt.Appendf(out, "\x1b[<%du", len(k.pushed))
	return appendIf(out, k.pushed[0] != 0, "\x1b[=0;1u")
}

func (k *kittyKeys) redo(out []byte) []byte {
	levels := append(slices.Clone(k.pushed), k.flags)
	out = appendIf(out, levels[0] != 0, fmt.Sprintf("\x1b[=%d;1u", levels[0]))
	for _, flags := range levels[1:] {
		out = fmt.Appendf(out, "\x1b[>%du", flags)
	}
	return out
}
