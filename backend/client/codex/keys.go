package codex

import "belay/backend/client"

// Keys implements client.Typist.
func (Client) Keys() client.Keys {
	return client.Keys{
		Interrupt: client.Escape, Clear: client.CtrlC, Fresh: "/new",
		PasteLabel: `\[Pasted Content \d+ chars\](?: #\d+)?`,
	}
}
