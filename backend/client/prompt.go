package client

// Reason is a verdict on a screen.
type Reason string

// The verdicts. Only ReasonEmpty leaves the prompt clear.
const (
	ReasonEmpty   Reason = "empty"
	ReasonDraft   Reason = "draft"
	ReasonDialog  Reason = "dialog"
	ReasonWorking Reason = "working"
	ReasonUnknown Reason = "unknown"
)

// Prompt is what a screen shows of a client's prompt box.
type Prompt struct {
	Reason Reason
	// Working is true during a turn, also when a draft has been typed meanwhile.
	Working bool
	// Draft is the unsent text in the box, as far as it shows: "…" stands for rows scrolled off the top, and the
	// client's own label for a long paste.
	Draft string
	// Question is one line on what a dialog asks, where that can be told.
	Question string
	// Level is set by a client that reports a change of its level only on the screen.
	Level Level
}

// Clear reports whether text could be typed without landing on anything.
func (p Prompt) Clear() bool { return p.Reason == ReasonEmpty }
