package gemini

import (
	"time"

	"belay/backend/client"
)

// Keys implements client.Typist.
func (Client) Keys() client.Keys {
	return client.Keys{
		Interrupt: client.Escape, Clear: client.CtrlC, Fresh: "/clear", EnterPause: 100 * time.Millisecond,
		PasteLabel: `\[Pasted Text: \d+ (?:lines|chars)(?: #\d+)?\]`,
	}
}
