package claude

import (
	"belay/backend/client"
	"belay/backend/client/internal/hookanswer"
)

// HookMoment implements client.HookAnswerer.
func (Client) HookMoment(payload []byte) client.Moment { return hookanswer.Moment(payload) }

// HookAnswer implements client.HookAnswerer. Context also makes a turn go on, and unlike a refusal is not shown as an error.
func (Client) HookAnswer(payload []byte, text string) []byte {
	if hookanswer.Moment(payload) == client.NoMoment {
		return nil
	}
	return hookanswer.Context(payload, text)
}
