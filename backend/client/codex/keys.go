package codex

import "belay/backend/client"

// Keys implements client.Typist.
func (Client) Keys() client.Keys {
	return client.Keys{
		Interrupt: client.Escape, Clear: client.CtrlC, Fresh: "/clear", // In a repository, /new asks where to run.
		PasteLabel: `\[Pasted Content \d+ chars\](?: #\d+)?`,
	}
}
