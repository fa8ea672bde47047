package mirror

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"belay/backend/files"
	"belay/backend/home"
	"belay/backend/plain"
)

const maxTableSize = 64 << 10

// table has an argv for each thing that a board is told.
type table struct {
	Add    []string `json:"add"`
	Move   []string `json:"move"`
	Done   []string `json:"done"`
	Remove []string `json:"remove"`
	// OffWhen has texts which, in a command's output, mean that the board is not there.
	OffWhen []string `json:"off_when"`
}

// workboard's verbs come from Leg, and were never run against the real Workboard.
var workboard = table{
	Add:     []string{"openclaw", "workboard", "add", "--title", "{{title}}", "--id", "{{id}}", "--column", "{{status}}"},
	Move:    []string{"openclaw", "workboard", "move", "{{id}}", "{{status}}"},
	Done:    []string{"openclaw", "workboard", "done", "{{id}}"},
	OffWhen: []string{"plugins.allow", "is unavailable because"},
}

func loadTable(dir home.Dir, board string) (t table, err error) {
	if strings.EqualFold(board, "workboard") {
		return workboard, nil
	} else if !filepath.IsAbs(board) {
		board = dir.File(board)
	}
	if info, err := os.Stat(board); err != nil || !info.Mode().IsRegular() || info.Size() > maxTableSize {
		return t, fmt.Errorf("%s is not a command table, a JSON file of at most %d KiB", board, maxTableSize>>10)
	}
	text, err := files.ReadText(board)
	if err != nil {
		return t, err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&t); err != nil {
		return t, fmt.Errorf("%s must be an object of argument lists, named add, move, done and remove: %w", board, err)
	} else if len(t.Add)+len(t.Move)+len(t.Done) == 0 {
		return t, fmt.Errorf("%s has no command for add, move or done", board)
	}
	for _, argv := range [][]string{t.Add, t.Move, t.Done, t.Remove} {
		for i, arg := range argv {
			if strings.Contains(card{}.fill(arg), "{{") || i == 0 && strings.Contains(arg, "{{") {
				return t, fmt.Errorf("%s has %q; only {{id}}, {{title}}, {{status}} and {{station}} are filled, and only in arguments", board, arg)
			}
		}
	}
	return t, nil
}

// card is what an event says of one.
type card struct {
	ID                     int64
	Title, Status, Station string
}

func (c card) title() string { return plain.Line(c.Title, 200) }

// fill makes one pass. A title cannot turn an argument into a flag.
func (c card) fill(arg string) string {
	filled := strings.NewReplacer("{{id}}", strconv.FormatInt(c.ID, 10), "{{title}}", c.title(), "{{status}}", c.Status, "{{station}}", c.Station).Replace(arg)
	if strings.HasPrefix(filled, "-") && !strings.HasPrefix(arg, "-") {
		return " " + filled
	}
	return filled
}

func (c card) argv(command []string) (argv []string) {
	for _, arg := range command {
		argv = append(argv, c.fill(arg))
	}
	return argv
}

// update is the command that brings a board up to date with a card that it has.
func (t table) update(c card) []string {
	if c.Status == "done" && len(t.Done) > 0 {
		return c.argv(t.Done)
	}
	return c.argv(t.Move)
}

// offReason finds the line that says the board is not there. A title that the board echoes does not count.
func (t table) offReason(output string, c card) (reason string, found bool) {
	for line := range strings.Lines(output) {
		own := strings.ToLower(strings.ReplaceAll(line, c.title(), ""))
		if slices.ContainsFunc(t.OffWhen, func(text string) bool { return text != "" && strings.Contains(own, strings.ToLower(text)) }) {
			return line, true
		}
	}
	return "", false
}
