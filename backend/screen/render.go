package screen

import (
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// maxRowLinks is how many bytes of links one row is drawn with. A link is repeated for each piece of its text.
const maxRowLinks = 8 << 10

// render writes a row's cells, starting and ending with the plain pen.
func (e *Emulator) render(out []byte, line row) []byte {
	var current pen
	linkBytes := 0
	for x := range line {
		c := &line[x]
		if c.pen != current {
			if c.pen.visible() != current.visible() {
				out = c.pen.appendTo(out)
			}
			if c.pen.link != current.link && linkBytes <= maxRowLinks {
				link := c.pen.link
				if linkBytes += len(e.texts.get(link)); linkBytes > maxRowLinks {
					link = 0
				}
				out = e.appendLink(out, link)
			}
			current = c.pen
		}
		if uint32(c.char) < utf8.RuneSelf {
			out = append(out, byte(c.char))
		} else if c.char != secondHalf {
			out = e.texts.appendChar(out, c.char)
		}
	}
	if current.link != 0 {
		out = e.appendLink(out, 0)
	}
	return appendIf(out, current.visible() != pen{}, ansi.ResetStyle)
}

// appendLink opens a link, or with 0 closes one.
func (e *Emulator) appendLink(out []byte, link textID) []byte {
	out = append(append(out, "\x1b]8;"...), e.texts.get(link)...)
	return append(appendIf(out, link == 0, ";"), ansi.BEL)
}

func moveTo(out []byte, at position) []byte {
	return append(out, ansi.CursorPosition(at.x+1, at.y+1)...)
}
