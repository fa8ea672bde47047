package screen

import "slices"

// maxRecalledLine is how many cells, beyond a screenful, a resize goes back to find the start of a line.
const maxRecalledLine = 16 << 10

// Resize changes the size as tmux does. The main screen's lines are wrapped anew, and its bottom stays where it is:
// rows leave for the scrollback at the top, or come back from there. The alternate screen is cut, and so is a layout.
func (e *Emulator) Resize(cols, rows int) {
	e.mu.Lock()
	defer e.mu.Unlock()
	cols, rows = Fit(cols, rows)
	e.state.top, e.state.bottom, e.last = 0, 0, 0
	cropped := e.behind.rows != nil || e.showsLayout()
	switch {
	case e.behind.rows != nil:
		e.reflow(&e.behind, cols, rows)
		e.grid.crop(cols, rows)
	case cropped:
		e.remember(e.grid.crop(cols, rows))
	default:
		e.reflow(&e.grid, cols, rows)
	}
	if cols != e.cols {
		if e.cols, e.tabs = cols, (tabStops{}); cropped || !e.state.on(modeWrap) {
			e.grid.position = e.cursor()
		}
	}
}

// showsLayout tells whether a program has hidden the cursor and drawn below it. Such a program may count rows to erase
// what it drew, and would miss those that wrapping adds. They would stay on the screen, and be read as its own.
func (e *Emulator) showsLayout() bool {
	below := e.grid.rows[e.grid.y+1:]
	return !e.state.on(modeCursor) && slices.ContainsFunc(below, func(r gridRow) bool { return len(r.trimmed()) > 0 })
}

// crop returns the rows that left the top so that the cursor's could stay.
func (g *grid) crop(cols, rows int) (lost []gridRow) {
	count := max(g.y-rows+1, 0)
	lost, kept := g.rows[:count], g.rows[count:]
	g.rows, g.y = make([]gridRow, rows), g.y-count
	for y := range min(len(kept), rows) {
		g.rows[y].row = kept[y].row
		g.rows[y].cut(cols)
	}
	return lost
}

func (e *Emulator) reflow(g *grid, cols, rows int) {
	// The height comes first. A shorter screen gives up the rows below the cursor before those above it.
	g.rows = g.rows[:min(len(g.rows), max(rows, g.y+1))]
	g.rows = append(g.rows, make([]gridRow, max(rows-len(g.rows)-e.history.loose, 0))...)
	e.recall(g, cols, rows)
	g.rewrap(cols)
	for len(g.rows)-rows > g.y && len(g.rows[len(g.rows)-1].trimmed()) == 0 { // Blank rows must not push the cursor out.
		g.rows = g.rows[:len(g.rows)-1]
	}
	lost := max(len(g.rows)-rows, 0)
	e.remember(g.rows[:lost])
	kept := g.rows[lost:]
	g.rows = make([]gridRow, rows)
	copy(g.rows, kept)
	if g.y -= lost; g.y < 0 {
		g.position = position{}
	}
}

// recall moves lines from the scrollback to the top of a grid: as many as could fill a screen of the given size.
func (e *Emulator) recall(g *grid, cols, rows int) {
	reader := New(MaxCols, 1)
	for lines, room := 0, cols*rows+maxRecalledLine; e.history.loose > 0 && room > 0 && (lines < rows || e.history.midLine()); {
		text, wrapped := e.history.take()
		reader.Feed([]byte("\r\x1b[K"))
		reader.Feed(text)
		read := *reader.grid.line()
		// A cell joins the grid before it gets an id, since interning renews the ids that are there and no others.
		line := make(row, len(read))
		g.rows, g.y = slices.Insert(g.rows, 0, gridRow{line, wrapped}), g.y+1
		for x, c := range read {
			if line[x] = (cell{c.char, c.pen.visible()}); c.char >= firstCluster {
				line[x].char = ' '
				line[x].char = firstCluster + rune(e.intern(reader.texts.appendChar(nil, c.char)))
			}
			if c.pen.link != 0 {
				line[x].pen.link = e.intern([]byte(reader.texts.get(c.pen.link)))
			}
		}
		if room -= len(line); !e.history.midLine() {
			lines++
		}
	}
}

// rewrap breaks each line at a new width, into as many rows as that takes. The cursor follows its character.
func (g *grid) rewrap(cols int) {
	old, cursor := g.rows, g.position
	g.rows = make([]gridRow, 0, len(old))
	var line row
	offset := -1 // of the cursor in line
	for y, each := range old {
		if y == cursor.y {
			offset = len(line) + cursor.x
		}
		if line = append(line, each.row...); !each.wrapped || y == len(old)-1 {
			g.appendLine(line, offset, cols)
			line, offset = line[:0], -1
		}
	}
}

// appendLine adds the rows of a line, and puts the cursor at an offset in it unless that is negative.
func (g *grid) appendLine(line row, offset, cols int) {
	used := len(line) // What was erased in a colour is not worth another row.
	for used > max(offset, 0) && line[used-1].pen.bg != 0 && line[used-1] == blank(line[used-1].pen.bg) {
		used--
	}
	for start, last := 0, false; !last; {
		end := line.start(min(start+cols, len(line)))
		if last = end >= used; offset >= start && (offset < end || last) {
			g.position = position{min(offset-start, max(end-start, cols-1)), len(g.rows)}
		}
		g.rows, start = append(g.rows, gridRow{slices.Clone(line[start:end]), !last}), end
	}
}
