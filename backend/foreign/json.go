// Package foreign guards the JSON and TOML that Belay shares with other programs: their depth, keys and figures.
package foreign

import (
	"fmt"
	"strings"
	"unsafe"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"
)

// Both parsers call themselves for each level, and Go cannot recover from a stack that overflows.
const (
	maxRecordDepth = 10_000 // as in encoding/json
	// maxSettingsDepth is lower, since settings are written back indented.
	maxSettingsDepth = 200
)

// ErrTooDeep is the error of ParseSettings for a text that it does not try.
var ErrTooDeep = fmt.Errorf("it is nested more than %d levels deep", maxSettingsDepth)

// Valid reports whether a text is JSON that is not nested too deeply.
func Valid(text string) bool { return !deeperThan(text, maxRecordDepth) && gjson.Valid(text) }

// ValidBytes is Valid with no copy, since a record can be 100 MB.
func ValidBytes(text []byte) bool {
	return Valid(unsafe.String(unsafe.SliceData(text), len(text))) //nolint:gosec // It is only read, and not kept.
}

// ParseSettings reads JSON that may have comments and trailing commas.
func ParseSettings(text string) (hujson.Value, error) {
	if deeperThan(text, maxSettingsDepth) {
		return hujson.Value{}, ErrTooDeep
	}
	return hujson.Parse([]byte(text))
}

// deeperThan counts the brackets outside strings and comments.
func deeperThan(text string, limit int) bool {
	if len(text) <= limit || strings.Count(text, "[")+strings.Count(text, "{") <= limit {
		return false
	}
	for i, depth := 0, 0; i < len(text); i++ {
		switch text[i] {
		case '[', '{':
			if depth++; depth > limit {
				return true
			}
		case ']', '}':
			depth--
		case '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '/':
			i = len(text) - len(afterComment(text[i:])) - 1
		}
	}
	return false
}

// afterComment is what follows the comment that a text starts with, or else its first byte.
func afterComment(text string) (rest string) {
	switch {
	case strings.HasPrefix(text, "//"):
		_, rest, _ = strings.Cut(text, "\n")
	case strings.HasPrefix(text, "/*"):
		_, rest, _ = strings.Cut(text[2:], "*/")
	default:
		rest = text[1:]
	}
	return rest
}
