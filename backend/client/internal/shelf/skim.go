package shelf

import (
	"bytes"
	"strings"
	"unicode"
	"unsafe"

	"github.com/tidwall/gjson"

	"belay/backend/client"
)

const maxTitle = 1000

// View parses a record in place, since one can be 100 MB. Every string that is kept of it must be cloned.
func View(record []byte) gjson.Result {
	if record = bytes.TrimSpace(record); len(record) == 0 || record[0] != '{' {
		return gjson.Result{}
	}
	return gjson.Parse(unsafe.String(&record[0], len(record))) //nolint:gosec // It is only read, and only during Skim.
}

// Set keeps a copy of a value, unless that is empty.
func Set(field *string, value string) {
	if value != "" && value != *field {
		*field = strings.Clone(value)
	}
}

// First is Set for a field whose first value holds.
func First(field *string, value string) {
	if *field == "" {
		Set(field, value)
	}
}

// Clip makes a title of text. It cuts between words where it can, since half a secret would get past the scrubber.
func Clip(text string) string {
	if text = strings.TrimSpace(text); len(text) <= maxTitle {
		return text
	}
	text = strings.ToValidUTF8(text[:maxTitle], "")
	if end := strings.LastIndexFunc(text, unicode.IsSpace); end > 0 {
		return text[:end]
	}
	return text
}

// Say is a copy of what was said, and nothing if that is blank.
func Say(role, text string) []client.Turn {
	if text = strings.TrimSpace(text); text == "" {
		return nil
	}
	return []client.Turn{{Role: strings.Clone(role), Text: strings.Clone(text)}}
}

// Prompt is Say for the person's own words. The first that are no /command can be the title.
func Prompt(summary *client.Summary, text string) []client.Turn {
	if summary.Prompt == "" && !isCommand(strings.TrimSpace(text)) {
		Set(&summary.Prompt, Clip(text))
	}
	return Say("user", text)
}

// isCommand tells /review from /home/ada/cart.js.
func isCommand(text string) bool {
	name, slashed := strings.CutPrefix(text, "/")
	end := strings.IndexAny(name, " \t\r\n/.")
	return slashed && (end < 0 || name[end] != '/' && name[end] != '.')
}
