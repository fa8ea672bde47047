package main

import (
	"runtime"
	"slices"

	"fyne.io/systray"
)

// menu keeps systray's menu equal to a list of rows.
type menu struct {
	clicks chan *systray.MenuItem
	rows   []row
	items  []*systray.MenuItem // one per row; nil for a separator
}

// show relabels items in place where it can. Rebuilding closes an open menu on some desktops, and agents change
// state all the time.
func (m *menu) show(next []row) {
	sameShape := slices.EqualFunc(m.rows, next, func(a, b row) bool {
		return a.action == b.action && (a == row{}) == (b == row{})
	})
	if !sameShape {
		systray.ResetMenu()
		m.items = nil
	}
	for i, r := range next {
		if !sameShape {
			m.items = append(m.items, m.add(r))
		} else if r.label != m.rows[i].label {
			m.items[i].SetTitle(menuText(runtime.GOOS, r.label))
		}
	}
	m.rows = next
}

func (m *menu) add(r row) *systray.MenuItem {
	if r == (row{}) {
		systray.AddSeparator()
		return nil
	}
	item := systray.AddMenuItem(menuText(runtime.GOOS, r.label), "")
	if r.action == noAction {
		item.Disable()
	}
	go func() {
		for range item.ClickedCh { // ResetMenu closes it.
			m.clicks <- item
		}
	}()
	return item
}

// rowOf is the zero row for an item that has since been removed.
func (m *menu) rowOf(item *systray.MenuItem) row {
	if i := slices.Index(m.items, item); i >= 0 {
		return m.rows[i]
	}
	return row{}
}
