package screen

import "unicode/utf8"

const (
	// textBudget is the most that clusters and links may take together. Those on the screen may take half of it.
	textBudget   = 512 << 10
	textOverhead = 48
)

// textID names a text in a table. 0 is none.
type textID uint16

// textTable holds what does not fit in a cell: clusters of several characters, and the targets of links.
type textTable struct {
	texts []string
	ids   map[string]textID
	size  int
}

func (t *textTable) get(id textID) string {
	if id == 0 {
		return ""
	}
	return t.texts[id-1]
}

func (t *textTable) add(text string) textID {
	if t.ids == nil {
		t.ids = map[string]textID{}
	}
	t.texts, t.size = append(t.texts, text), t.size+len(text)+textOverhead
	t.ids[text] = textID(len(t.texts))
	return textID(len(t.texts))
}

// appendChar writes the character or cluster in a cell.
func (t *textTable) appendChar(out []byte, char rune) []byte {
	if char >= firstCluster {
		return append(out, t.get(textID(char-firstCluster))...)
	}
	return utf8.AppendRune(out, char)
}

// intern returns a text's id. It may change the ids in every cell.
func (e *Emulator) intern(text []byte) textID {
	if id, known := e.texts.ids[string(text)]; known {
		return id
	}
	if e.texts.size > textBudget {
		e.sweepTexts()
	}
	return e.texts.add(string(text))
}

// sweepTexts drops the texts that no cell uses. Past half the budget, cells lose their links and combining marks.
func (e *Emulator) sweepTexts() {
	old := e.texts
	e.texts = textTable{}
	kept := make([]textID, len(old.texts)+1)
	keep := func(id textID) textID {
		if id != 0 && kept[id] == 0 && e.texts.size < textBudget/2 {
			kept[id] = e.texts.add(old.get(id))
		}
		return kept[id]
	}
	e.link = keep(e.link)
	for _, g := range []*grid{&e.grid, &e.behind} {
		for _, line := range g.rows {
			for x := range line.row {
				c := &line.row[x]
				if c.pen.link = keep(c.pen.link); c.char < firstCluster {
					continue
				}
				if id := textID(c.char - firstCluster); keep(id) != 0 {
					c.char = firstCluster + rune(kept[id])
				} else {
					c.char, _ = utf8.DecodeRuneInString(old.get(id))
				}
			}
		}
	}
}
