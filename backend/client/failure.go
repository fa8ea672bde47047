package client

import (
	"time"

	"belay/backend/screen"
)

// ErrorClassifier is a client whose error texts Belay can read.
type ErrorClassifier interface {
	// ClassifyError is pure. A time with no printed zone is in now's.
	ClassifyError(text string, now time.Time) Failure
}

// ScreenFailer is a client that shows some failures on its screen and records them nowhere.
type ScreenFailer interface {
	// ReadFailure is pure. It finds only the client's own dialog, never a reply that quotes one.
	ReadFailure(snapshot screen.Snapshot, now time.Time) (Failure, bool)
}

// Class is the kind of an error.
type Class string

// The classes.
const (
	ClassWall      Class = "wall"
	ClassWarning   Class = "warning"
	ClassTransient Class = "transient"
	ClassAuth      Class = "auth"
	ClassContext   Class = "context"
	ClassOther     Class = "other"
)

// Failure is a classified error.
type Failure struct {
	Class Class
	// Text is the client's own wording.
	Text string
	// ResetsAt is set only for a wall whose end the client stated.
	ResetsAt time.Time
	// Model is set for a wall that closes one model, in the form of Window.Model, and empty when it closes the login.
	Model string
}
