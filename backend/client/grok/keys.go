package grok

import "belay/backend/client"

// Keys implements client.Typist. Esc never ends a turn. Fresh is empty because Belay would lose the transcript:
// nothing tells it the id of the conversation that /new starts.
func (Client) Keys() client.Keys {
	return client.Keys{Interrupt: client.CtrlC, Clear: client.CtrlC, PasteLabel: `\[Pasted: [^\]]+\]`}
}
