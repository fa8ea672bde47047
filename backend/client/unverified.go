package client

// Unverifiable is a client that the tests do not run, so that what Belay knows of it may be wrong.
type Unverifiable interface {
	// Unverified says in a sentence or two what the support rests on instead.
	Unverified() string
}
