package screen

import (
	"fmt"
	"strconv"
)

// spansOf turns a row of cells into runs.
func (e *Emulator) spansOf(line row) []Span {
	for len(line) > 0 && line[len(line)-1].char == ' ' && line[len(line)-1].pen.visible() == (pen{}) {
		line = line[:len(line)-1]
	}
	single := func(x int) bool { return line[x].char < firstCluster && line.width(x) == 1 }
	spans := []Span{}
	for x := 0; x < len(line); {
		look, text := line[x].pen.visible(), e.scratch[:0]
		span := Span{Style: look.style()}
		if !single(x) {
			text, span.Width = e.texts.appendChar(text, line[x].char), line.width(x)
			x += span.Width
		}
		for ; span.Width == 0 && x < len(line) && single(x) && line[x].pen.visible() == look; x++ {
			text = e.texts.appendChar(text, line[x].char)
		}
		span.Text, e.scratch = string(text), text
		spans = append(spans, span)
	}
	return spans
}

// visible is the pen without its link.
func (p pen) visible() pen {
	p.link = 0
	return p
}

func (p pen) style() Style {
	return Style{
		Bold:      p.attributes&bold != 0,
		Dim:       p.attributes&dim != 0,
		Italic:    p.attributes&italic != 0,
		Underline: p.attributes&underlined != 0,
		Inverse:   p.attributes&inverse != 0,
		Fg:        p.fg.color(),
		Bg:        p.bg.color(),
	}
}

func (k ink) color() Color {
	switch k &^ inkValue {
	case 0:
		return ""
	case rgbInk:
		return Color(fmt.Sprintf("#%06x", uint32(k&inkValue)))
	default:
		return Color(strconv.Itoa(int(k & inkValue)))
	}
}
