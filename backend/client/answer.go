package client

// HookAnswerer is a client whose hooks can hand text to the model, with no keyboard. Both methods run inside
// `belay hook`, so they are pure and quick.
type HookAnswerer interface {
	// HookMoment says when text answered to this hook would reach the main conversation, if at all.
	HookMoment(payload []byte) Moment
	// HookAnswer is what the hook prints to hand the text over.
	HookAnswer(payload []byte, text string) []byte
}

// Moment is a point in a turn at which a hook can hand over text.
type Moment string

// The moments.
const (
	NoMoment Moment = ""
	// MidTurn is after a tool call: the text goes with its result.
	MidTurn Moment = "mid-turn"
	// TurnEnd is as a turn ends well: the text makes it go on.
	TurnEnd Moment = "turn-end"
)
