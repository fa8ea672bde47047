package screen

import (
	"fmt"
	"image/color"
	"strconv"
	"strings"
	"unicode/utf8"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

// spansOf turns a row of cells into runs.
func spansOf(line uv.Line) []Span {
	line = trimmed(line)
	spans := []Span{}
	for x := 0; x < len(line); {
		first := &line[x]
		if !simple(first) {
			spans = append(spans, Span{first.Content, max(first.Width, 1), styleOf(first.Style)})
			x += max(first.Width, 1)
			continue
		}
		var text strings.Builder
		for ; x < len(line) && simple(&line[x]) && line[x].Style.Equal(&first.Style); x++ {
			text.WriteString(contentOf(&line[x]))
		}
		spans = append(spans, Span{Text: text.String(), Style: styleOf(first.Style)})
	}
	return spans
}

func simple(cell *uv.Cell) bool {
	return cell.Width <= 1 && utf8.RuneCountInString(contentOf(cell)) == 1
}

// contentOf shows what is left of an overwritten wide character as a blank.
func contentOf(cell *uv.Cell) string {
	if cell.Width == 0 || cell.Content == "" {
		return " "
	}
	return cell.Content
}

func trimmed(line uv.Line) uv.Line {
	for len(line) > 0 {
		last := &line[len(line)-1]
		if contentOf(last) != " " || !last.Style.IsZero() {
			break
		}
		line = line[:len(line)-1]
	}
	return line
}

func styleOf(style uv.Style) Style {
	return Style{
		Bold:      style.Attrs&uv.AttrBold != 0,
		Dim:       style.Attrs&uv.AttrFaint != 0,
		Italic:    style.Attrs&uv.AttrItalic != 0,
		Underline: style.Underline != uv.UnderlineNone,
		Inverse:   style.Attrs&uv.AttrReverse != 0,
		Fg:        colorOf(style.Fg),
		Bg:        colorOf(style.Bg),
	}
}

func colorOf(c color.Color) Color {
	switch c := c.(type) {
	case nil:
		return ""
	case ansi.BasicColor:
		return Color(strconv.Itoa(int(c)))
	case ansi.IndexedColor:
		return Color(strconv.Itoa(int(c)))
	default:
		r, g, b, _ := c.RGBA()
		return Color(fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8))
	}
}
