package keys

import (
	"math/bits"
	"unicode/utf8"
)

// Progress follows typing as a program reads it, to know where other input would cut something in two. The zero
// value is ready.
type Progress struct {
	sequence []byte // the escape sequence so far
	missing  int    // bytes of a character
	paste    Splitter
}

// Pasting tells whether a bracketed paste is open.
func (p *Progress) Pasting() bool { return p.paste.pasting }

// InKey tells whether the rest of a key may be on its way. After Esc, only time can tell.
func (p *Progress) InKey() bool { return len(p.sequence) > 0 || p.missing > 0 }

// Feed reads more typing.
func (p *Progress) Feed(data []byte) {
	for _, b := range data {
		switch {
		case p.paste.pasting:
			p.paste.paste(b)
		case b == esc:
			p.sequence, p.missing = append(p.sequence[:0], b), 0
		case b >= utf8.RuneSelf && utf8.RuneStart(b):
			p.sequence, p.missing = p.sequence[:0], bits.LeadingZeros8(^b)-1
		case b >= utf8.RuneSelf:
			p.sequence, p.missing = p.sequence[:0], max(p.missing-1, 0)
		case len(p.sequence) == 1 && (b == '[' || b == 'O'),
			len(p.sequence) > 1 && len(p.sequence) < maxControl && b >= ' ' && b < '@':
			p.sequence = append(p.sequence, b)
		default:
			p.paste.pasting = b == '~' && string(p.sequence)+"~" == pasteStart
			p.sequence, p.missing = p.sequence[:0], 0
		}
	}
}
