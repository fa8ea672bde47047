package screen

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

// This file stands between a program's output and the grid, and rewrites what x/vt lacks or gets wrong.

const (
	maxText    = 8 << 10
	maxSignals = 64
	firstWide  = 0x1100
	joiner     = 0x200d
)

// remembers tells whether lines that scroll away belong in the history.
func (e *Emulator) remembers() bool { return e.behind == nil && e.state.top <= 1 }

func (e *Emulator) flush() {
	if e.state.top == 0 && e.state.pen.Bg == nil {
		e.grid.applyLines(e.text, e.remembers())
	} else {
		e.grid.apply(e.text, e.remembers())
	}
	e.text = e.text[:0]
}

func (e *Emulator) print(r rune) {
	if unicode.IsControl(r) {
		return
	}
	continues := e.last == joiner || r >= firstWide && unicode.Is(unicode.Sk, r) || unicode.Is(unicode.Regional_Indicator, r)
	e.last = r
	if len(e.text) > maxText && (r < utf8.RuneSelf || len(e.text) > 2*maxText) {
		e.flush()
	}
	if e.state.insert {
		e.text = append(e.text, ansi.InsertCharacter(ansi.StringWidth(string(r)))...)
	}
	if r >= firstWide && !continues && e.state.on(modeWrap) && ansi.StringWidth(string(r)) == 2 {
		e.printWide(r)
		return
	}
	e.text = utf8.AppendRune(e.text, r)
}

// printWide wraps at the right edge, where x/vt would lose a wide character.
func (e *Emulator) printWide(r rune) {
	e.flush()
	edge := e.grid.Width() - 1
	if e.grid.CursorPosition().X == edge {
		// Whether a wrap is already due cannot be asked, but a space finds out.
		e.grid.apply([]byte(" "), e.remembers())
		if e.grid.CursorPosition().X == edge {
			e.grid.apply([]byte(" "), e.remembers())
		}
		e.grid.applyf("\r")
	}
	if at := e.grid.CursorPosition(); at.X == edge-1 {
		e.grid.applyf("  ")
		e.grid.SetCell(at.X, at.Y, &uv.Cell{Content: string(r), Width: 2, Style: e.state.pen})
		return
	}
	e.text = utf8.AppendRune(e.text, r)
}

func (e *Emulator) control(b byte) {
	if b >= ansi.BS && b <= ansi.CR {
		e.text, e.last = append(e.text, b), 0
	}
	if len(e.text) > maxText {
		e.flush()
	}
}

func (e *Emulator) csi(cmd ansi.Cmd, params ansi.Params) {
	if cmd == 'm' {
		pen := e.state.pen
		uv.ReadStyle(params, &pen)
		if (pen.Bg == nil) != (e.state.pen.Bg == nil) || len(e.text) > maxText {
			e.flush()
		}
		e.text, e.state.pen = e.appendSequence(e.text), pen
		return
	}
	e.flush()
	e.state.csi(cmd, params)
	e.answer(cmd, params)
	count := min(max(param(params, 0, 1), 1), MaxCols)
	switch name(cmd) {
	case "@", "A", "B", "C", "D", "E", "F", "G", "I", "L", "M", "P", "T", "X", "Z", "`", "a", "d", "e":
		e.grid.applyf("\x1b[%d%c", count, cmd.Final())
	case "S":
		e.grid.apply([]byte(ansi.ScrollUp(count)), e.remembers())
	case "H", "f":
		e.grid.applyf("\x1b[%d;%dH", count, min(max(param(params, 1, 1), 1), MaxCols))
	case "K", "g":
		e.grid.applyf("\x1b[%d%c", param(params, 0, 0), cmd.Final())
	case "J":
		e.erase(param(params, 0, 0))
	case "r":
		e.setMargins()
	case "s":
		e.saveCursor()
	case "u":
		e.restoreCursor()
	case "b":
		for i := 0; i < count && e.last != 0; i++ {
			e.print(e.last)
		}
		return
	case "?h", "?l":
		for _, mode := range params {
			if mode := mode.Param(0); mode == modeOrigin || mode == modeWrap {
				// x/vt would leave the cursor above the top margin.
				e.grid.apply(appendIf(appendMode(nil, mode, e.state.on(mode)), mode == modeOrigin, ansi.CursorHomePosition), false)
			}
		}
		e.switchScreen()
		return
	default:
		return
	}
	e.last = 0
}

// appendSequence adds the sequence just read, without the controls inside it, which have had their effect.
func (e *Emulator) appendSequence(out []byte) []byte {
	out = append(out, ansi.ESC)
	for _, b := range e.state.sequence {
		if b >= ' ' && b < ansi.DEL {
			out = append(out, b)
		}
	}
	return appendIf(out, len(e.state.sequence) == maxSequence, "\x18")
}

func (e *Emulator) erase(part int) {
	switch part {
	case 0, 2:
		e.grid.applyf("\x1b[%dJ", part)
	case 1:
		blank := uv.Cell{Content: " ", Width: 1, Style: uv.Style{Bg: e.state.pen.Bg}}
		for y := range e.grid.CursorPosition().Y {
			for x := range e.grid.Width() {
				e.grid.SetCell(x, y, &blank)
			}
		}
		e.grid.applyf("\x1b[1K")
	case 3:
		e.grid.history = nil
	}
}

// setMargins keeps the margins on the screen: x/vt panics on others.
func (e *Emulator) setMargins() {
	state, rows := &e.state, e.grid.Height()
	if state.bottom == 0 || state.bottom > rows {
		state.bottom = rows
	}
	if state.top >= state.bottom || state.top <= 1 && state.bottom == rows {
		state.top, state.bottom = 0, 0
	}
	e.grid.applyf("\x1b[%d;%dr", state.top, state.bottom)
}

func (e *Emulator) saveCursor() {
	e.saved = e.grid.CursorPosition()
	e.grid.applyf("\x1b7")
}

// restoreCursor brings back the settings that x/vt does not save with it.
func (e *Emulator) restoreCursor() {
	out := appendIf(nil, e.grid.CursorPosition() != e.saved, "\r") // A wrap that is due would move with the cursor.
	out = append(appendMode(out, modeOrigin, e.state.on(modeOrigin)), "\x1b8\x1b(B"...)
	e.grid.apply(appendIf(out, e.state.lineDrawing, "\x1b(0"), false)
	e.last = 0
}

func (e *Emulator) switchScreen() {
	if (e.state.alt != 0) == (e.behind != nil) {
		return
	}
	e.last = 0
	if e.behind == nil {
		e.behind = &mainScreen{e.grid.lines(), e.grid.CursorPosition()}
		e.grid.applyf("\x1b[2J")
		return
	}
	e.grid.applyf("\x1b[2J%s", ansi.CursorPosition(e.behind.cursor.X+1, e.behind.cursor.Y+1))
	for y, line := range e.behind.lines {
		for x := range line {
			if line[x].Width > 0 {
				e.grid.SetCell(x, y, &line[x])
			}
		}
	}
	e.behind = nil
}

func (e *Emulator) esc(cmd ansi.Cmd) {
	e.flush()
	e.state.esc(cmd)
	switch name(cmd) {
	case "7":
		e.saveCursor()
	case "8":
		e.restoreCursor()
	case "D":
		e.control('\n')
	case "E":
		e.control('\r')
		e.control('\n')
	case "c":
		e.behind, e.saved = nil, uv.Position{}
		fallthrough
	case "M":
		e.last = 0
		fallthrough
	case "H", "(0", "(B":
		e.grid.applyf("\x1b%s", name(cmd))
	}
}

func (e *Emulator) osc(number int, data []byte) {
	e.state.osc(number, data)
	_, payload, _ := bytes.Cut(data, []byte(";"))
	switch {
	case number == 0 || number == 2:
		e.title = printable(payload)
	case number == 8:
		params, target, _ := strings.Cut(printable(payload), ";")
		e.link = ansi.SetHyperlink(strings.ReplaceAll(target, ";", "%3B"), params)
		e.text = append(e.text, e.link...)
		e.flush()
	case isQuery(payload):
		e.answerColor(number)
	case slices.Contains([]int{1, 52}, number): // an icon's name, and the clipboard
	case e.signals == nil:
		e.signals = map[int]string{number: printable(payload)}
	default:
		if _, known := e.signals[number]; known || len(e.signals) < maxSignals {
			e.signals[number] = printable(payload)
		}
	}
}

func printable(text []byte) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return -1
		}
		return r
	}, string(text))
}
