package client

import (
	"time"

	"belay/backend/screen"
)

// Typist is a client whose prompt box Belay knows well enough to type a message into.
type Typist interface {
	Terminal
	Keys() Keys
}

// Keys is how to work a client's prompt box.
type Keys struct {
	// Interrupt ends a turn, and Clear empties a box that holds a draft. Neither is pressed at any other time.
	Interrupt, Clear Key
	// Fresh is the command that starts a new conversation, or "" if there is none.
	Fresh string
	// PasteLabel is a regular expression for what the box shows in place of a long paste.
	PasteLabel string
	// EnterPause is how long after showing a paste the client would take Enter for a part of it.
	EnterPause time.Duration
}

// Key is a key, as a plain terminal sends it and as one with the kitty protocol does.
type Key struct{ Plain, Kitty string }

// The keys that clients use.
var (
	Escape = Key{"\x1b", "\x1b[27u"}
	CtrlC  = Key{"\x03", "\x1b[99;5u"}
)

// In is what a terminal with these modes sends.
func (k Key) In(modes screen.Modes) []byte {
	if modes.KittyFlags != 0 {
		return []byte(k.Kitty)
	}
	return []byte(k.Plain)
}
