package agy

import (
	"time"

	"belay/backend/client"
)

// Keys implements client.Typist, from the default key bindings in the manual. The box is cleared by Esc twice.
func (Client) Keys() client.Keys {
	twice := client.Key{Plain: client.Escape.Plain + client.Escape.Plain, Kitty: client.Escape.Kitty + client.Escape.Kitty}
	return client.Keys{
		Interrupt: client.Escape, Clear: twice, Fresh: "/clear", EnterPause: 80 * time.Millisecond,
		PasteLabel: `\[Pasted text #\d+ (?:\+\d+ lines|\d+ chars)\]`,
	}
}
