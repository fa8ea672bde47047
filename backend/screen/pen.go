package screen

import (
	"math/bits"

	"github.com/charmbracelet/x/ansi"
)

// ink is a colour: 0 for the default, or one of these kinds and a value.
type ink uint32

const (
	basicInk ink = (iota + 1) << 24
	paletteInk
	rgbInk
	inkValue ink = 1<<24 - 1
)

type attributes uint16

// These are in the order of attributeCodes.
const (
	bold attributes = 1 << iota
	dim
	italic
	blink
	inverse
	concealed
	struck
	overlined

	// The bits above them hold the kind of underline, from 1 (single) to 5 (dashed).
	underlineShift            = 8
	underlined     attributes = 7 << underlineShift
)

var attributeCodes = [...]string{";1", ";2", ";3", ";5", ";7", ";8", ";9", ";53"}

// attributesOn and attributesOff give what each SGR code changes.
var (
	attributesOn = [56]attributes{
		1: bold, 2: dim, 3: italic, 4: 1 << underlineShift, 5: blink, 6: blink, 7: inverse, 8: concealed, 9: struck,
		21: 2 << underlineShift, 53: overlined,
	}
	attributesOff = [56]attributes{
		4: underlined, 21: underlined, 22: bold | dim, 23: italic, 24: underlined, 25: blink, 27: inverse, 28: concealed,
		29: struck, 55: overlined,
	}
)

// pen is the look of a cell. The zero value is plain.
type pen struct {
	fg, bg, underline ink
	attributes        attributes
	link              textID // set in cells only, since no SGR ends a link
}

// apply reads an SGR sequence.
func (p *pen) apply(c *command) {
	if len(c.params) == 0 {
		*p = pen{}
	}
	for i := 0; i < len(c.params); i++ {
		code := max(c.params[i], 0)
		parts := c.params[i+1:][:bits.TrailingZeros64(^(c.colons >> (i + 1)))]
		i += len(parts)
		switch {
		case (code == 38 || code == 48 || code == 58) && len(parts) == 0:
			i += p.inkFor(code).read(c.params[i+1:])
		case code == 38 || code == 48 || code == 58:
			if len(parts) > 4 && parts[0] == 2 {
				parts = []int{2, parts[2], parts[3], parts[4]} // without the colour space
			}
			p.inkFor(code).read(parts)
		case len(parts) == 0:
			p.set(code)
		case code == 4 && parts[0] >= 0 && parts[0] <= 5:
			p.attributes = p.attributes&^underlined | attributes(parts[0])<<underlineShift
		}
	}
}

func (p *pen) set(code int) {
	switch {
	case code == 0:
		*p = pen{}
	case code == 39 || code == 49 || code == 59:
		*p.inkFor(code) = 0
	case code >= 30 && code < 48 && code%10 < 8:
		*p.inkFor(code) = basicInk | ink(code%10)
	case code >= 90 && code < 108 && code%10 < 8:
		*p.inkFor(code - 60) = basicInk | ink(code%10+8)
	case code < len(attributesOn):
		p.attributes = p.attributes&^attributesOff[code] | attributesOn[code]
	}
}

func (p *pen) inkFor(code int) *ink {
	switch code / 10 {
	case 3:
		return &p.fg
	case 4:
		return &p.bg
	default:
		return &p.underline
	}
}

// read takes "5, index" or "2, red, green, blue", and returns how many parameters that was.
func (k *ink) read(params []int) int {
	var kind ink
	var length int
	switch {
	case len(params) >= 2 && params[0] == 5:
		kind, length = paletteInk, 2
	case len(params) >= 4 && params[0] == 2:
		kind, length = rgbInk, 4
	default:
		return len(params)
	}
	var value ink
	for _, part := range params[1:length] {
		if part > 255 {
			return length
		}
		value = value<<8 | ink(max(part, 0))
	}
	*k = kind | value
	return length
}

// appendTo writes the SGR sequence that changes any pen to this one.
func (p *pen) appendTo(out []byte) []byte {
	if p.visible() == (pen{}) {
		return append(out, ansi.ResetStyle...)
	}
	out = append(out, "\x1b[0"...)
	for rest := uint8(p.attributes); rest != 0; rest &= rest - 1 {
		out = append(out, attributeCodes[bits.TrailingZeros8(rest)]...)
	}
	if kind := byte(p.attributes >> underlineShift); kind == 1 {
		out = append(out, ";4"...)
	} else if kind > 1 {
		out = append(out, ';', '4', ':', '0'+kind)
	}
	return append(p.underline.appendTo(p.bg.appendTo(p.fg.appendTo(out, 30), 40), 50), 'm')
}

// appendTo writes the colour's parameters, among the ten codes that start at base.
func (k ink) appendTo(out []byte, base byte) []byte {
	switch low := byte(k); k &^ inkValue {
	case basicInk:
		return appendParam(out, base+low%8+low/8*60)
	case paletteInk:
		return appendParam(append(appendParam(out, base+8), ";5"...), low)
	case rgbInk:
		out = append(appendParam(out, base+8), ";2"...)
		return appendParam(appendParam(appendParam(out, byte(k>>16)), byte(k>>8)), low)
	default:
		return out
	}
}

func appendParam(out []byte, n byte) []byte {
	switch {
	case n >= 100:
		return append(out, ';', '0'+n/100, '0'+n/10%10, '0'+n%10)
	case n >= 10:
		return append(out, ';', '0'+n/10, '0'+n%10)
	default:
		return append(out, ';', '0'+n)
	}
}
