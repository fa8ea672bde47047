package screen

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/charmbracelet/x/ansi"
)

// knownModes are those that the emulator claims to support.
var knownModes = []int{
	1, modeOrigin, modeWrap, modeCursor, 1000, 1002, 1003, modeFocus, modeMouseSGR, modeAltAndSave, modePaste, modeSynchronise,
}

func (e *Emulator) reply(format string, args ...any) {
	e.replies = fmt.Appendf(e.replies, format, args...)
}

func (e *Emulator) answer(c *command) {
	first, at := c.param(0, 0), e.cursor()
	switch query := string(c.name); {
	case query == "c" && first == 0:
		e.reply("\x1b[?62;22c") // a VT220 with colour
	case query == ">c" && first == 0:
		e.reply("\x1b[>1;10;0c")
	case query == "n" && first == 5:
		e.reply("\x1b[0n")
	case query == "n" && first == 6:
		e.reply("\x1b[%d;%dR", at.y+1, at.x+1)
	case query == "?n" && first == 6:
		e.reply("\x1b[?%d;%dR", at.y+1, at.x+1)
	case query == "t" && first == 18:
		e.reply("\x1b[8;%d;%dt", len(e.grid.rows), e.cols)
	case query == "?u":
		e.reply("\x1b[?%du", e.state.keys().flags)
	case query == "?$p":
		e.reply("\x1b[?%d;%d$y", first, e.modeSetting(first))
	}
}

func (e *Emulator) modeSetting(mode int) ansi.ModeSetting {
	switch {
	case !slices.Contains(knownModes, mode):
		return ansi.ModeNotRecognized
	case e.state.on(mode) || e.state.alt == mode:
		return ansi.ModeSet
	default:
		return ansi.ModeReset
	}
}

// answerColor describes white text on black.
func (e *Emulator) answerColor(number int) {
	const white, black = "rgb:ffff/ffff/ffff", "rgb:0000/0000/0000"
	if i := number - 10; i >= 0 && i < len(e.state.colors) {
		e.reply("\x1b]%d;%s\x1b\\", number, cmp.Or(e.state.colors[i], [...]string{white, black, white}[i]))
	}
}
