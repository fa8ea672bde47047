package client

import "time"

// Counter is a Historian whose transcripts say how many tokens each model call took.
type Counter interface {
	// Tally begins the reading of one transcript. It is nil if another transcript already includes this one's counts.
	Tally(known Summary) Tally
}

// Tally finds the calls in a transcript. It is stored as JSON between two reads of a file that grows.
type Tally interface {
	// Read takes the next record, which may be anything at all. It must not keep the record, nor return a part of it.
	Read(record []byte) []Call
}

// Call is one sight of a model call, or of several that the client has added up.
type Call struct {
	// Key is the same at every sight of the call, in any transcript and any login.
	Key   string
	At    time.Time
	Model string
	Tokens
	// Step is set by a client whose forks repeat earlier calls under keys of their own.
	Step *Step
}

// Tokens are disjoint, except that CacheWriteHour is the part of CacheWrite that is kept for an hour.
// Output includes reasoning.
type Tokens struct {
	Input, Output, CacheRead, CacheWrite, CacheWriteHour int64
}

// Step places a call in a thread. A fork's leading steps are replays for as long as an ancestor has their Figures.
type Step struct {
	Thread    string
	Ancestors []string
	Figures   string
	// Place counts from 1. It is 0 for a step that cannot be a replay.
	Place int
}

// SplitInput makes Tokens of a vendor's figures in which the input includes what was cached.
func SplitInput(input, output, cacheRead, cacheWrite int64) Tokens {
	return Tokens{Input: max(0, input-cacheRead-cacheWrite), Output: output, CacheRead: cacheRead, CacheWrite: cacheWrite}
}
