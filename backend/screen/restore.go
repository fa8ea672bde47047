package screen

import (
	"fmt"
	"slices"

	"github.com/charmbracelet/x/ansi"
)

// This file writes the output that takes settings off a terminal, and puts them on another.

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
	for _, mode := range s.flipped.all() {
		out = appendMode(out, mode, onByDefault(mode))
	}
	for i, color := range s.colors {
		out = appendIf(out, color != "", fmt.Sprintf("\x1b]%d\a", 110+i))
	}
	out = appendIf(out, s.otherKeys != 0, "\x1b[>4m")
	out = appendIf(out, s.cursorShape != 0, "\x1b[0 q")
	out = appendIf(out, s.keypad, "\x1b>")
	out = appendIf(out, s.insert, "\x1b[4l")
	out = s.charsets.undo(out)
	out = appendIf(out, s.link, ansi.ResetHyperlink())
	out = appendIf(out, s.progress, "\x1b]9;4;0\a")
	return appendIf(out, s.alt != 0 || s.pen != pen{}, ansi.ResetStyle)
}

// redo brings a terminal in the usual state, already on the right screen, to these settings, but for those
// that change how text is printed. It moves the cursor.
func (s *settings) redo(out []byte) []byte {
	out = s.keys().redo(out)
	out = appendIf(out, s.top != 0, ansi.SetTopBottomMargins(s.top, s.bottom))
	for _, mode := range s.flipped.all() {
		out = appendMode(out, mode, s.on(mode))
	}
	if s.on(modeMouseSGR) && s.on(modeMouseRxvt) { // The last one set wins, and programs ask for the better one last.
		out = appendMode(out, modeMouseSGR, true)
	}
	for i, color := range s.colors {
		out = appendIf(out, color != "", fmt.Sprintf("\x1b]%d;%s\a", 10+i, color))
	}
	out = appendIf(out, s.otherKeys != 0, fmt.Sprintf("\x1b[>4;%dm", s.otherKeys))
	out = appendIf(out, s.cursorShape != 0, ansi.SetCursorStyle(s.cursorShape))
	return appendIf(out, s.keypad, "\x1b=")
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

func (c charsets) undo(out []byte) []byte {
	return appendIf(appendIf(appendIf(out, c.first, "\x1b(B"), c.second, "\x1b)B"), c.shifted, "\x0f")
}

func (c charsets) redo(out []byte) []byte {
	return appendIf(appendIf(appendIf(out, c.first, "\x1b(0"), c.second, "\x1b)0"), c.shifted, "\x0e")
}
