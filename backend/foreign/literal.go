package foreign

import (
	"fmt"
	"strings"
)

// Literal makes a JSON value fit for TOML and YAML, which forbid some characters that JSON leaves unescaped.
func Literal(json string) string {
	var literal strings.Builder
	for _, r := range json {
		if r >= 0x7f && r <= 0x9f || r == 0xfeff || r == 0xfffe || r == 0xffff {
			fmt.Fprintf(&literal, `\u%04x`, r)
		} else {
			literal.WriteRune(r)
		}
	}
	return literal.String()
}
