package screen

import "unicode"

// cell holds no pointer, so the collector never reads a screen.
type cell struct {
	char rune // a character, secondHalf, or firstCluster plus a textID
	pen  pen
}

const (
	secondHalf   rune = -1 // of a wide character
	firstCluster rune = unicode.MaxRune + 1
)

// usualCols is the room that a row starts with.
const usualCols = 128

// blank is an erased cell.
func blank(bg ink) cell { return cell{' ', pen{bg: bg}} }

// row is the cells of a line from its start. The rest are plain blanks. A wide character always has both its halves.
type row []cell

func (r row) at(x int) cell {
	if x >= len(r) {
		return blank(0)
	}
	return r[x]
}

// start returns the column where the character that covers column x starts.
func (r row) start(x int) int {
	if r.at(x).char == secondHalf {
		return x - 1
	}
	return x
}

// width returns how many columns the character that starts at column x takes.
func (r row) width(x int) int {
	if r.at(x+1).char == secondHalf {
		return 2
	}
	return 1
}

// trimmed leaves out the blanks at the end that show nothing.
func (r row) trimmed() row {
	for len(r) > 0 && r[len(r)-1] == blank(0) {
		r = r[:len(r)-1]
	}
	return r
}

// split blanks a wide character that lies across the left edge of column x.
func (r row) split(x int) {
	if x < len(r) && r[x].char == secondHalf {
		r[x-1], r[x] = blank(0), blank(0)
	}
}

func (r row) fill(with cell) {
	for x := range r {
		r[x] = with
	}
}

// open returns the cells from one column up to another, which the caller must all write.
func (r *row) open(from, to int) row {
	r.split(from)
	r.split(to)
	if had := len(*r); to > had {
		if to > cap(*r) {
			*r = append(make(row, 0, min(max(to, 2*cap(*r), usualCols), MaxCols)), *r...)
		}
		*r = (*r)[:to]
		(*r)[had:max(had, from)].fill(blank(0))
	}
	return (*r)[from:to]
}

// cut drops the cells from column x on.
func (r *row) cut(x int) {
	r.split(x)
	*r = (*r)[:min(x, len(*r))]
}

func (r *row) erase(from, to int, bg ink) {
	switch {
	case from >= to:
	case bg == 0 && to >= len(*r):
		r.cut(from)
	default:
		r.open(from, to).fill(blank(bg))
	}
}

// insert moves the cells from column x on to the right, in a row of the given width.
func (r *row) insert(x, count, cols int, bg ink) {
	count = min(count, cols-x)
	r.split(x)
	r.cut(cols - count)
	if had := len(*r); x < had {
		r.open(had, had+count)
		copy((*r)[x+count:], (*r)[x:had])
		(*r)[x : x+count].fill(blank(0))
	}
	r.erase(x, x+count, bg)
}

// remove is the opposite of insert.
func (r *row) remove(x, count, cols int, bg ink) {
	count = min(count, cols-x)
	r.split(x)
	r.split(x + count)
	if x < len(*r) {
		*r = append((*r)[:x], (*r)[min(x+count, len(*r)):]...)
	}
	r.erase(cols-count, cols, bg)
}
