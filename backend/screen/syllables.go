package screen

import (
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

// Clients disagree on a syllable such as कि. Claude Code and Codex give it two cells, as most terminals do, and never
// print past the edge. Pi and Gemini give it one, so their rows would wrap, and all their later drawing would land on the
// wrong rows. Therefore a syllable takes its full width until the row runs out of room.

// syllabic is true of the scripts from Devanagari to Myanmar, with Thai among them.
func syllabic(r rune) bool { return r >= 0x900 && r < 0x10a0 }

// squeeze frees a cell before the cursor by joining two parts of a syllable, and tells whether there was one.
func (e *Emulator) squeeze() bool {
	line := e.grid.line()
	for x := min(e.grid.x, len(*line)) - 1; x > 0; x-- {
		before, part := (*line)[x-1].char, (*line)[x].char
		if before < firstCluster && !syllabic(before) || part < firstCluster && !syllabic(part) {
			continue
		}
		e.scratch = e.texts.appendChar(e.texts.appendChar(e.scratch[:0], before), part)
		first, _ := utf8.DecodeRune(e.scratch)
		if syllabic(first) && line.width(x) == 1 && len(e.scratch) <= maxCluster && len(graphemes.FromBytes(e.scratch).First()) == len(e.scratch) {
			(*line)[x-1].char = firstCluster + rune(e.intern(e.scratch))
			line.remove(x, 1, e.cols, 0)
			return true
		}
	}
	return false
}
