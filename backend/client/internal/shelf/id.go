package shelf

import (
	"fmt"
	"strings"
	"unicode"
)

// UUIDLength is that of a UUID with its dashes.
const UUIDLength = 36

// IsUUID reports whether text has the shape of the ids that the clients give their conversations.
func IsUUID(text string) bool {
	for i := range len(text) {
		if dash := i == 8 || i == 13 || i == 18 || i == 23; dash != (text[i] == '-') || !strings.ContainsRune("-0123456789abcdefABCDEF", rune(text[i])) {
			return false
		}
	}
	return len(text) == UUIDLength
}

// CheckID refuses an id that is no UUID. One comes from a file's name or content, and becomes an argument.
func CheckID(id string) error {
	if !IsUUID(id) {
		return fmt.Errorf("%q is not the id of a conversation that can be resumed", id)
	}
	return nil
}

// CheckName is CheckID for a client that lets a person choose the id: letters and digits, and then also - and _.
func CheckName(id string) error {
	odd := func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_'
	}
	if id == "" || id[0] == '-' || strings.ContainsFunc(id, odd) {
		return CheckID(id)
	}
	return nil
}
