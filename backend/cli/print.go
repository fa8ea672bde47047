package cli

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"belay/backend/plain"
)

// report prints a value as JSON if that was asked for, and otherwise calls text.
func (a *app) report(value any, text func()) error {
	if !a.json {
		text()
		return nil
	}
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// say prints a line in which nothing can act on the terminal.
func say(format string, args ...any) {
	fmt.Fprintln(os.Stdout, plain.Text(fmt.Sprintf(format, args...)))
}

// note is say for what is not the command's result.
func note(format string, args ...any) {
	fmt.Fprintln(os.Stderr, "belay: "+plain.Text(fmt.Sprintf(format, args...)))
}

// list prints items as JSON or as a table. Empty says what to do when there are none.
func list[T any](a *app, items []T, empty, headings string, row func(T) []string) error {
	return a.report(items, func() {
		if len(items) == 0 {
			say("%s", empty)
			return
		}
		out := bufio.NewWriter(os.Stdout) // The table writes each cell by itself.
		table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, strings.ReplaceAll(headings, " ", "\t"))
		for _, item := range items {
			cells := row(item)
			for i, cell := range cells {
				cells[i] = cmp.Or(plain.Line(cell, 1200), "-")
			}
			fmt.Fprintln(table, strings.Join(cells, "\t"))
		}
		_, _ = table.Flush(), out.Flush() // A closed pipe has nobody to tell.
	})
}

func ago(t time.Time) string { return plain.Span(time.Since(t)) }

func shortPath(path string) string {
	if user, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path+string(os.PathSeparator), user+string(os.PathSeparator)) {
		return "~" + path[len(user):]
	}
	return path
}
