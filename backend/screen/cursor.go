package screen

const tabWidth = 8

// tabStops has the columns that differ from the usual stop at every eighth.
type tabStops [MaxCols]bool

func (t *tabStops) at(x int) bool { return t[x] != (x%tabWidth == 0) }

func (t *tabStops) set(x int, stop bool) { t[x] = stop != (x%tabWidth == 0) }

// cursor is where the cursor shows, which is in the last column while a wrap is due.
func (e *Emulator) cursor() position { return position{min(e.grid.x, e.cols-1), e.grid.y} }

// origin is the row that a program counts from.
func (e *Emulator) origin() int {
	if !e.state.on(modeOrigin) {
		return 0
	}
	top, _ := e.margins()
	return top
}

// place moves the cursor as near to a position as it may go.
func (e *Emulator) place(at position) {
	top, bottom := 0, len(e.grid.rows)-1
	if e.state.on(modeOrigin) {
		top, bottom = e.margins()
	}
	e.grid.position = position{min(max(at.x, 0), e.cols-1), min(max(at.y, top), bottom)}
}

// up stops at the top margin, unless the cursor is above it already.
func (e *Emulator) up(count int) {
	top, _ := e.margins()
	if e.grid.y < top {
		top = 0
	}
	e.place(position{e.grid.x, max(e.grid.y-count, top)})
}

func (e *Emulator) down(count int) {
	_, bottom := e.margins()
	if e.grid.y > bottom {
		bottom = len(e.grid.rows) - 1
	}
	e.place(position{e.grid.x, min(e.grid.y+count, bottom)})
}

func (e *Emulator) lineFeed(bg ink) {
	if _, bottom := e.margins(); e.grid.y == bottom {
		e.scrollUp(1, bg)
	} else if e.grid.y < len(e.grid.rows)-1 {
		e.grid.y++
	}
}

func (e *Emulator) reverseLineFeed() {
	if top, _ := e.margins(); e.grid.y == top {
		e.insertRows(top, 1, e.state.pen.bg)
	} else if e.grid.y > 0 {
		e.grid.y--
	}
}

func (e *Emulator) tabForward(count int) {
	for count > 0 && e.grid.x < e.cols-1 {
		if e.grid.x++; e.tabs.at(e.grid.x) {
			count--
		}
	}
}

func (e *Emulator) tabBack(count int) {
	for e.grid.position = e.cursor(); count > 0 && e.grid.x > 0; {
		if e.grid.x--; e.tabs.at(e.grid.x) {
			count--
		}
	}
}

func (e *Emulator) setTab(stop bool) {
	if e.grid.x < e.cols {
		e.tabs.set(e.grid.x, stop)
	}
}

func (e *Emulator) clearTabs(which int) {
	switch which {
	case 0:
		e.setTab(false)
	case 3:
		for x := range e.cols {
			e.tabs.set(x, false)
		}
	}
}
