package screen

import "slices"

// position counts from 0 at the top left.
type position struct{ x, y int }

// grid is one screen's rows and cursor. After a character in the last column, the cursor's x is one past it: the
// wrap is due, and happens only if another character comes.
type grid struct {
	rows []row
	position
}

func (g *grid) line() *row { return &g.rows[g.y] }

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

func (e *Emulator) eraseRows(rows []row, bg ink) {
	for y := range rows {
		rows[y].erase(0, e.cols, bg)
	}
}

// rotate moves the first count rows to the end. Rows change places, and no cell is copied.
func rotate(rows []row, count int) {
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
	}
}

// insertRows is the opposite of removeRows.
func (e *Emulator) insertRows(y, count int, bg ink) {
	if top, bottom := e.margins(); y >= top && y <= bottom {
		rows := e.grid.rows[y : bottom+1]
		staying := max(len(rows)-count, 0)
		e.eraseRows(rows[staying:], bg)
		rotate(rows, staying)
	}
}

func (e *Emulator) scrollUp(count int, bg ink) {
	top, bottom := e.margins()
	if top == 0 && e.state.alt == 0 {
		e.remember(e.grid.rows[:min(count, bottom+1)])
	}
	e.removeRows(top, count, bg)
}

func (e *Emulator) remember(rows []row) {
	for _, line := range rows {
		e.scratch = e.render(e.scratch[:0], line)
		e.history.add(e.scratch)
	}
}

func (e *Emulator) eraseInLine(part int) {
	switch line, bg := e.grid.line(), e.state.pen.bg; part {
	case 0:
		line.erase(e.grid.x, e.cols, bg)
	case 1:
		line.erase(0, e.cursor().x+1, bg)
	case 2:
		line.erase(0, e.cols, bg)
	}
}

func (e *Emulator) eraseInScreen(part int) {
	e.eraseInLine(part)
	switch g, bg := &e.grid, e.state.pen.bg; part {
	case 0:
		e.eraseRows(g.rows[g.y+1:], bg)
	case 1:
		e.eraseRows(g.rows[:g.y], bg)
	case 2:
		e.eraseRows(g.rows, bg)
	case 3:
		e.history = history{text: e.history.text[:0]}
	}
}

// switchScreen follows a change to one of the alternate screen's modes.
func (e *Emulator) switchScreen(mode int) {
	switch wanted, showing := e.state.alt != 0, e.behind.rows != nil; {
	case wanted && !showing:
		e.behind, e.grid.rows = e.grid, make([]row, len(e.grid.rows))
	case showing && !wanted:
		if e.grid.rows = e.behind.rows; mode == modeAltAndSave {
			e.grid.position = e.behind.position
		}
		e.place(e.grid.position)
		e.behind = grid{}
	}
}

// fit gives a grid a new size, and returns the rows that left its top so that the cursor's could stay.
func (g *grid) fit(cols, rows int) (lost []row) {
	count := max(g.y-rows+1, 0)
	lost, kept := g.rows[:count], g.rows[count:]
	g.rows, g.y = make([]row, rows), g.y-count
	for y := range copy(g.rows, kept) {
		g.rows[y].cut(cols)
	}
	return lost
}
