package vet

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"belay/backend/client/portable"
)

const longestName = 120

var (
	fileName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL\pN_](?:[\pL\pM\pN_+-]|\.[\pL\pN_])*$`) })
	// Windows takes these for devices, whatever follows the dot.
	deviceName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)`) })
)

// isSafeName reports whether a name can be that of a file on any system. A command's has a colon after each folder.
func isSafeName(component portable.Component, name string) bool {
	if name == "" || len(name) > longestName {
		return false
	}
	parts := []string{name}
	switch component {
	case portable.Servers: // It is only ever a key.
		return !strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) })
	case portable.Skills: // Only a link is named after it.
		parts = strings.Split(name, " ")
	case portable.Commands:
		parts = strings.Split(name, ":")
	}
	return !slices.ContainsFunc(parts, func(part string) bool { return !fileName().MatchString(part) || deviceName().MatchString(part) })
}

// admit reports whether an item may travel under its name, and notes why not.
func (c *cleaner) admit(component portable.Component, name string) bool {
	key := string(component) + "/" + strings.ToLower(name) // Many disks ignore letter case.
	switch {
	case c.holds(name):
		c.note(portable.Dropped, component, Redacted, "its name holds a credential")
	case !isSafeName(component, name):
		c.note(portable.Dropped, component, name, "its name is not safe; rename it with letters, digits, - and _")
	case c.admitted[key]:
		c.note(portable.Dropped, component, name, "an earlier one has the same name")
	default:
		c.admitted[key] = true
		return true
	}
	return false
}
