package screen

import "slices"

// position counts from 0 at the top left.
type position struct{ x, y int }

// grid is one screen's rows and cursor. After a character in the last column, the cursor's x is one past it: the
// wrap is due, and happens only if another character comes.
type grid struct {
	rows []gridRow
	position
}

type gridRow struct {
	row
	wrapped bool // its line goes on in the next row
}

func (g *grid) line() *row { return &g.rows[g.y].row }

// margins returns the first and last rows that scroll.
func (e *Emulator) margins() (top, bottom int) {
	if e.state.top == 0 {
		return 0, len(e.grid.rows) - 1
	}
	return e.state.top - 1, e.state.bottom - 1
}

// setMargins takes rows from 1.
func (e *Emulator) setMargins(top, bottom int) {
	if bottom == 0 || bottom > len(e.grid.rows) {
		bottom = len(e.grid.rows)
	}
	if top >= bottom {
		return
	}
	if e.state.top, e.state.bottom = top, bottom; top == 1 && bottom == len(e.grid.rows) {
		e.state.top, e.state.bottom = 0, 0
	}
	e.place(position{})
}

func (e *Emulator) eraseRows(rows []gridRow, bg ink) {
	for y := range rows {
		rows[y].erase(0, e.cols, bg)
		rows[y].wrapped = false
	}
}

// endLineAbove is for when row y no longer holds what wrapped into it.
func (e *Emulator) endLineAbove(y int) {
	if y > 0 {
		e.grid.rows[y-1].wrapped = false
	} else if e.state.alt == 0 {
		e.history.endLine()
	}
}

// rotate moves the first count rows to the end. Rows change places, and no cell is copied.
func rotate(rows []gridRow, count int) {
	if count == 1 {
		first := rows[0]
		rows[copy(rows, rows[1:])] = first
		return
	}
	slices.Reverse(rows[:count])
	slices.Reverse(rows[count:])
	slices.Reverse(rows)
}

// removeRows takes rows out at row y, and lets blank ones in at the bottom margin.
func (e *Emulator) removeRows(y, count int, bg ink) {
	if top, bottom := e.margins(); y >= top && y <= bottom {
		rows := e.grid.rows[y : bottom+1]
		count = min(count, len(rows))
		e.eraseRows(rows[:count], bg)
		rotate(rows, count)
		e.endLineAbove(y)
	}
}

// insertRows is the opposite of removeRows.
func (e *Emulator) insertRows(y, count int, bg ink) {
	if top, bottom := e.margins(); y >= top && y <= bottom {
		rows := e.grid.rows[y : bottom+1]
		staying := max(len(rows)-count, 0)
		e.eraseRows(rows[staying:], bg)
		rotate(rows, staying)
		e.endLineAbove(y)
		e.endLineAbove(bottom + 1)
	}
}

func (e *Emulator) scrollUp(count int, bg ink) {
	top, bottom := e.margins()
	if top > 0 || e.state.alt != 0 {
		e.removeRows(top, count, bg)
		return
	}
	rows := e.grid.rows[:bottom+1]
	count = min(count, len(rows))
	e.remember(rows[:count])
	e.eraseRows(rows[:count], bg)
	rotate(rows, count)
}

func (e *Emulator) remember(rows []gridRow) {
	for _, line := range rows {
		if !line.wrapped {
			line.row = line.trimmed()
		}
		e.scratch = e.render(e.scratch[:0], line.row)
		e.history.add(e.scratch, line.wrapped)
	}
}

// eraseCells erases in the cursor's row, from one column up to another.
func (e *Emulator) eraseCells(from, to int) {
	if e.grid.line().erase(from, to, e.state.pen.bg); from < to && to == e.cols {
		if e.grid.rows[e.grid.y].wrapped = false; from == 0 {
			e.endLineAbove(e.grid.y)
		}
	}
}

func (e *Emulator) eraseInLine(part int) {
	switch part {
	case 0:
		e.eraseCells(e.grid.x, e.cols)
	case 1:
		e.eraseCells(0, e.cursor().x+1)
	case 2:
		e.eraseCells(0, e.cols)
	}
}

func (e *Emulator) eraseInScreen(part int) {
	e.eraseInLine(part)
	switch g, bg := &e.grid, e.state.pen.bg; {
	case part == 2 || part == 0 && g.position == position{}:
		if e.eraseRows(g.rows, bg); e.state.alt == 0 {
			e.history.seal()
		}
	case part == 0:
		e.eraseRows(g.rows[g.y+1:], bg)
		e.endLineAbove(g.y + 1)
	case part == 1 && g.y > 0:
		e.eraseRows(g.rows[:g.y], bg)
		e.endLineAbove(0)
	case part == 3:
		e.history = history{text: e.history.text[:0]}
	}
}

// switchScreen follows a change to one of the alternate screen's modes.
func (e *Emulator) switchScreen(mode int) {
	switch wanted, showing := e.state.alt != 0, e.behind.rows != nil; {
	case wanted && !showing:
		e.behind, e.grid.rows = e.grid, make([]gridRow, len(e.grid.rows))
	case showing && !wanted:
		if e.grid.rows = e.behind.rows; mode == modeAltAndSave {
			e.grid.position = e.behind.position
		}
		e.place(e.grid.position)
		e.behind = grid{}
	}
}
